/* The runs of the jobs that have one id, from all that logs and a table tell of them. */
#ifndef FAIRSHARE_JOB_LOGGED_RUNS_H
#define FAIRSHARE_JOB_LOGGED_RUNS_H

#include "job/phases.h"

/* From rows that have a start, and events. `log_end` may be NO_TIME. */
extern JobRecords logged_runs(const JobRecords *rows, TimestampTz log_end);

/* By cluster, start and submission. */
extern int compare_run_keys(const JobRecord *a, const JobRecord *b);

#endif
