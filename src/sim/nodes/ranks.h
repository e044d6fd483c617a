/*
 * The order of the shares on a site with a tree and no priority weights: the rank that
 * resource_report would give them over the running jobs, with the pool as the capacity.
 */
#ifndef FAIRSHARE_SIM_NODES_RANKS_H
#define FAIRSHARE_SIM_NODES_RANKS_H

#include "sim/nodes/node_job.h"

typedef struct Ranks Ranks;

extern Ranks *ranks_new(const Site *site);

/* A job runs from now on; with a sign of -1, no longer. */
extern void ranks_charge(Ranks *ranks, const NodeJob *job, const Resources *held, int sign);

/* Let one more share's charges count in comparisons, and return it; NO_SHARE once all do. */
extern int ranks_settle_next(Ranks *ranks);

/* Of two leaves of the tree. */
extern int ranks_compare(const Ranks *ranks, int a, int b);

#endif
