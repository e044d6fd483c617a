/* Slurm's multifactor priority. docs/schedule-rules.md has the terms. */
#ifndef FAIRSHARE_SIM_NODES_PRIORITY_H
#define FAIRSHARE_SIM_NODES_PRIORITY_H

#include "sim/nodes/node_job.h"

/* Set the terms that never change. */
extern void priority_prepare(const Site *site, const NodeJob *job, const Resources *request,
							 Choice *choice);

/* Set the others for an age in seconds. Returns the sum of all, rounded down. */
extern int64 priority_sum(const Site *site, const NodeJob *job, Choice *choice, double age,
						  double fairshare);

/* 0 is for held jobs. */
static inline int64
priority_in_range(int64 sum)
{
	return Min(Max(sum, 1), PG_UINT32_MAX);
}

/* Set them and the priority, with the job's check. */
extern void priority_update(const Site *site, const NodeJob *job, Choice *choice, int64 now,
							double fairshare);

extern double priority_tres_term(const Site *site, const Choice *choice, const Resources *request,
								 const NamedWeight *weight);

#endif
