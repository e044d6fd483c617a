/*
 * What a search needs to know of some waiting jobs: for each width, the least prediction among those
 * at most that wide. The least width and the least prediction would not do: they are seldom of one job.
 */
#ifndef FAIRSHARE_SIM_CPUS_SHORTEST_H
#define FAIRSHARE_SIM_CPUS_SHORTEST_H

#include "common/compat.h"

#define MAX_STEPS 64

/* Some jobs are at least this wide and this long. */
typedef struct Least
{
	int32 cpus;
	int32 prediction;
} Least;

/* Ever wider and shorter. Once there is no more room, the last step stands for all wider jobs too. */
typedef struct ShortestByWidth
{
	int count;
	Least steps[MAX_STEPS];
} ShortestByWidth;

/* Whether some step is at most this long already. */
static inline bool
shortest_reach(const ShortestByWidth *shortest, int64 prediction)
{
	return shortest->count > 0 && shortest->steps[shortest->count - 1].prediction <= prediction;
}

/* Add jobs in order of width. */
static inline void
shortest_add(ShortestByWidth *shortest, Least next)
{
	if (shortest_reach(shortest, next.prediction))
		return;

	int last = shortest->count - 1;

	if (last >= 0 && (shortest->count == MAX_STEPS || shortest->steps[last].cpus == next.cpus))
		shortest->steps[last].prediction = next.prediction;
	else
		shortest->steps[shortest->count++] = next;
}

#endif
