/* The targets of a search for weights, and which of them the demand rules out. Amounts are percents. */
#ifndef FAIRSHARE_SIM_NODES_TARGETS_H
#define FAIRSHARE_SIM_NODES_TARGETS_H

#include "sim/nodes/tune.h"

/* A target is missed beyond so many points. */
#define TOLERANCE 1.0

/* The arrays are by share, and have a place for NO_SHARE, which is the whole. */
typedef struct Targets
{
	const ShareTree *tree;
	TunedShare *shares; /* this one has none */
	double *fixed;		/* the sum of the topmost targets below each */
	bool *is_tuned;		/* it has a target, or one below it has */
} Targets;

/* An error if they contradict each other. */
extern Targets targets_read(const ShareTree *tree, const ShareUsage *given);

static inline double
target_of(const Targets *targets, int share)
{
	return share == NO_SHARE ? 100 : targets->shares[share].target;
}

/* Whether just about all that was submitted gets done. */
static inline bool
all_is_done(const double *submitted)
{
	return submitted[NO_SHARE] < 100 + TOLERANCE;
}

/*
 * Give the shares their bounds by what each `submitted`, with all below it, and a cause to each target that is
 * beyond them. The percents may prove `leeway` times as large. Returns whether any is.
 */
extern bool targets_set_against(const Targets *targets, const double *submitted, double leeway,
								double tolerance);

#endif
