/* What becomes of each waiting job, if all run to their time limits. */
#ifndef FAIRSHARE_SIM_NODES_PLAN_H
#define FAIRSHARE_SIM_NODES_PLAN_H

#include "sim/nodes/moment.h"

typedef struct PlanRow
{
	const NodeJob *job;
	const Choice *
		choice; /* that is shown: the one that it starts in, or its most hopeful. It may be freed. */
	const char *partition;
	int64 priority;
	bool starts_now;
	Reason reason;
	const char *detail;
	bool is_planned; /* planning has not stopped before it */
} PlanRow;

/* The rows are in the order of the line. */
typedef struct JobPlan
{
	PlanRow *rows;
	int count;
} JobPlan;

/* It uses the moment up. Without `explains` the rows have no reasons. */
extern JobPlan plan_make(const Moment *moment, bool explains);

/* NEVER if it has none. Otherwise its job has its grants too. */
static inline int64
plan_start(const PlanRow *row)
{
	return row->is_planned ? row->job->start : NEVER;
}

/* Give each row that waits its reason and its detail (reasons.c). */
extern void plan_explain(const JobPlan *plan, const Moment *moment, Run *run);

#endif
