/* The seconds of one run: inside a period, or decayed. */
#include "common/arguments_sql.h"
#include "time/period.h"

/* Less than this is 0, so that the caller's own arithmetic does not underflow into an error. */
#define SMALLEST_USAGE 1e-200

static double
seconds_of(Period run)
{
	if (run.start >= run.end)
		return 0;
	if (TIMESTAMP_NOT_FINITE(run.start) || TIMESTAMP_NOT_FINITE(run.end))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a run from %s to %s lies in an unbounded period", time_text(run.start),
					   time_text(run.end)),
				errhint("End the period at the time of the report."));
	return seconds_between(run.start, run.end);
}

PG_FUNCTION_INFO_V1(usage_seconds);
Datum
usage_seconds(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(2))
		PG_RETURN_NULL();

	Period run = argument_run(fcinfo, 0, 2, (Span){0}), period = argument_period(fcinfo, 2);

	run.end = Min(run.end, period.end);
	if (never_started(run.start, run.end))
		PG_RETURN_FLOAT8(0);
	PG_RETURN_FLOAT8(seconds_of((Period){Max(run.start, period.start), run.end}));
}

/* The integral of 2^(-age / half_life) over the run. As in Slurm, a half-life of 0 is no decay. */
PG_FUNCTION_INFO_V1(usage_decayed);
Datum
usage_decayed(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(2) || PG_ARGISNULL(3))
		PG_RETURN_NULL();

	Period run = argument_run(fcinfo, 0, NO_PERIOD_ARGUMENT, (Span){0});
	double half_life = argument_seconds(fcinfo, 2, "half_life");
	TimestampTz as_of = PG_GETARG_TIMESTAMPTZ(3);

	if (TIMESTAMP_NOT_FINITE(as_of))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("as_of is %s", time_text(as_of)), errhint("Give the time of the report."));
	run.end = Min(run.end, as_of);

	double usage = never_started(run.start, run.end) ? 0 : seconds_of(run);

	if (half_life > 0)
		usage = decayed_seconds(usage, run.end, half_life, as_of);
	PG_RETURN_FLOAT8(usage < SMALLEST_USAGE ? 0 : usage);
}
