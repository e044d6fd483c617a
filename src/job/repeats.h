/* From rows to jobs: exports overlap, and a job that was resized repeats its past. */
#ifndef FAIRSHARE_JOB_REPEATS_H
#define FAIRSHARE_JOB_REPEATS_H

#include "job/pack.h"

typedef enum RepeatRule
{
	KEEP_REPEATS,
	MERGE_REPEATS,
	MERGE_BY_KEY, /* also refuse jobs that a table's key would not keep apart */
} RepeatRule;

/*
 * Make each job one record, in the place of its first row; its other rows become empty spans. Two
 * rows of a table are never merged. The result does not depend on the order of the records.
 */
extern void jobs_settle(PackedJobs *jobs, RepeatRule rule);

/* Move a run's start, and its submission, to a later moment within it. */
extern void job_begin_at(JobRecord *job, TimestampTz begin);

/* New jobs that are stored ones with their times read in another zone. */
typedef struct ShiftedJobs
{
	int64 count;
	int64 met; /* the jobs that met their stored row instead */

	/* Of the first in the files */
	char job_id[NAMEDATALEN];
	int64 line;
	int seconds;
} ShiftedJobs;

/*
 * Add those among settled jobs. A user's own ids may come again by the clock, so they count only with an
 * `other_zone` than the table's.
 */
extern void jobs_find_shifted(const PackedJobs *jobs, bool other_zone, ShiftedJobs *found);

#endif
