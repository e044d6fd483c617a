/* What a replay on nodes comes to, for each group of its jobs; and that as text, as a page and as gauges. */
#ifndef FAIRSHARE_ANSWER_OUTCOMES_H
#define FAIRSHARE_ANSWER_OUTCOMES_H

#include "answer/output/reply.h"
#include "answer/rerun.h"

/* In seconds; NaN if there are none. */
typedef struct WaitFigures
{
	double mean;
	double median;
	double p95;
	double longest;
} WaitFigures;

typedef struct Outcome
{
	const char *scenario;
	const char *policy;
	const char *partition; /* NULL for all jobs or, with the option `by`, for those in none */
	int order;
	int64 nodes;
	int64 jobs;
	int64 unstarted;
	WaitFigures waits;
	WaitFigures observed;
	double bounded_slowdown;
	NamedWeights utilization; /* by resource, in order of name */
} Outcome;

typedef VECTOR(Outcome) Outcomes;

/* Write the rows, and what the reply's form needs. It puts the outcomes in order. */
extern void outcomes_give(Reply *reply, Outcomes outcomes, const RerunJobs *jobs);

#endif
