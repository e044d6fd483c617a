/* Shares with dates in SQL: their trees, and a timeline set against them. */
#include "share/share_sql.h"

#include "catalog/pg_type_d.h"
#include "time/tally.h"
#include "utils/array.h"
#include "utils/fmgrprotos.h"

static const DatedShares *
argument_shares(FunctionCallInfo fcinfo)
{
	if (get_fn_expr_argtype(fcinfo->flinfo, 0) == JSONBOID)
		return dated_shares_read(
			span_of(DatumGetCString(DirectFunctionCall1(jsonb_out, PG_GETARG_DATUM(0)))));
	return dated_shares_read(argument_span(fcinfo, 0));
}

/* `under` may be NULL. It need not be in any tree of the period, but a name that no row has is a slip. */
static const DatedShares *
argument_shares_with(FunctionCallInfo fcinfo, Span under)
{
	const DatedShares *shares = argument_shares(fcinfo);

	if (under.data && name_table_find(&shares->names, under) == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("share %s is in no row of the shares", quoted(under)));
	return shares;
}

static Slices *
argument_slices(FunctionCallInfo fcinfo, Span under, bool by_bucket)
{
	return slices_begin(argument_shares_with(fcinfo, under),
						value_from_datum(PG_GETARG_DATUM(1), &share_timeline_type), by_bucket);
}

static void
rows_period(Rows *rows, Period period)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->context);

	rows_put(rows, period_datum(period), true);
	MemoryContextSwitchTo(caller);
}

PG_FUNCTION_INFO_V1(share_tree_at);
Datum
share_tree_at(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(dated_tree_at(argument_shares(fcinfo), PG_GETARG_TIMESTAMPTZ(1)));
}

PG_FUNCTION_INFO_V1(share_tree_over);
Datum
share_tree_over(PG_FUNCTION_ARGS)
{
	if (!arguments_given(fcinfo, 2))
		PG_RETURN_NULL();

	Span under = argument_span(fcinfo, 2);
	Stretches *stretches =
		stretches_begin(argument_shares_with(fcinfo, under), argument_period(fcinfo, 1));
	Tally *tally = tally_new(under);

	while (stretches_next(stretches))
		tally_add_tree(tally, stretches->tree);
	PG_RETURN_POINTER(tally_tree(tally, stretches->tree));
}

