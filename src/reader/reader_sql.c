/* The readers in SQL. Each takes a file's text, and an error names the line. */
#include "common/arguments_sql.h"
#include "common/rows_sql.h"
#include "reader/associations.h"
#include "reader/nodes.h"
#include "reader/sacct.h"
#include "reader/swf.h"
#include "utils/fmgrprotos.h"
#include "utils/jsonb.h"

typedef void (*Reader)(FunctionCallInfo fcinfo, Lines *lines, Rows *rows);

/* Raise the error in hand again, with the line's number in front if the file is at fault. */
static void
rethrow_with_line(const Lines *lines, MemoryContext context)
{
	MemoryContextSwitchTo(context);

	ErrorData *error = CopyErrorData();

	FlushErrorState();
	if (lines->current > 0 && (ERRCODE_TO_CATEGORY(error->sqlerrcode) == ERRCODE_DATA_EXCEPTION ||
							   error->sqlerrcode == ERRCODE_PROGRAM_LIMIT_EXCEEDED))
		error->message = psprintf("line %d: %s", lines->current, error->message);
	ReThrowError(error);
}

static Datum
run_reader(FunctionCallInfo fcinfo, Reader read)
{
	Rows *rows = rows_begin(fcinfo);
	MemoryContext context = CurrentMemoryContext;
	Lines *lines = palloc(sizeof(Lines));

	if (PG_ARGISNULL(0))
		return (Datum) 0;
	*lines = lines_of(argument_span(fcinfo, 0));
	PG_TRY();
	{
		read(fcinfo, lines, rows);
	}
	PG_CATCH();
	{
		rethrow_with_line(lines, context);
	}
	PG_END_TRY();
	return (Datum) 0;
}

static void
rows_filled(Rows *rows, Span text)
{
	rows_span(rows, text.length > 0 ? text : (Span){0});
}

static void
rows_count(Rows *rows, int64 count)
{
	rows_put(rows, Int64GetDatum(count), count != NO_COUNT);
}

static void
push_string(JsonbParseState **state, JsonbIteratorToken token, Span text)
{
	JsonbValue value = {.type = jbvString,
						.val.string = {text.length, unconstify(char *, text.data)}};

	pushJsonbValue(state, token, &value);
}

static Jsonb *
other_fields(const SacctJob *job)
{
	JsonbParseState *state = NULL;

	pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	for (int i = 0; i < job->table->names.count; i++)
		if (job->other[i])
		{
			push_string(&state, WJB_KEY, job->table->names.items[i]);
			push_string(&state, WJB_VALUE, job->table->fields[i]);
		}
	return JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, NULL));
}

static void
emit_job(const SacctJob *job, void *rows)
{
	bool both = job->account.length > 0 && job->owner.length > 0;

	rows_filled(rows, job->cluster);
	rows_filled(rows, job->job_id);
	rows_count(rows, job->raw_id);
	rows_filled(rows, job->name);
	rows_filled(rows, job->owner);
	rows_filled(rows, job->account);
	rows_filled(rows, span_of(psprintf("%.*s%s%.*s", SPAN_FORMAT(job->account), both ? "/" : "",
									   SPAN_FORMAT(job->owner))));
	rows_filled(rows, job->partition);
	rows_filled(rows, job->qos);
	rows_filled(rows, span_of(job->state));
	rows_time(rows, job->submitted);
	rows_time(rows, job->eligible);
	rows_time(rows, job->started);
	rows_time(rows, job->ended);
	rows_duration(rows, job->elapsed);
	rows_duration(rows, job->time_limit);
	rows_count(rows, job->tasks);
	rows_count(rows, job->nodes);
	rows_count(rows, job->cpus);
	rows_value(rows, job->request);
	rows_value(rows, job->allocation);
	rows_value(rows, other_fields(job));
	rows_emit(rows);
}

static void
read_jobs(FunctionCallInfo fcinfo, Lines *lines, Rows *rows)
{
	pg_tz *zone = PG_ARGISNULL(1) ? session_timezone : zone_named(argument_string(fcinfo, 1));

	sacct_read(lines, zone, argument_strings(fcinfo, 2), emit_job, rows);
}

static void
read_shares(FunctionCallInfo fcinfo, Lines *lines, Rows *rows)
{
	static const char *const texts[] = {"{}", "{\"user\":true}", "{\"inherit\":true}",
										"{\"user\":true,\"inherit\":true}"};
	Associations shares = associations_read(lines);
	Datum options[lengthof(texts)];

	for (size_t i = 0; i < lengthof(texts); i++)
		options[i] = DirectFunctionCall1(jsonb_in, CStringGetDatum(texts[i]));
	for (int i = 0; i < shares.count; i++)
	{
		const Association *share = &shares.items[i];

		rows_text(rows, share->name);
		rows_text(rows, share->parent);
		rows_float(rows, share->weight);
		rows_put(rows, options[share->user + (isnan(share->weight) ? 2 : 0)], true);
		rows_float(rows, share->raw_usage);
		rows_emit(rows);
	}
}

static void
read_nodes(FunctionCallInfo fcinfo, Lines *lines, Rows *rows)
{
	SlurmNodes nodes = nodes_read(lines);

	for (int i = 0; i < nodes.count; i++)
	{
		const SlurmNode *node = nodes.items[i];

		rows_text(rows, node->name);
		rows_filled(rows, span_of(node->state));
		rows_text_array(rows, node->partitions.items, node->partitions.count);
		rows_value(rows, node->total);
		rows_value(rows, node->available);
		rows_emit(rows);
	}
}

static void
read_swf(FunctionCallInfo fcinfo, Lines *lines, Rows *rows)
{
	for (double fields[SWF_FIELDS]; swf_next(lines, fields); rows_emit(rows))
		for (int i = 0; i < SWF_FIELDS; i++)
			if (swf_is_fractional(i) || isnan(fields[i]))
				rows_float(rows, fields[i]);
			else
				rows_bigint(rows, (int64) fields[i]);
}

PG_FUNCTION_INFO_V1(sacct_jobs);
Datum
sacct_jobs(PG_FUNCTION_ARGS)
{
	return run_reader(fcinfo, read_jobs);
}

PG_FUNCTION_INFO_V1(slurm_shares);
Datum
slurm_shares(PG_FUNCTION_ARGS)
{
	return run_reader(fcinfo, read_shares);
}

PG_FUNCTION_INFO_V1(slurm_nodes);
Datum
slurm_nodes(PG_FUNCTION_ARGS)
{
	return run_reader(fcinfo, read_nodes);
}

PG_FUNCTION_INFO_V1(swf_jobs);
Datum
swf_jobs(PG_FUNCTION_ARGS)
{
	return run_reader(fcinfo, read_swf);
}
