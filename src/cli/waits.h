/* How long the jobs in hand waited, for `fairshare waits` and for pages (waited.c). */
#ifndef FAIRSHARE_CLI_WAITS_H
#define FAIRSHARE_CLI_WAITS_H

#include "cli.h"

/* Whether the jobs have submissions and starts. */
extern bool waits_are_known(void);

/*
 * After selection_next, and with $period and $during bound. It binds $wait_count to the jobs that
 * started or waited in the period, and returns false if there are too many jobs.
 */
extern bool measure_waits(void);

#define MAX_WAITS 5000000
#define TOO_MANY_WAITS "more than " CppAsString2(MAX_WAITS) " jobs started or waited in the period"

/* After that: the rows of schedule_waits that --under shows, in seconds. The first, of depth 0, is their total. */
extern const char *waits_query(void);

/*
 * For a page, after measure_period. Bind $waits to a jsonb array of the shares that have jobs or waiting
 * ones, each with name, jobs, mean_wait, median_wait, p95_wait, max_wait and waiting; and $all_waits to
 * one such object for all of them. Both are NULL if the waits are not known, or too many.
 */
extern void bind_waits(void);

/* After that, bind $branch_waits to the rows of the branch $under if shares moved in or out, or else to NULL. */
extern void bind_branch_waits(void);

#endif
