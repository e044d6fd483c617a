/* The resources that one task of a job counts for: its allocation or, while it waits, its request. */
#ifndef FAIRSHARE_JOB_HELD_H
#define FAIRSHARE_JOB_HELD_H

#include "job/record.h"
#include "resource/resources.h"

/* One of the two may be NULL. The result borrows from them. */
extern Resources resources_held(Span state, const Resources *request, const Resources *allocation);
extern Resources job_held(const JobRecord *job);

/* What a finished job asks for in a replay. `request` may be NULL. */
extern Resources resources_to_rerun(const Resources *request, const Resources *allocation);

/* One that was made up from counts of cpus and nodes is not, and has the rest of what was asked for. */
extern bool allocation_is_whole(const Resources *allocation);

#endif
