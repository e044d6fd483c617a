/* The commands that would give Slurm some tuned weights. They are only text: nothing runs them. */
#ifndef FAIRSHARE_ANSWER_SACCTMGR_H
#define FAIRSHARE_ANSWER_SACCTMGR_H

#include "answer/input/question.h"
#include "sim/nodes/tune.h"

static inline bool
weight_is_changed(const ShareTree *tree, const TunedShare *tuned, int share)
{
	return !tree->nodes[share].inherit && tuned[share].weight != tree->nodes[share].weight;
}

/* By share, for a shell and in the order to run them; NULL for one that needs none. If any is impossible, all are NULL. */
extern const char **sacctmgr_commands(Question *question, const ShareTree *tree,
									  const TunedShare *tuned);

#endif
