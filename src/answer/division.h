/* How the nodes' time divides over a period. */
#ifndef FAIRSHARE_ANSWER_DIVISION_H
#define FAIRSHARE_ANSWER_DIVISION_H

#include "answer/output/reply.h"
#include "answer/reserved.h"
#include "page/division.h"

/* All that it takes, for one group. */
typedef struct Divider
{
	const Study *study;
	const Capacities *capacities;
	bool has_all_jobs;
	UseCurve used[MAX_COUNTED];
	UseCurve reserved[MAX_COUNTED]; /* without amounts where that is not known */
} Divider;

extern Divider divider_make(const Study *study, JobGroup group, const Capacities *capacities,
							const Reserved *reserved);

extern Division divider_divide(const Divider *divider, int resource, Period during);

/* A sentence for each resource whose past is known. `reserved` is NULL if it is yet to be found. */
extern void print_divisions(Reply *reply, const Study *study, JobGroup group,
							const Capacities *capacities, const Reserved *reserved);

#endif
