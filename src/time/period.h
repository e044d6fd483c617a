/* Periods as people name them, and how well jobs cover one. */
#ifndef FAIRSHARE_TIME_PERIOD_H
#define FAIRSHARE_TIME_PERIOD_H

#include "common/text.h"
#include "common/times.h"

/* last-month, 30d, 2026-11 and the like, also where it goes on after `at`. "all" has no bounds. */
extern Period period_named(const char *name, TimestampTz at, pg_tz *zone);

/*
 * The period before the one of that name, which has so far lasted `during`: as many months, days or hours. Of
 * one that is not over, it is only as much as has passed. It is empty if there is none, as for "all".
 */
extern Period period_before(const char *name, Period during, TimestampTz at, pg_tz *zone);

/* The calendar day that a time is in. */
extern Period day_around(TimestampTz time, pg_tz *zone);

/* What is left at `at` of the seconds of a run that is over by then. The half-life is in seconds, and above 0. */
static inline double
decayed_seconds(double seconds, TimestampTz end, double half_life, TimestampTz at)
{
	double lifetime = half_life / M_LN2;

	return -expm1(-seconds / lifetime) * lifetime * exp(-seconds_between(end, at) / lifetime);
}

/* The runs of some jobs, in a few figures. */
typedef struct RunsExtent
{
	int64 runs;
	TimestampTz first_start;
	TimestampTz last_start;
	TimestampTz first_end;
	TimestampTz last_end;
} RunsExtent;

/*
 * The period that a report is of. One that is not over ends at `at`, or with the last run if that is
 * later. One without bounds is that of the runs, from the start of a bucket of `bucket_seconds`.
 */
extern Period period_fitted(Period period, TimestampTz at, const RunsExtent *extent,
							double bucket_seconds, pg_tz *zone);

/* From the start of the day, month or the like that such a bucket would begin with. `bucket` may be NULL. */
extern Period period_from_bucket(Period period, const Interval *bucket, pg_tz *zone);

/* A sentence if the runs seem to be those of only a part of the period; else NULL. */
extern const char *period_gap(Period period, const RunsExtent *extent, pg_tz *zone);

/* Whether that gap can be no mere lull among few jobs. */
extern bool period_gap_is_sure(Period period, const RunsExtent *extent);

#endif
