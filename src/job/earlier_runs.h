/*
 * Some logs tell only a job's last run, and the sum of its earlier ones. That sum is a row, which
 * must shrink by whatever other rows tell of those runs.
 */
#ifndef FAIRSHARE_JOB_EARLIER_RUNS_H
#define FAIRSHARE_JOB_EARLIER_RUNS_H

#include "job/phases.h"

/* Write the member of its run_details that makes the row such a sum, from its start to its end. */
extern void earlier_runs_write(StringInfo json, const JobRecord *sum);

/* Whether run_details, which may be NULL, are those of such a sum. */
extern bool is_sum_of_runs(const JsonNode *details);

/*
 * Put what is left of the sums of one job among its `rows`, which are in order of their starts. A row
 * that shows one of those runs as still going on is out of date, and is removed.
 */
extern void earlier_runs_add(const JobRecords *sums, JobRecords *rows);

#endif
