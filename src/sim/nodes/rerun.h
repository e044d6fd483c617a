/* Each finished job of a set run again on the nodes, for as long as it ran. */
#ifndef FAIRSHARE_SIM_NODES_RERUN_H
#define FAIRSHARE_SIM_NODES_RERUN_H

#include "sim/nodes/node_job.h"

/* In the set's order. One that started has its start and its grants. */
typedef struct Rerun
{
	NodeJob *jobs;
	int count;
} Rerun;

/* Nothing from `until` on is run. */
extern Rerun rerun_jobs(Site *site, int64 until);

/* That in which it started, or else its first; NULL for none. */
static inline const char *
rerun_partition(const NodeJob *job)
{
	return job->start != NEVER ? job->partition_name : job->choices->partition_name;
}

#endif
