/* Of any number of finished jobs, in any order, those that ended last. Memory follows how many are kept. */
#ifndef FAIRSHARE_ANSWER_RECENT_JOBS_H
#define FAIRSHARE_ANSWER_RECENT_JOBS_H

#include "job/record.h"

typedef struct RecentJobs RecentJobs;

/* `row` is the caller's own number for the job. What this allocates lasts only for the call. */
typedef void (*RecentVisitor)(const JobRecord *job, int64 row, void *state);

/* Each job that is offered as `is_missed` and then not kept goes to `forget`. */
extern RecentJobs *recent_jobs_new(int most, RecentVisitor forget, void *state);
extern void recent_jobs_offer(RecentJobs *recent, const JobRecord *job, int64 row,
							  TimestampTz ended, bool is_missed);

/* Visit those that are kept, and free all. Of jobs that ended at the same time, all or none are. */
extern void recent_jobs_finish(RecentJobs *recent, RecentVisitor visit);

#endif
