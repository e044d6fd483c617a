/*
 * Backfilling must find the next job that is narrow and short enough without reading the queue. So
 * jobs are filed in a lane per width, where a tree of least predictions finds the first short one.
 * The lanes form a treap by width, and a search skips each subtree that has nothing narrow enough,
 * short enough, or better than what it has found.
 */
#ifndef FAIRSHARE_SIM_CPUS_LANES_H
#define FAIRSHARE_SIM_CPUS_LANES_H

#include "sim/engine.h"
#include "sim/cpus/shortest.h"

/* A set of lanes is its root, or NULL. No lane in it is empty. */
typedef struct Lane Lane;

/* What the sets of one queue share. */
typedef struct Filing
{
	const SimJob *jobs;	 /* the workload's */
	bool shortest_first; /* the best job is not the first, but the first of the shortest */
	VECTOR(Lane *) spare;
} Filing;

/* Jobs are added in order of submission. The first two return the new root. */
extern Lane *lanes_add(Filing *filing, Lane *root, Task *task);
extern Lane *lanes_remove(Filing *filing, Lane *root, const Task *task);
extern void lanes_note_prediction(const Filing *filing, Lane *root, const Task *task);

/* What may be backfilled: at most `free` wide, and at most `window` long or else `extra` wide. */
typedef struct Gap
{
	int64 free;
	int64 window;
	int64 extra;
} Gap;

static inline bool
gap_may_take(const Gap *gap, Least least)
{
	return least.cpus <= gap->free && (least.cpus <= gap->extra || least.prediction <= gap->window);
}

extern void lanes_add_to_shortest(const Lane *root, ShortestByWidth *shortest);

/* The best job that fits the gap, or NULL. */
extern Task *lanes_find(const Filing *filing, const Lane *root, const Gap *gap);

#endif
