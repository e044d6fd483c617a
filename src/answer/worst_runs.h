/* The runs that left the most unused. */
#ifndef FAIRSHARE_ANSWER_WORST_RUNS_H
#define FAIRSHARE_ANSWER_WORST_RUNS_H

#include "answer/study.h"
#include "page/efficiency_page.h"

/* At most so many of each resource, the worst first, from the study's period and the shares that it shows. */
extern void find_worst_runs(const Study *study, JobGroup group, int most, RunUses worst[USE_KINDS]);

#endif
