/*
 * What the jobs that really ran left free of each node. The input seldom says where they ran, so each is put on
 * the first nodes of its partition that have room.
 */
#ifndef FAIRSHARE_ANSWER_NODE_ROOM_H
#define FAIRSHARE_ANSWER_NODE_ROOM_H

#include "sim/nodes/cluster.h"

/* Cpus, memory, GPUs, and the first types of GPU. */
#define MOST_COUNTED 8

/* Sums of parts are not exact. */
#define SLACK 1e-6

/* In cpus, GPUs and GiB. */
typedef struct Amounts
{
	double of[MOST_COUNTED];
} Amounts;

static inline void
amounts_add(Amounts *sum, const Amounts *amounts, double factor)
{
	for (int i = 0; i < MOST_COUNTED; i++)
		sum->of[i] += factor * amounts->of[i];
}

static inline bool
amounts_fit(const Amounts *amounts, const Amounts *free)
{
	for (int i = 0; i < MOST_COUNTED; i++)
		if (amounts->of[i] > 0 && amounts->of[i] > free->of[i] + SLACK)
			return false;
	return true;
}

/* So much on each of so many nodes of a partition. */
typedef struct NodeNeed
{
	const uint64 *members;
	Amounts each;
	int nodes;
} NodeNeed;

/* The arrays are by node. */
typedef struct NodeRoom
{
	int count;
	Amounts *total; /* nothing for one that is down all the time */
	Amounts *free;
} NodeRoom;

static inline bool
node_room_has(const NodeRoom *room, int node, const NodeNeed *need)
{
	return amounts_fit(&need->each, &room->free[node]) && node_is_in(need->members, node);
}

/* Whether enough nodes have room now; and whether they would if all were idle. */
extern bool node_room_fits(const NodeRoom *room, const NodeNeed *need);
extern bool node_room_could_fit(const NodeRoom *room, const NodeNeed *need);

/* Returns the nodes that it is put on, or NULL if there are too few. */
extern int *node_room_take(NodeRoom *room, const NodeNeed *need);

#endif
