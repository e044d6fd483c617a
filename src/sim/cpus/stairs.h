/*
 * What a search needs to know of some waiting jobs: for each width, the least prediction among those
 * at most that wide. The least width and the least prediction would not do: they are seldom of one job.
 */
#ifndef FAIRSHARE_SIM_CPUS_STAIRS_H
#define FAIRSHARE_SIM_CPUS_STAIRS_H

#include "common/compat.h"

#define MAX_STEPS 64

/* Some jobs are at least this wide and this long. */
typedef struct Least
{
	int32 cpus;
	int32 prediction;
} Least;

/* Ever wider and shorter. Once there is no more room, the last step stands for all wider jobs too. */
typedef struct Stairs
{
	int room;
	int count;
	Least steps[MAX_STEPS];
} Stairs;

static inline void
stairs_init(Stairs *stairs, int room)
{
	stairs->room = room;
	stairs->count = 0;
}

static inline bool
stairs_reach(const Stairs *stairs, int64 prediction)
{
	return stairs->count > 0 && stairs->steps[stairs->count - 1].prediction <= prediction;
}

/* Add jobs in order of width. */
static inline void
stairs_add(Stairs *stairs, Least next)
{
	if (stairs_reach(stairs, next.prediction))
		return;
	if (stairs->count > 0 &&
		(stairs->count == stairs->room || stairs->steps[stairs->count - 1].cpus == next.cpus))
		stairs->steps[stairs->count - 1].prediction = next.prediction;
	else
		stairs->steps[stairs->count++] = next;
}

#endif
