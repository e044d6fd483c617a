/*
 * What the shares submitted for a period, and how much work a replay of it will do, told without a
 * replay. Amounts are of the resource that is tuned for, times seconds.
 *
 * A share gets at most what it submitted, and at least what the others leave. Both are percents of
 * the work that gets done, so only a low estimate of that can rule a target out.
 */
#ifndef FAIRSHARE_SIM_NODES_SUBMITTED_H
#define FAIRSHARE_SIM_NODES_SUBMITTED_H

#include "sim/nodes/rerun.h"

typedef struct Submitted
{
	double *most; /* that each share could get, without those below it; NO_SHARE has a place too */
	double likely_total; /* of what is delivered */
	double least_total;	 /* that any weights deliver; 0 if that cannot be told */
	Unstarted unstarted; /* the jobs that no node can run, which count as no work */
} Submitted;

/* With `has_starts`, the jobs' starts are those that really were. */
extern Submitted submitted_work(Site *site, Window period, bool has_starts);

#endif
