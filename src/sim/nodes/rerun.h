/* The replay on nodes: each finished job of a set is submitted again, and runs for as long as it ran. */
#ifndef FAIRSHARE_SIM_NODES_RERUN_H
#define FAIRSHARE_SIM_NODES_RERUN_H

#include "sim/nodes/node_job.h"

/* An outage with no end lasts until then, and a replay stops short of it. */
#define END_OF_REPLAY (LATEST_TIME - 1000 * USECS_PER_DAY)

/* In the set's order. One that started has its start and its allotments. */
typedef struct Rerun
{
	NodeJob *jobs;
	int count;
} Rerun;

/* Nothing from `until` on is run. */
extern Rerun rerun_jobs(Site *site, int64 until);

/*
 * The same on nodes that were made fewer, for the mean waits alone. Each job that `may_narrow` and no longer fits takes
 * as much as does. Backfilling comes late by a small part of the mean runtime or the real mean wait, which is much faster.
 * With NULL it is exact.
 */
extern Rerun rerun_roughly(Site *site, int64 until, const bool *may_narrow);

/* A job of the set as a replay submits it. */
extern NodeJob job_to_rerun(const Site *site, const StoredJob *stored, int number);

static inline bool
job_has_finished(const StoredJob *job)
{
	return job->started != NO_TIME && job->ended != NO_TIME;
}

/* So much of a node or a request, in whole nodes, cpus and GPUs. One of each stays. */
extern Resources resources_part(const Resources *whole, double part);

/* The jobs that never start, of which the first few are explained. */
#define EXPLAINED 3

typedef struct Unstarted
{
	int64 count;
	NodeJob first[EXPLAINED];
} Unstarted;

static inline void
unstarted_add(Unstarted *unstarted, const NodeJob *job)
{
	if (unstarted->count < EXPLAINED)
		unstarted->first[unstarted->count] = *job;
	unstarted->count++;
}

/* That in which it started, or else its first; NULL for none. */
static inline const char *
rerun_partition(const NodeJob *job)
{
	return job->start != NEVER ? job->partition_name : job->choices->partition_name;
}

#endif
