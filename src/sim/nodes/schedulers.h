/*
 * The policies on nodes. Each reacts when a job is submitted, is due or ends. So it runs at the
 * origin, at each end, at each begin time, and when a reservation begins or ends. Slurm's
 * intervals between passes are not modelled.
 */
#ifndef FAIRSHARE_SIM_NODES_SCHEDULERS_H
#define FAIRSHARE_SIM_NODES_SCHEDULERS_H

#include "sim/nodes/run.h"

typedef struct NodeScheduler
{
	Scheduler reactions;

	/* Over a line that was filled without it: start what can start now. */
	void (*first_pass)(Run *run);
} NodeScheduler;

/* fcfs, easy, sjbf and slurm (passes.h), and conservative (conservative.c). */
extern const NodeScheduler pass_scheduler;
extern const NodeScheduler conservative_scheduler;

static inline const NodeScheduler *
scheduler_of(const Site *site)
{
	return site->settings.policy == POLICY_CONSERVATIVE ? &conservative_scheduler : &pass_scheduler;
}

#endif
