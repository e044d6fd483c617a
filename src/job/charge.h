/* What a job counts for in a report: whose it is, when it ran, at what rate, and how it stands. */
#ifndef FAIRSHARE_JOB_CHARGE_H
#define FAIRSHARE_JOB_CHARGE_H

#include "job/record.h"
#include "share/tree.h"

/* The most specific of the job's names that the tree has; else its share as it is. */
extern Span charged_share(const ShareTree *tree, const JobRecord *job);

/* The end of its run, if it goes on no later than `at`; NO_TIME if it has none or none is known. */
extern TimestampTz charged_end(const JobRecord *job, TimestampTz at);

/* Whether its elapsed time tells more than its start and end do. It has both. */
extern bool has_own_elapsed(const JobRecord *job);

/* A job of which job_ends_after holds, without the part that is yet to be. An elapsed time of its own stays whole. */
extern JobRecord job_so_far(const JobRecord *job, TimestampTz at);

/* The part of its amount that it is charged from start to end, so that this comes to its elapsed time. */
extern double charged_part(const JobRecord *job);

/* How long a job that is over ran; NO_DURATION for any other. */
extern int64 finished_runtime(const JobRecord *job);

#endif
