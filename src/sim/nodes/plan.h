/*
 * What becomes of each waiting job: whether it starts now, why not, and its planned start.
 *
 * A plan assumes that every job runs to its time limit and succeeds, that no other is submitted,
 * and that the line keeps its order.
 */
#ifndef FAIRSHARE_SIM_NODES_PLAN_H
#define FAIRSHARE_SIM_NODES_PLAN_H

#include "sim/nodes/queue_state.h"

typedef struct PlanRow
{
	const NodeJob *job;

	/* That is shown: the one that it starts in, or its most hopeful. It may be freed. */
	const PartitionChoice *choice;
	const char *partition; /* these two are those with which it starts, if it does */
	int64 priority;
	bool starts_now;
	Reason reason;
	const char *detail;
	const NodeJob *ahead;	   /* for REASON_PRIORITY: the first in line, */
	const char *room;		   /* and the sentence of the detail that is about this job alone */
	const char *limited_share; /* for REASON_LIMIT: that has the limit, unless a QOS has */

	/* In each choice it exceeds a limit, a licence's total or the gaps between reservations. */
	bool exceeds_alone;
	bool is_stuck;			/* for that or another cause, waiting will never start it */
	bool has_idle_room;		/* it has no start since it has long had room and not taken it */
	bool is_planned;		/* planning has not stopped before it */
	const char *victims;	/* the ids of the jobs that it pre-empts, with commas, or NULL */
	const char *preemption; /* sentences that name those, or the job that pre-empts it; or NULL */
} PlanRow;

/* The rows are in the order of the line. */
typedef struct JobPlan
{
	PlanRow *rows;
	int count;
} JobPlan;

/* It uses the state up. Without `explains` the rows have no reasons. */
extern JobPlan plan_make(const QueueState *state, bool explains);

/* NEVER if it has none. Otherwise its job has its allotments too. */
static inline int64
plan_start(const PlanRow *row)
{
	return row->is_planned ? row->job->start : NEVER;
}

static inline int64
plan_end(const PlanRow *row)
{
	return plan_start(row) == NEVER ? NEVER : row->job->start + row->job->job.runtime;
}

/* The nodes that it starts on, with commas; past `most`, as in "a,b +3". NULL if it has no start. */
extern const char *plan_nodes(const Site *site, const PlanRow *row, int most);

/* That detail, any pre-emption, and whether planning stopped before the row. With no site, it tells of no other jobs. */
extern const char *plan_detail(const Site *site, const PlanRow *row, const char *detail);

/* NULL for REASON_NONE. */
extern const char *const reason_names[];

/* Give each row that waits its reason and its detail (reasons.c). */
extern void plan_explain(const JobPlan *plan, const QueueState *state, Run *run);

/* Once the run is over, give the rows their victims and say so (victim_words.c). */
extern void plan_tell_victims(const JobPlan *plan, bool explains);

#endif
