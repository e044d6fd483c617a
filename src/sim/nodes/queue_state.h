/*
 * What ran and waited at a site's origin, and runs that begin from there. Holds stay, and so do
 * nodes that are down, though what runs on those goes on.
 */
#ifndef FAIRSHARE_SIM_NODES_QUEUE_STATE_H
#define FAIRSHARE_SIM_NODES_QUEUE_STATE_H

#include "sim/nodes/run.h"

/* The running jobs come first, and then the waiting ones in order, with a job for each task of an array. */
typedef struct QueueState
{
	Site *site;
	NodeJob *jobs;
	int running;
	int count;
} QueueState;

extern QueueState queue_state_of(Site *site);

/* For a run to use up, in the current memory context. */
extern QueueState queue_state_copy(const QueueState *state);

/* The running jobs hold their nodes, and all the waiting ones are in the line, in order. */
extern Run *queue_state_begin(const QueueState *state);

/* Start what can start now. Jobs that never can then leave the line. */
extern void queue_state_first_pass(const QueueState *state, Run *run);

/* Of a running job: its start, in a run's seconds. */
static inline int64
running_since(const Site *site, const NodeJob *job)
{
	return site_second_after(site, job->stored->started);
}

#endif
