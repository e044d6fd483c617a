/* Which of the nodes with room a job gets, and how many of its tasks go on each. */
#ifndef FAIRSHARE_SIM_NODES_PICK_H
#define FAIRSHARE_SIM_NODES_PICK_H

#include "sim/nodes/node_ask.h"

/* Like nodes in a row, with the same room. For a job that names nodes, each stands alone. */
typedef struct Candidate
{
	int first;
	int nodes;
	int turn;	 /* from 1 as they are picked; 0 for the others */
	int taken;	 /* of the nodes of a picked one */
	int64 tasks; /* that each holds, and afterwards that each gets */
	int64 usable_cpus;
} Candidate;

/* Nodes that get fewer tasks than their like become candidates of their own. */
#define SPARE_CANDIDATES 2

/*
 * The candidates come in the order that the strategy prefers; for Slurm's, that of the nodes. The picked
 * ones are moved to the front, in the order of the nodes. Returns their number, or 0 if they do not suffice.
 */
extern int pick_nodes(const Cluster *cluster, const NodeAsk *ask, Candidate *candidates, int count);

#endif
