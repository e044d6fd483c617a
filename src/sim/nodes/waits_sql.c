/* schedule_waits in SQL. */
#include "sim/nodes/schedule_sql.h"

#include "job/identity.h"
#include "sim/nodes/waits.h"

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
