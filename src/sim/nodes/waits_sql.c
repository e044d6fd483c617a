/* schedule_waits, and its steps one by one, for jobs that the command does not hold all at once. */
#include "sim/nodes/schedule_sql.h"

#include "job/identity.h"
#include "sim/nodes/waits.h"
#include "utils/array.h"

static void
emit_figures(Rows *rows, const WaitFigures *figures)
{
	rows_bigint(rows, figures->jobs);
	rows_duration(rows, figures->mean);
	rows_duration(rows, figures->median);
	rows_duration(rows, figures->p95);
	rows_duration(rows, figures->longest);
	rows_bigint(rows, figures->waiting);
	rows_emit(rows);
}

static void
emit_book(Rows *rows, WaitBook *book, bool with_total)
{
	const WaitFigures *figures = wait_book_figures(book);
	const int *order = ledger_order(book->ledger);
	int lines = ledger_lines(book->ledger);

	if (with_total)
	{
		rows_text(rows, NULL);
		rows_text(rows, NULL);
		rows_integer(rows, 0);
		emit_figures(rows, &figures[lines]);
	}
	for (int i = 0; i < lines; i++)
	{
		rows_share(rows, book->ledger, order[i]);
		emit_figures(rows, &figures[order[i]]);
	}
}

/* One name, or an array of them. */
static Strings
read_names(const JsonNode *node)
{
	VECTOR(const char *) names = {0};

	if (!json_given(node))
		return (Strings){0};
	if (node->kind != JSON_ARRAY)
		*vector_push(names) = json_string(node);
	json_foreach(name, node)
		*vector_push(names) = json_string(name);
	return (Strings){names.count > 0 ? names.items : new_array(const char *, 1), names.count};
}

PG_FUNCTION_INFO_V1(schedule_waits);
Datum
schedule_waits(PG_FUNCTION_ARGS)
{
	enum
	{
		PARTITION,
		QOS,
		TOTAL,
		KEYS
	};
	static const char *const keys[KEYS + 1] = {"partition", "qos", "total"};
	const JsonNode *members[KEYS] = {0}, *options = argument_json(fcinfo, 3, "options");
	Rows *rows = rows_begin(fcinfo);

	if (json_given(options))
		json_members(options, keys, 0, members);
	if (PG_ARGISNULL(0) || PG_ARGISNULL(2))
		return (Datum) 0;

	WaitFilter filter = {read_names(members[PARTITION]), read_names(members[QOS])};
	WaitBook book = wait_book_new(argument_tree(fcinfo, 1));

	wait_book_add_set(&book,
					  job_set_open(value_from_datum(PG_GETARG_DATUM(0), &schedule_jobs_type)),
					  argument_period(fcinfo, 2), &filter);
	emit_book(rows, &book, json_flag(members[TOTAL]));
	return (Datum) 0;
}

static TimestampTz
argument_job_time(FunctionCallInfo fcinfo, int number)
{
	TimestampTz time = time_or_none(fcinfo, number);

	if (job_time_is_out_of_range(time))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a job has a time outside the years 1 to 9999"));
	return time;
}

PG_FUNCTION_INFO_V1(job_wait);
Datum
job_wait(PG_FUNCTION_ARGS)
{
	QueuedRun run = {argument_job_time(fcinfo, 0), argument_job_time(fcinfo, 1),
					 argument_job_time(fcinfo, 2), NO_TIME};

	if (run.queued == NO_TIME || PG_ARGISNULL(3))
		PG_RETURN_NULL();

	int64 wait = run_wait(&run, argument_period(fcinfo, 3));

	if (wait == NO_DURATION)
		PG_RETURN_NULL();
	PG_RETURN_INT64(wait);
}

PG_FUNCTION_INFO_V1(job_was_waiting);
Datum
job_was_waiting(PG_FUNCTION_ARGS)
{
	QueuedRun run = {argument_job_time(fcinfo, 0), NO_TIME, argument_job_time(fcinfo, 1),
					 argument_job_time(fcinfo, 2)};

	PG_RETURN_BOOL(!PG_ARGISNULL(3) && run_is_waiting(&run, argument_period(fcinfo, 3)));
}

PG_FUNCTION_INFO_V1(job_waiting_tasks);
Datum
job_waiting_tasks(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT64(
		waiting_tasks(argument_span(fcinfo, 0), PG_ARGISNULL(1) ? 1 : PG_GETARG_INT64(1)));
}

static void
book_waits(WaitBook *book, Strings shares, ArrayType *waits)
{
	const int64 *lengths = (const int64 *) ARR_DATA_PTR(waits);

	if (ArrayGetNItems(ARR_NDIM(waits), ARR_DIMS(waits)) != shares.count ||
		array_contains_nulls(waits))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("there must be one wait for each share"));
	for (int i = 0; i < shares.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (lengths[i] < 0)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("a wait is negative"));
		*vector_push(book->waits) =
			(Wait){lengths[i], ledger_line(book->ledger, span_of(shares.items[i]))};
	}
}

PG_FUNCTION_INFO_V1(schedule_waits_of);
Datum
schedule_waits_of(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	WaitBook book = wait_book_new(argument_tree(fcinfo, 0));

	if (!PG_ARGISNULL(2))
		book_waits(&book, argument_strings(fcinfo, 1), PG_GETARG_ARRAYTYPE_P(2));
	if (!PG_ARGISNULL(3))
		ledger_book(book.ledger, 0, argument_usage(fcinfo, 3), NULL);
	emit_book(rows, &book, true);
	return (Datum) 0;
}
