/*
 * Slurm's multifactor priority. Each term is a weight times a factor. Their sum, less `nice`, is
 * cut to a whole number from 1 to 2^32 - 1. The factors are:
 *
 *   age                          the job's age over max_age, at most 1
 *   fairshare                    its share's factor (decay.h)
 *   size                         see size_factor
 *   partition, qos, association  the priority of each, over the largest of its kind
 *   each of tres                 what the whole job asks for, over its partition's total
 *
 * Totals include the nodes that are down.
 */
#ifndef FAIRSHARE_SIM_NODES_PRIORITY_H
#define FAIRSHARE_SIM_NODES_PRIORITY_H

#include "sim/nodes/node_job.h"

/* Set the terms that never change. */
extern void priority_prepare(const Site *site, const NodeJob *job, const Resources *request,
							 PartitionChoice *choice);

/* Set the others for an age in seconds. Returns the sum of all, rounded down. */
extern int64 priority_sum(const Site *site, const NodeJob *job, PartitionChoice *choice, double age,
						  double fairshare);

/* 0 is for held jobs. */
static inline int64
priority_in_range(int64 sum)
{
	return Min(Max(sum, 1), PG_UINT32_MAX);
}

/* Set them and the priority, with the job's check. */
extern void priority_update(const Site *site, const NodeJob *job, PartitionChoice *choice,
							int64 now, double fairshare);

extern double priority_tres_term(const Site *site, const PartitionChoice *choice,
								 const Resources *request, const NamedWeight *weight);

#endif
