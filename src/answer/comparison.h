/* Replays of the finished jobs side by side, set against the real waits and judged. */
#ifndef FAIRSHARE_ANSWER_COMPARISON_H
#define FAIRSHARE_ANSWER_COMPARISON_H

#include "answer/finished.h"
#include "page/replays.h"

typedef struct Comparison
{
	Replays replays;
	Period submitted; /* the first and the last */
} Comparison;

/*
 * Each scenario under each policy (compare_nodes.c). If the options name none, that is the site's own, and after
 * it the `others`. With any of those, only policies are compared.
 */
extern Comparison compare_on_nodes(Question *question, Strings others);

/* Each policy on a count of processors (compare_cpus.c). `own` is the site's, or NULL. */
extern Comparison compare_on_cpus(FinishedJobs *finished, int64 cpus, Strings policies,
								  const char *own);

#endif
