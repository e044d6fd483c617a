/* Slurm's multifactor priority. docs/schedule-rules.md has the terms. */
#ifndef FAIRSHARE_SIM_NODES_PRIORITY_H
#define FAIRSHARE_SIM_NODES_PRIORITY_H

#include "sim/nodes/node_job.h"

/* Set the terms that never change. */
extern void priority_prepare(const Site *site, const NodeJob *job, const Resources *request,
							 Choice *choice);

/* Set the others, and the priority. */
extern void priority_update(const Site *site, const NodeJob *job, Choice *choice, int64 now,
							double fairshare);

extern double priority_tres_term(const Site *site, const Choice *choice, const Resources *request,
								 const NamedWeight *weight);

#endif
