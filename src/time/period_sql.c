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
