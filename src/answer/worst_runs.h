/* The runs that left the most unused. */
#ifndef FAIRSHARE_ANSWER_WORST_RUNS_H
#define FAIRSHARE_ANSWER_WORST_RUNS_H

#include "answer/study.h"
#include "page/efficiency_page.h"

/*
 * As many of each resource as the option `worst` says, the worst first, from a study's period and the shares that
 * it shows. Several studies take one pass, and differ only in those shares. `worst` has USE_KINDS lists for each.
 */
extern void find_worst_runs(const Study *studies, int count, JobGroup group, RunUses *worst);

#endif
