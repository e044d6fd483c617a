/* Two rows of one job become one: that which is further along, with its gaps filled from the other. */
#ifndef FAIRSHARE_JOB_MERGE_H
#define FAIRSHARE_JOB_MERGE_H

#include "job/record.h"

extern JobRecord job_merge(const JobRecord *a, const JobRecord *b);

/* If the two are overlapping stretches of one run, give the job the times of both together. */
extern void job_join_stretches(JobRecord *job, const JobRecord *other);

/* Its elapsed time up to a moment within its run, with any suspension spread evenly. */
extern int64 job_elapsed_until(const JobRecord *job, TimestampTz moment);

/* The marks that a row of a table would have had, as far as its values show. */
extern uint8 job_guess_marks(const JobRecord *job);

#endif
