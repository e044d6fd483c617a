/*
 * The scheduler's own priorities and fair-share factors, against our reckoning. With the option
 * `reported_at` they hold: what our terms lack of them stays as a constant part through a run.
 */
#ifndef FAIRSHARE_SIM_NODES_REPORTED_H
#define FAIRSHARE_SIM_NODES_REPORTED_H

#include "sim/nodes/node_job.h"

/* Why the scheduler's priority is not the sum of our terms. The last three are not explained. */
typedef enum PriorityCause
{
	CAUSE_NONE,		   /* it is, but for the time since it was last worked out */
	CAUSE_INCR_ONLY,   /* it was higher once, and never falls */
	CAUSE_BY_HAND,	   /* likely, since it is a round number. It then stays as it is */
	CAUSE_SITE_FACTOR, /* likely, since the difference is a round number */
	CAUSE_UNKNOWN,
} PriorityCause;

/* A waiting job's `check`, which is NULL if there is nothing to compare. */
typedef struct PriorityCheck
{
	/* When the scheduler was asked, in the partition and QOS that fit its figure best. */
	int64 ours;
	int64 reported;
	int64 rest; /* what is added to our terms. With CAUSE_NONE it is not worth a word */
	PriorityCause cause;
	double our_factor; /* these two are NaN unless they differ; the terms have the scheduler's */
	double reported_factor;
	int choice; /* the position of that one among the job's */
} PriorityCheck;

/* Of a waiting job as the set has it, or NULL. It lasts as long as the site. */
extern const PriorityCheck *priority_check(Site *site, const NodeJob *job);

#endif
