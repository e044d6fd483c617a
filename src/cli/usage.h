/* What the jobs use: at present, or over a period. Whatever is left out gets a warning. */
#ifndef FAIRSHARE_CLI_USAGE_H
#define FAIRSHARE_CLI_USAGE_H

#include "counted.h"

static inline bool
jobs_have_times(void)
{
	return jobs_have("started") && jobs_have("ended");
}

/*
 * Bind each resource's usage, and its capacity, to what is running and waiting; and with --resource,
 * $held to all of them together. There, and for alerts, jobs that are blocked are not queued.
 * $tree is then that of the present.
 */
extern void measure_present(bool for_alerts);

/* The status of a job that is queued, but no sign of starvation. No list of statuses can name it. */
#define BLOCKED "'queued, but blocked'"

/* A condition: `status`, or the state that it is another word for, is in the array of that expression. */
extern const char *status_is_among(const char *lists);

/* The arguments of share_report and its kin that go with it. */
#define STATES "executing_states => $executing, queued_states => $queued"

/*
 * Bind $during, and $hours to its length. With `with_usage`, bind each resource's usage to the
 * amounts times hours and, if there are several, $held to their averages. `bucket` may be NULL.
 * $tree is then that of the period, as bind_period_tree says.
 */
extern void measure_period(const char *period, const char *bucket, bool with_usage);

/* For FROM: the jobs of a query, with `until`, the end to which each is charged. */
extern const char *runs_query(const char *source);

/* Instead of measure_period: bind the figures that the extension judges a period by. */
extern void measure_extent(void);

#define EXTENT "$runs, $first_start, $last_start, $first_end, $last_end"

/* Likewise: bind $during to that expression, and warn of the jobs in it that cannot be charged. */
extern void warn_of_runs(const char *during);

/* Refuse the options that say nothing about a period. */
extern void refuse_statuses(void);

/* After measure_period: an expression for the timeline. */
extern const char *period_timeline(const Counted *resource);

/* The same if the tree changes, for the share_dated functions. It is bound once for each measure_period. */
extern const char *dated_timeline(const Counted *resource, bool by_bucket);

#endif