PG_FUNCTION_INFO_V1(share_stretches);
Datum
share_stretches(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	Stretches *stretches = stretches_begin(argument_shares(fcinfo), argument_period(fcinfo, 1));

	while (stretches_next(stretches))
	{
		rows_period(rows, stretches->during);
		rows_value(rows, stretches->tree);
		rows_emit(rows);
	}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(share_changes);
Datum
share_changes(PG_FUNCTION_ARGS)
{
	Period period = argument_period(fcinfo, 1);
	Stretches *stretches = stretches_begin(argument_shares(fcinfo), period);
	ArrayBuildState *changes = initArrayResult(TIMESTAMPTZOID, CurrentMemoryContext, false);

	while (stretches_next(stretches))
		if (stretches->during.start > period.start)
			accumArrayResult(changes, TimestampTzGetDatum(stretches->during.start), false,
							 TIMESTAMPTZOID, CurrentMemoryContext);
	return makeArrayResult(changes, CurrentMemoryContext);
}

PG_FUNCTION_INFO_V1(job_names);
Datum
job_names(PG_FUNCTION_ARGS)
{
	JobRecord job;

	job.share = argument_span(fcinfo, 0);
	job.account = argument_span(fcinfo, 1);
	job.partition = argument_span(fcinfo, 2);
	job.owner = argument_span(fcinfo, 3);
	return span_datum(job_names_joined(&job));
}

PG_FUNCTION_INFO_V1(share_dated_usage);
Datum
share_dated_usage(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	Slices *slices = argument_slices(fcinfo, (Span){0}, false);

	while (slices_next(slices))
	{
		MemoryContext caller = MemoryContextSwitchTo(slices->own);
		const double *rates =
			ledger_amounts(slices->ledger, 0, slices->during.end - slices->during.start);
		UsageState *usage = usage_create();

		for (int line = 0; line < ledger_lines(slices->ledger); line++)
			if (rates[line] != 0)
				usage_add(usage, span_of(ledger_name(slices->ledger, line)),
						  span_of(DEFAULT_STATUS), rates[line]);
		rows_period(rows, slices->during);
		rows_value(rows, slices->ledger->tree);
		rows_value(rows, usage_flatten(usage));
		MemoryContextSwitchTo(caller);
		rows_emit(rows);
	}
	return (Datum) 0;
}

/* The last arguments of the report, the chart and the history. */
typedef struct DatedOptions
{
	double capacity;
	Span under;
	int unit; /* in seconds */
} DatedOptions;

static DatedOptions
argument_settings(FunctionCallInfo fcinfo)
{
	static const char *const keys[] = {"under", "hours", NULL};
	const JsonNode *options = argument_json(fcinfo, 3, "options"), *members[2] = {0};

	if (json_given(options))
		json_members(options, keys, 0, members);

	bool in_hours = json_flag(members[1]);

	return (DatedOptions){argument_amount(fcinfo, 2, "capacity"),
						  span_of(json_string_or_null(members[0])), in_hours ? SECS_PER_HOUR : 1};
}

static DatedReport
report_from_arguments(FunctionCallInfo fcinfo)
{
	DatedOptions settings = argument_settings(fcinfo);
	Slices *slices = argument_slices(fcinfo, settings.under, false);
	Tally *tally = tally_new(settings.under);

	while (slices_next(slices))
		tally_add_slice(tally, slices, settings.capacity);
	return tally_report(tally, slices->stretches->tree, settings.unit);
}

/* As rows_share, at the depth that the line has in the whole tree. */
static void
rows_tallied(Rows *rows, const DatedReport *dated, int line)
{
	const Ledger *ledger = dated->report.ledger;

	rows_text(rows, ledger_name(ledger, line));
	rows_text(rows, share_name(ledger->tree, ledger_parent(ledger, line)));
	rows_integer(rows, ledger_depth(ledger, line) + dated->above);
}

PG_FUNCTION_INFO_V1(share_dated_report);
Datum
share_dated_report(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (!arguments_given(fcinfo, 2))
		return (Datum) 0;

	DatedReport dated = report_from_arguments(fcinfo);
	const ShareReport *report = &dated.report;
	ShareFamilies families = share_families(report->ledger->tree);

	share_rank(&families, report->executing, report->pledged, report->rank);
	for (int i = 0; i < ledger_lines(report->ledger); i++)
	{
		int line = report->order[i];

		rows_tallied(rows, &dated, line);
		rows_text(rows, ledger_kind(report->ledger, line));
		rows_float(rows, dated.weight[line]);
		rows_float(rows, dated.percent[line]);
		rows_float(rows, report->executing[line]);
		rows_float(rows, dated.outside[line]);
		rows_float(rows, report->pledged[line]);
		rows_float(rows, share_ratio(report->executing[line], report->pledged[line]));
		rows_put(rows, Int64GetDatum(report->rank[line]), report->rank[line] > 0);
		rows_emit(rows);
	}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(share_dated_chart);
Datum
share_dated_chart(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (!arguments_given(fcinfo, 2))
		return (Datum) 0;

	DatedReport dated = report_from_arguments(fcinfo);

	rows_chart(rows, &dated.report);
	return (Datum) 0;
}

static void
emit_bucket(Rows *rows, TimestampTz start, const DatedReport *dated)
{
	const ShareReport *report = &dated->report;

	for (int i = 0; i < ledger_lines(report->ledger); i++)
	{
		int line = report->order[i];

		rows_time(rows, start);
		rows_tallied(rows, dated, line);
		rows_float(rows, report->executing[line]);
		rows_float(rows, report->pledged[line]);
		rows_float(rows, share_ratio(report->executing[line], report->pledged[line]));
		rows_emit(rows);
	}
}

PG_FUNCTION_INFO_V1(share_dated_history);
Datum
share_dated_history(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (!arguments_given(fcinfo, 2))
		return (Datum) 0;

	DatedOptions settings = argument_settings(fcinfo);
	Slices *slices = argument_slices(fcinfo, settings.under, true);
	MemoryContext of_bucket = scratch_context();
	Tally *tally = NULL;

	while (slices_next(slices))
	{
		MemoryContext caller = MemoryContextSwitchTo(of_bucket);

		if (tally == NULL)
			tally = tally_new(settings.under);
		tally_add_slice(tally, slices, settings.capacity);
		if (slices->during.end == slices->bucket.end)
		{
			DatedReport dated = tally_report(tally, slices->ledger->tree, settings.unit);

			emit_bucket(rows, slices->bucket.start, &dated);
			MemoryContextReset(of_bucket);
			tally = NULL;
		}
		MemoryContextSwitchTo(caller);
	}
	return (Datum) 0;
}
