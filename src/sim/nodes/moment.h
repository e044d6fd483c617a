/*
 * What ran and waited at a site's origin, and runs that begin from there. Holds stay, and so do
 * nodes that are down, though what runs on those goes on.
 */
#ifndef FAIRSHARE_SIM_NODES_MOMENT_H
#define FAIRSHARE_SIM_NODES_MOMENT_H

#include "sim/nodes/run.h"

/* The running jobs come first, and then the waiting ones in order, with a job for each task of an array. */
typedef struct Moment
{
	Site *site;
	NodeJob *jobs;
	int running;
	int count;
} Moment;

extern Moment moment_of(Site *site);

/* For a run to use up, in the current memory context. */
extern Moment moment_copy(const Moment *moment);

/* The running jobs hold their nodes, and all the waiting ones are in the line, in order. */
extern Run *moment_begin(const Moment *moment);

/* Start what can start now. Jobs that never can then leave the line. */
extern void moment_first_pass(const Moment *moment, Run *run);

/* Of a running job: its start, in a run's seconds. */
static inline int64
moment_started(const Site *site, const NodeJob *job)
{
	return site_second_after(site, job->stored->started);
}

#endif
