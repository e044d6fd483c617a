/* share_usage in SQL: its aggregates and its rows. */
#include "share/share_sql.h"

#include "common/aggregate_sql.h"

static const SummaryKind usage_summary = {&share_usage_type, usage_create, usage_merge,
										  usage_flatten};

VALUE_IO_FUNCTIONS(share_usage);
VALUE_FUNCTION(share_usage_merge, summary_merge, usage_summary);

/* (state, share, status, amount), or the same without the status */
PG_FUNCTION_INFO_V1(share_usage_step);
Datum
share_usage_step(PG_FUNCTION_ARGS)
{
	Summary *summary = summary_argument(fcinfo, &usage_summary);
	int amount = PG_NARGS() - 1;
	bool has_status = PG_NARGS() == 4;
	Span status = has_status ? argument_span(fcinfo, 2) : span_of(DEFAULT_STATUS);

	usage_add(summary->state, argument_span(fcinfo, 1), status,
			  PG_ARGISNULL(amount) ? 0 : PG_GETARG_FLOAT8(amount));
	return summary_datum(summary);
}

PG_FUNCTION_INFO_V1(share_usage_rows);
Datum
share_usage_rows(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	for (UsageCursor entry = usage_cursor(argument_usage(fcinfo, 0)); usage_next_share(&entry);)
		while (usage_next_status(&entry))
		{
			rows_text(rows, entry.share.data);
			rows_text(rows, entry.statuses[entry.status].data);
			rows_float(rows, exact_round(&entry.amount));
			rows_bigint(rows, entry.jobs);
			rows_emit(rows);
		}
	return (Datum) 0;
}
