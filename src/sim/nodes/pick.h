/* Which of the nodes with room a job gets, and how many of its tasks go on each. */
#ifndef FAIRSHARE_SIM_NODES_PICK_H
#define FAIRSHARE_SIM_NODES_PICK_H

#include "sim/nodes/ask.h"

typedef struct Candidate
{
	int node;
	int turn;	 /* from 1 as they are picked; 0 for the others */
	int64 tasks; /* that it holds, and afterwards that it gets */
	int64 usable_cpus;
} Candidate;

/*
 * The candidates come in the order that the strategy prefers; for Slurm's, that of the nodes. The picked
 * ones are moved to the front, in the order of the nodes. Returns their number, or 0 if they do not suffice.
 */
extern int pick_nodes(const Cluster *cluster, const Ask *ask, Candidate *candidates, int count);

#endif
