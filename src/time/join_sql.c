/* Timelines of other periods and buckets in SQL: sum and share_timeline_slice. */
#include "time/join.h"

#include "common/aggregate_sql.h"
#include "common/arguments_sql.h"
#include "time/regroup.h"

static const SummaryKind parts_summary = {NULL, parts_create, parts_merge, parts_flatten};

VALUE_FUNCTION(share_timeline_sum_merge, summary_merge, parts_summary);

PG_FUNCTION_INFO_V1(share_timeline_sum_step);
Datum
share_timeline_sum_step(PG_FUNCTION_ARGS)
{
	Summary *summary = summary_argument(fcinfo, &parts_summary);

	parts_add(summary->state, value_from_datum(PG_GETARG_DATUM(1), &share_timeline_type));
	return summary_datum(summary);
}

PG_FUNCTION_INFO_V1(share_timeline_sum_final);
Datum
share_timeline_sum_final(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(parts_join(summary_state(fcinfo, &parts_summary)));
}

PG_FUNCTION_INFO_V1(share_timeline_slice);
Datum
share_timeline_slice(PG_FUNCTION_ARGS)
{
	if (!arguments_given(fcinfo, 2))
		PG_RETURN_NULL();
	PG_RETURN_POINTER(timeline_slice(value_from_datum(PG_GETARG_DATUM(0), &share_timeline_type),
									 argument_period(fcinfo, 1),
									 PG_ARGISNULL(2) ? NULL : PG_GETARG_INTERVAL_P(2),
									 PG_NARGS() > 3 ? span_copy(argument_span(fcinfo, 3)) : NULL));
}
