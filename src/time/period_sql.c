/* Periods by name, in SQL. */
#include "common/arguments_sql.h"

#include "time/period.h"

PG_FUNCTION_INFO_V1(usage_period);
Datum
usage_period(PG_FUNCTION_ARGS)
{
	if (!arguments_given(fcinfo, 2))
		PG_RETURN_NULL();

	TimestampTz at = PG_GETARG_TIMESTAMPTZ(1);
	pg_tz *zone = argument_zone(fcinfo, 2);
	Period period = period_named(argument_string(fcinfo, 0), at, zone);

	if (period.start != DT_NOBEGIN)
		period = period_fitted(period, at, &(RunsExtent){0}, 0, zone);
	return period_datum(period);
}

PG_FUNCTION_INFO_V1(usage_period_whole);
Datum
usage_period_whole(PG_FUNCTION_ARGS)
{
	return period_datum(
		period_named(argument_string(fcinfo, 0), PG_GETARG_TIMESTAMPTZ(1), session_timezone));
}

/* (runs, first_start, last_start, first_end, last_end), of which all but the first are NULL for no runs */
static RunsExtent
argument_extent(FunctionCallInfo fcinfo, int first)
{
	for (int i = first; i < first + 5; i++)
		if (PG_ARGISNULL(i))
			return (RunsExtent){0};
	return (RunsExtent){Max(PG_GETARG_INT64(first), 0), PG_GETARG_TIMESTAMPTZ(first + 1),
						PG_GETARG_TIMESTAMPTZ(first + 2), PG_GETARG_TIMESTAMPTZ(first + 3),
						PG_GETARG_TIMESTAMPTZ(first + 4)};
}

PG_FUNCTION_INFO_V1(usage_period_fitted);
Datum
usage_period_fitted(PG_FUNCTION_ARGS)
{
	if (!arguments_given(fcinfo, 2))
		PG_RETURN_NULL();

	double bucket_seconds = PG_ARGISNULL(2) ? 0 : interval_seconds(PG_GETARG_INTERVAL_P(2));
	RunsExtent extent = argument_extent(fcinfo, 3);

	return period_datum(period_fitted(argument_period(fcinfo, 0), PG_GETARG_TIMESTAMPTZ(1), &extent,
									  bucket_seconds, session_timezone));
}

PG_FUNCTION_INFO_V1(usage_period_gap);
Datum
usage_period_gap(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	RunsExtent extent = argument_extent(fcinfo, 1);
	const char *gap = period_gap(argument_period(fcinfo, 0), &extent, session_timezone);

	if (gap == NULL)
		PG_RETURN_NULL();
	return span_datum(span_of(gap));
}
