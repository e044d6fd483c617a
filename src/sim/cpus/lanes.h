/*
 * Backfilling must find the first job that is narrow and short enough without reading the queue.
 *
 * So jobs are filed in lanes by width: one for each width or, where there are many, for each range of
 * widths. A lane has its jobs in order of arrival, under a tree of their least predictions. That finds
 * the first short one at once, which is the answer if the gap treats all of the lane's widths alike.
 * At most two lanes are not so. A small one is then read through, and a large one is split into finer
 * lanes. A search thus takes about log(widths) * log(jobs) steps, whatever the jobs are like.
 */
#ifndef FAIRSHARE_SIM_CPUS_LANES_H
#define FAIRSHARE_SIM_CPUS_LANES_H

#include "sim/engine.h"
#include "sim/cpus/shortest.h"

/* All zeroes is a set without jobs. */
typedef struct Lanes
{
	VECTOR(struct Lane) by_width; /* a lane stays when it is empty */
	uint32 occupied;			  /* a bit for each that is not */
	int range_bits; /* the widths in one lane differ only in this many of their lowest bits */
} Lanes;

/* Add the last of the jobs, which are in order of arrival. All the others are in the lanes. */
extern void lanes_add(Lanes *lanes, dlist_head *tasks);
extern void lanes_remove(Lanes *lanes, const Task *task);
extern void lanes_note_prediction(Lanes *lanes, const Task *task);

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

/* False only if no job is at most this wide. */
extern bool lanes_may_have_width(const Lanes *lanes, int64 cpus);

extern void lanes_add_to_shortest(Lanes *lanes, ShortestByWidth *shortest);

/* The first job that fits the gap or, with `shortest_first`, the first of the shortest; or NULL. */
extern Task *lanes_find(Lanes *lanes, const Gap *gap, bool shortest_first);

#endif
