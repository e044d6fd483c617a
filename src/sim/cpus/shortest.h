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
	int room;
	int count;
	Least steps[MAX_STEPS];
} ShortestByWidth;

static inline void
shortest_init(ShortestByWidth *shortest, int room)
{
	shortest->room = room;
	shortest->count = 0;
}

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
	if (shortest->count > 0 && (shortest->count == shortest->room ||
								shortest->steps[shortest->count - 1].cpus == next.cpus))
		shortest->steps[shortest->count - 1].prediction = next.prediction;
	else
		shortest->steps[shortest->count++] = next;
}

#endif
