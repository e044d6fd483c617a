/* What the rows and the text of `queue` are both made from. */
#ifndef FAIRSHARE_ANSWER_QUEUE_H
#define FAIRSHARE_ANSWER_QUEUE_H

#include "answer/output/reply.h"
#include "answer/verdicts.h"

/* The rows of a plan that the question shows. */
typedef struct ShownPlan
{
	const Waiting *waiting;
	Site *site;
	Verdicts verdicts;
	VECTOR(const PlanRow *) rows;
	Forecast forecast; /* by row of the whole plan; without jobs if it is left out */
	NameTable own_ids; /* under a share: those of its jobs */
} ShownPlan;

#define for_each_row(row, shown)                                                                   \
	for (const PlanRow *const *(row) = (shown)->rows.items;                                        \
		 (row) < (shown)->rows.items + (shown)->rows.count; (row)++)

static inline const char *
share_of_row(const ShownPlan *shown, const PlanRow *row)
{
	return stored_part(shown->site->set, row->job->stored, SHARED_SHARE);
}

static inline JobForecast
forecast_of_row(const ShownPlan *shown, const PlanRow *row)
{
	if (shown->forecast.jobs == NULL)
		return (JobForecast){NO_BAND};
	return shown->forecast.jobs[row - shown->verdicts.plan.rows];
}

/* The summary, and the table (queue_text.c). */
extern void print_queue(Reply *reply, const ShownPlan *shown);

#endif
