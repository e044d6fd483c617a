/* What the command reads files and tables with. A file comes as bytes, which should be UTF-8. */
#include "read/reader_sql.h"

#define MAX_PARTS 1024

static const char *const purposes[] = {"rows",	 "load",  "present", "period",
									   "replay", "waits", NULL};

static ReadOptions
argument_options_for(FunctionCallInfo fcinfo, int options_number, int purpose_number)
{
	ReadOptions options = argument_read_options(fcinfo, options_number);

	options.purpose = choose("purpose", argument_string(fcinfo, purpose_number), purposes);
	return options;
}

/* The columns `jobs`, in the order of their parts, and `sizes`, the bytes of each with spaces between. */
static void
rows_parts(Rows *rows, const PackedJobs *jobs, int parts)
{
	int *part_of = new_array(int, jobs->count);
	size_t *starts = new_array(size_t, parts + 1);
	StringInfoData sizes;

	for (int i = 0; i < jobs->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		part_of[i] = job_part(job_unpack_ids(jobs->items[i]), i, parts);
		starts[part_of[i] + 1] += jobs->items[i].length;
	}

	initStringInfo(&sizes);
	for (int part = 0; part < parts; part++)
	{
		appendStringInfo(&sizes, "%zu ", starts[part + 1]);
		starts[part + 1] += starts[part];
	}

	bytea *all = palloc(VARHDRSZ + starts[parts]);

	SET_VARSIZE(all, VARHDRSZ + starts[parts]);
	for (int i = 0; i < jobs->count; i++)
	{
		memcpy(VARDATA(all) + starts[part_of[i]], jobs->items[i].data, jobs->items[i].length);
		starts[part_of[i]] += jobs->items[i].length;
	}
	rows_value(rows, all);
	rows_text(rows, sizes.data);
}

/* Their names, each with a space before and after it. */
static const char *
role_list(Roles roles)
{
	StringInfoData list;

	initStringInfo(&list);
	for (Role role = 0; role < ROLES; role++)
		if (roles & ROLE_BIT(role))
			appendStringInfo(&list, " %s ", role_infos[role].name);
	return list.data;
}

PG_FUNCTION_INFO_V1(read_jobs_piece);
Datum
read_jobs_piece(PG_FUNCTION_ARGS)
{
	enum
	{
		PIECE,
		CARRY,
		LAST,
		OPTIONS,
		PURPOSE,
		LINES_BEFORE,
		PARTS
	};
	static const char *const steps[] = {"go on", "keep", "again", "done"};
	Rows *rows = rows_begin(fcinfo);
	ReadOptions options = argument_options_for(fcinfo, OPTIONS, PURPOSE);
	PieceReader *pieces = pieces_resume(&options, argument_span(fcinfo, CARRY));
	const Reader *reader = pieces->reader;
	int64 parts = argument_at_least(fcinfo, PARTS, "parts", 1);

	pieces->lines_before =
		Min(argument_at_least(fcinfo, LINES_BEFORE, "lines_before", 0), PG_INT64_MAX / 2);

	NextStep step = reader_run_piece(pieces, argument_span(fcinfo, PIECE), PG_GETARG_BOOL(LAST));

	/* A table finds the repeats of a scheduler's jobs. A user's own rows must be seen together, and so must events. */
	bool streams = options.purpose == FOR_LOAD && reader->format && !reader->format->own_ids &&
				   !reader->format->has_events;

	rows_text(rows, steps[step]);
	rows_span(rows, step == STEP_DONE ? pieces->log_end : pieces_carry(pieces));
	rows_parts(rows, &pieces->jobs, streams ? 1 : (int) Min(parts, MAX_PARTS));
	rows_bigint(rows, reader->lines.number);
	rows_text(rows, reader->format ? reader->format->title : NULL);
	rows_put(rows, BoolGetDatum(reader->format && reader->format->from_slurm), true);
	rows_put(rows, BoolGetDatum(streams), true);
	rows_text(rows, role_list(pieces->roles));
	rows_put(rows, Int64GetDatum(reader->machine_cpus), reader->machine_cpus != NO_COUNT);
	rows_text(rows, reader->format ? reader->format->name : NULL);
	rows_emit(rows);
	return (Datum) 0;
}
