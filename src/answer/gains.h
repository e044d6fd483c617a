/*
 * The range of a gain, where the baseline is too far from the real waits. It lies between two explanations of
 * the gap: a delay that no change cures, and a machine of another size.
 * As a delay, the gain is the time that the replay saves, over the observed mean. As a size, it is the gain on
 * the machine whose baseline gives the observed mean, with each partition sized by itself.
 */
#ifndef FAIRSHARE_ANSWER_GAINS_H
#define FAIRSHARE_ANSWER_GAINS_H

#include "page/replays.h"

/* The machine of some replays, which can be made smaller or larger. */
typedef struct Resizable
{
	int partitions;
	bool is_one; /* all partitions have the same nodes, and so the same size */

	/* Run that replay again, with each partition at so many times its size. Returns their mean waits. */
	const double *(*replay)(void *state, const Replayed *replayed, const double *sizes);
	void *state;
} Resizable;

/* Give the replays their gains, and mark the best. */
extern void gains_find(Replays replays, const Resizable *machine);

#endif
