/* What is left of the usage of past jobs that a set does not keep. They are counted in batches, as a set would count them. */
#ifndef FAIRSHARE_ANSWER_OLDER_USAGE_H
#define FAIRSHARE_ANSWER_OLDER_USAGE_H

#include "answer/scheduling.h"

typedef struct OlderUsage OlderUsage;

/* NULL unless the priorities go by the usage of the jobs. */
extern OlderUsage *older_usage_new(const Scheduling *scheduling);
extern void older_usage_add(OlderUsage *older, GivenJob job);

/* By share of the tree, at the question's present. */
extern const double *older_usage_finish(OlderUsage *older);

#endif
