/*
 * Each share's decayed usage through a run, and the fair-share factors that follow from it.
 *
 * A run begins with the argument `usage`, or else that option, or else the set's own past. A job's
 * usage is its billing units, or its cpus, times its seconds and its QOS's usage factor.
 */
#ifndef FAIRSHARE_SIM_NODES_DECAY_H
#define FAIRSHARE_SIM_NODES_DECAY_H

#include "sim/nodes/node_job.h"

typedef struct Decay Decay;

/* With `has_past`, the set's own jobs before the origin count unless the site is given usage. */
extern Decay *decay_new(Site *site, int64 now, bool has_past);

/* Add what is left at the origin of the usage of the set's own jobs, by share of the tree. */
extern void decay_add_own_past(Site *site, double *usage);

/* A job runs from now on; with a sign of -1, no longer. */
extern void decay_charge(Decay *decay, const NodeJob *job, const Resources *held, int64 now,
						 int sign);

extern void decay_update_factors(Decay *decay, int64 now);

/* As of the last update; NaN if it has none. The first does not heed the scheduler's own. */
extern double decay_own_factor(const Decay *decay, const NodeJob *job);
extern double decay_factor(const Decay *decay, const NodeJob *job);

#endif
