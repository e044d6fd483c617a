#include "reading.h"

#include "jobs.h"
#include "query.h"
#include "spool.h"

enum
{
	STEP,
	CARRY,
	JOBS,
	SIZES,
	LINES,
	FORMAT,
	FROM_SLURM,
	STREAMS,
	ROLES,
	CPUS,
	FORMAT_NAME,
};

/*
 * Where a value could mean two things, the extension looks through the rest of the file first, and
 * then wants it again. A pipe cannot be read twice, so those pieces are kept.
 */
typedef struct Source
{
	Input *input;
	Spool kept;
	bool keeping;
	bool repeating;
	int64 repeated; /* bytes */
} Source;

StringInfoData log_ends;

/* It may be a pipe, which can be read only once. */
static void
bind_scheduler_config(void)
{
	static const char *text;

	if (text == NULL && option_given(OPTION_SCHEDULER_CONFIG))
		text = input_take_all(input_open(option(OPTION_SCHEDULER_CONFIG))).data;
	bind_text("scheduler_config", "text", text);
}

/* A plain number is of the resource that is counted. What is no number gets its error later. */
static void
bind_pool_cpus(void)
{
	const char *resource = option(OPTION_RESOURCE);

	bind_text("pool_cpus", "text", option(OPTION_CAPACITY));
	bind_query("pool_cpus", "float8",
			   psprintf("SELECT substring($pool_cpus FROM '(?i)(?:%s) *(\\d{1,9}) *(?:,|$)')",
						resource && pg_strncasecmp(resource, "cpu", strlen("cpu")) != 0
							? "(?:^|,) *cpu *="
							: "(?:^|,) *cpu *=|^"));
}

void
bind_reading_options(OptionId header)
{
	bind_pool_cpus();
	bind_scheduler_config();
	bind_text("columns", "text", option(header));
	bind_text("decimal", "text", option(OPTION_DECIMAL));
	bind_text("dates", "text", option(OPTION_DATES));
	bind_boolean("with_resources", jobs.with_resources);
	bind_boolean("with_qos", jobs.with_qos);
	bind_boolean("with_time_limits", jobs.with_time_limits);
	bind_query(
		"reading", "jsonb",
		"SELECT jsonb_build_object('roles', $roles, 'columns', $columns, 'decimal', $decimal, 'dates', $dates,"
		"                          'scheduler_config', $scheduler_config, 'pool_cpus', $pool_cpus, 'now', $now,"
		"                          'resources', $with_resources, 'qos', $with_qos, 'time_limits', $with_time_limits)");
}

/* Returns whether it is the last. */
static bool
next_piece(Source *source, StringInfo piece)
{
	resetStringInfo(piece);
	if (source->repeating)
	{
		spool_read(&source->kept, source->repeated,
				   Min(PIECE_BYTES, source->kept.size - source->repeated), piece);
		source->repeated += piece->len;
		return source->repeated == source->kept.size;
	}
	input_read(source->input, piece);
	if (source->keeping)
		spool_append(&source->kept, piece->data, piece->len);
	return source->input->ended;
}

static void
show_progress(const Source *source, const JobFile *file)
{
	const Input *input = source->input;
	const char *slash = strrchr(file->name, '/'), *name = slash ? slash + 1 : file->name;

	if (input->size > 0 && !source->repeating)
		progress_show(INT64_FORMAT " lines (%d%%) of %s", file->lines,
					  (int) (100 * input->taken / input->size), name);
	else
		progress_show(INT64_FORMAT " lines of %s", file->lines, name);
}

static void
note_answer(JobFile *file, const PGresult *answer)
{
	file->lines = strtoll(PQgetvalue(answer, 0, LINES), NULL, 10);
	file->from_slurm = *PQgetvalue(answer, 0, FROM_SLURM) == 't';
	file->streams = *PQgetvalue(answer, 0, STREAMS) == 't';
	if (file->format == NULL)
	{
		file->format = field_copy(answer, 0, FORMAT);
		file->format_name = field_copy(answer, 0, FORMAT_NAME);
	}
	if (strcmp(PQgetvalue(answer, 0, STEP), "done") == 0)
	{
		file->roles = field_copy(answer, 0, ROLES);
		file->cpus = field_copy(answer, 0, CPUS);
		appendBinaryStringInfo(&log_ends, PQgetvalue(answer, 0, CARRY),
							   PQgetlength(answer, 0, CARRY));
	}
}

static void
read_file(Input *input, JobFile *file, bool among_several, PieceTaker take)
{
	Source source = {input};
	PGresult *before = NULL;
	StringInfoData piece;

	file->name = source.input->name;
	query_speak_of(file->name);
	initStringInfo(&piece);
	bind_bigint("lines_before", file->lines_before);
	bind_bytes("carry", "", 0);
	while (file->roles == NULL)
	{
		bind_boolean("last", next_piece(&source, &piece));
		bind_bytes("piece", piece.data, piece.len);

		PGresult *answer = query_binary(
			"SELECT step, carry, jobs, sizes, lines::text, format, from_slurm::text, streams::text, roles, cpus::text, format_name "
			"FROM read_jobs_piece($piece, $carry, $last, $reading, $purpose, $lines_before, $parts)");

		PQclear(before);
		before = answer;
		bind_bytes("carry", PQgetvalue(answer, 0, CARRY), PQgetlength(answer, 0, CARRY));
		source.keeping = strcmp(PQgetvalue(answer, 0, STEP), "keep") == 0;
		source.repeating |= strcmp(PQgetvalue(answer, 0, STEP), "again") == 0;
		note_answer(file, answer);
		if (PQgetlength(answer, 0, JOBS) > 0)
			take(file, PQgetvalue(answer, 0, JOBS), PQgetlength(answer, 0, JOBS),
				 PQgetvalue(answer, 0, SIZES));
		if (file->roles == NULL || among_several)
			show_progress(&source, file);
	}
	query_speak_of(NULL);
	PQclear(before);
	pfree(piece.data);
	spool_clear(&source.kept);
	input_close(source.input);
}

JobFiles
read_job_files(JobsWanted wanted, const char *purpose, int parts, PieceTaker take)
{
	JobFiles files = {.count = sources_choose(wanted)};
	int64 lines = 0;

	files.items = pg_malloc0(files.count * sizeof(JobFile));
	initStringInfo(&log_ends);
	bind_reading_options(OPTION_HEADER);
	bind_text("purpose", "text", purpose);
	bind_bigint("parts", parts);
	for (int i = 0; i < files.count; i++)
	{
		JobFile *file = &files.items[i];

		file->lines_before = lines;
		read_file(source_open(i), file, files.count > 1, take);
		lines += file->lines;
	}
	progress_clear();
	return files;
}
