/* What the jobs use: at present, or over a period. Whatever is left out gets a warning. */
#ifndef FAIRSHARE_CLI_USAGE_H
#define FAIRSHARE_CLI_USAGE_H

#include "inputs.h"

static inline bool
jobs_have_times(void)
{
	return jobs_have("started") && jobs_have("ended");
}

/* Bind $usage to what is running and waiting. For alerts, jobs that are blocked are not queued. */
extern void measure_present(bool for_alerts);

/* The status of a job that is queued, but no sign of starvation. No list of statuses can name it. */
#define BLOCKED "'queued, but blocked'"

/* The arguments of share_report and its kin that go with it. */
#define STATES "executing_states => $executing, queued_states => $queued"

/*
 * Bind $during, and $hours to its length. With `with_usage`, bind $usage to the amounts times hours.
 * `bucket` may be NULL.
 */
extern void measure_period(const char *period, const char *bucket, bool with_usage);

/* Warn of the options that say nothing about a period. */
extern void ignore_statuses(void);

/* After measure_period: an expression for the timeline, and a line that says what the figures are of. */
extern const char *period_timeline(void);
extern const char *period_caption(void);

/* The page of the present or, with `totals`, of the timeline's period. The timeline may be NULL. */
extern void print_share_page(const char *timeline, bool totals);

#endif
