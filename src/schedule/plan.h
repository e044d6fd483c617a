/* What becomes of each waiting job, if all run to their time limits. */
#ifndef FAIRSHARE_SCHEDULE_PLAN_H
#define FAIRSHARE_SCHEDULE_PLAN_H

#include "schedule/moment.h"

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

/* As far as the present: the order, who starts, and with `explains` why the others wait. */
extern JobPlan plan_now(const Moment *moment, Run *run, bool explains);

/* Leave only the jobs that are planned in the line, and watch them. */
extern void plan_narrow(const JobPlan *plan, Run *run);

/* The whole of it. Each job that is planned and can start has its start and its grants. */
extern JobPlan plan_make(Site *site);

/* Give each row that waits its reason and its detail (reasons.c). */
extern void plan_explain(const JobPlan *plan, const Moment *moment, Run *run);

#endif
