/* The policies on nodes. docs/schedule-rules.md has their rules. */
#ifndef FAIRSHARE_SIM_NODES_SCHEDULERS_H
#define FAIRSHARE_SIM_NODES_SCHEDULERS_H

#include "sim/nodes/run.h"

typedef struct NodeScheduler
{
	Scheduler reactions;

	/* Over a line that was filled without it: start what can start now. */
	void (*first_pass)(Run *run);
} NodeScheduler;

/* fcfs, easy, sjbf and slurm (passes.c), and conservative (reservations.c). */
extern const NodeScheduler by_passes;
extern const NodeScheduler by_reservations;

static inline const NodeScheduler *
scheduler_of(const Site *site)
{
	return site->settings.policy == POLICY_CONSERVATIVE ? &by_reservations : &by_passes;
}

#endif
