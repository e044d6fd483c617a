/*
 * The machine of nodes: what is free on each now, and how that changes as jobs end and bookings begin.
 * A job gives back exactly its allotments.
 *
 * Like nodes in a row that hold the same allotments are one block, whose first node has the state of all. So a wide
 * job costs no more than a narrow one. An allotment's ends cut blocks, which join again when it is gone.
 *
 * A fraction of a GPU lives on a device, which holds one whole GPU until the last of its jobs ends. A
 * fraction that is only booked holds a whole one.
 */
#ifndef FAIRSHARE_SIM_NODES_NODES_H
#define FAIRSHARE_SIM_NODES_NODES_H

#include "sim/nodes/node_ask.h"

/* What a job has on each of some like nodes in a row. A job's allotments form a list, in the order of their nodes. */
typedef struct Allotment
{
	struct Allotment *next;
	struct Device *device; /* of its fraction: while it runs, or the one that it is about to join */
	Tenant tenant;
	const struct Reservation *reservation; /* that it is in, or NULL */
	int32 first;						   /* of its nodes */
	int32 nodes;						   /* 1 if it has a fraction */
	int16 fraction;						   /* of one more GPU, in thousandths */
	int16 fraction_slot;
	int64 amounts[FLEXIBLE_ARRAY_MEMBER]; /* by slot, on each node */
} Allotment;

#define for_each_allotted(number, allotment, allotments)                                           \
	for (const Allotment *(allotment) = (allotments); (allotment);                                 \
		 (allotment) = (allotment)->next)                                                          \
		for (int(number) = (allotment)->first; (number) < (allotment)->first + (allotment)->nodes; \
			 (number)++)

/* Jobs that overfill a node absurdly may wrap around, and come back when they end. */
static inline void
allotment_apply(int64 *free, int width, const Allotment *allotment, bool is_end)
{
	for (int slot = 0; slot < width; slot++)
		free[slot] = (int64) (is_end ? (uint64) free[slot] + allotment->amounts[slot]
									 : (uint64) free[slot] - allotment->amounts[slot]);
}

/* A GPU that jobs share. */
typedef struct Device
{
	int slot;
	int64 free;			/* in thousandths */
	int64 end;			/* of its last job */
	Allotment *hold;	/* NULL for the part of a GPU that is all that a node has of it */
	VECTOR(int64) ends; /* of its jobs */
} Device;

/* A booking begins, or a booking or a running job ends. */
typedef struct Change
{
	int64 time;
	const Allotment *allotment;
	bool is_end;
} Change;

typedef struct NodeState
{
	const Shape *shape;
	int64 *free; /* bookings are not taken off */
	int bookings;
	int end;				/* of its block; 0 unless it is the first of one */
	int128 free_cpus;		/* of its block, as last added to those of all */
	VECTOR(Change) changes; /* in order of time */
	VECTOR(Device *) devices;
	const struct NodeCalendar *calendar; /* NULL if the site has none */
} NodeState;

typedef struct Nodes
{
	const Cluster *cluster;
	int64 now;
	NodeState *states;
	uint64 *firsts;	  /* of the blocks, a bit each */
	NodeIndex *index; /* of those */
	int128 free_cpus; /* on all nodes together */
	int64 latest;	  /* no change lies after it */
	Reach freed;	  /* the most that any node has had on a release, since its reader cleared it */
} Nodes;

extern Nodes *nodes_new(const Cluster *cluster);

/* That of the block which the node is in. */
static inline NodeState *
nodes_state(const Nodes *nodes, int number)
{
	if (nodes->states[number].end > 0)
		return &nodes->states[number];

	int word = number / 64;
	uint64 before = nodes->firsts[word] & (PG_UINT64_MAX >> (63 - number % 64));

	while (before == 0)
		before = nodes->firsts[--word];
	return &nodes->states[word * 64 + pg_leftmost_one_pos64(before)];
}

/* That of the next block in which the allotment has nodes; NULL after the last. */
static inline NodeState *
nodes_next_state(const Nodes *nodes, const NodeState *state, const Allotment *allotment)
{
	return state->end < allotment->first + allotment->nodes ? &nodes->states[state->end] : NULL;
}

#define for_each_block(state, all, allotment)                                                      \
	for (NodeState * (state) = nodes_state(all, (allotment)->first); (state);                      \
		 (state) = nodes_next_state(all, state, allotment))

/* The questions of one node are in node_timetable.c, and those of allotments alone in allotments.c. */

/* The least that is free from `start` to `end`. It may be put in `buffer`, which has MAX_SLOTS. */
extern const int64 *node_least_free(const NodeState *node, int64 start, int64 end, int64 *buffer);

/* Whether, at some time from `start` to `end`, another owner's job there and this one may not share it. */
extern bool node_has_rival(const NodeState *node, Tenant tenant, int64 start, int64 end);

static inline bool
node_admits(const NodeState *node, Tenant tenant, int64 start, int64 end)
{
	return tenant.owner == 0 || !node_has_rival(node, tenant, start, end);
}

/* The first time from `from` on at which a task fits for that long; NEVER if none before `until`. */
extern int64 node_earliest(const NodeState *node, const NodeAsk *ask, int64 from, int64 duration,
						   int64 until);

/* Whether these allotments of that ask are free from `start` for so long. */
extern bool allotments_fit(const Nodes *nodes, const NodeAsk *ask, const Allotment *allotments,
						   int64 start, int64 duration);

/* The first time after that one at which it may have more room for the ask, or NEVER. */
extern int64 node_next_opening(const NodeState *node, const NodeAsk *ask, int64 time);

/* The fullest device that has room for its fraction until `end`, or NULL. */
extern Device *node_find_device(const NodeState *node, const NodeAsk *ask, int64 end);

/* What so many tasks would get of these amounts, on one node. `device` may be NULL. */
extern Allotment *allotment_new(const Nodes *nodes, int node, const NodeAsk *ask, const int64 *free,
								int64 tasks, Device *device);
extern Allotment *allotment_of_nothing(const Cluster *cluster, int node);
extern void allotments_free(Allotment *allotments);

/* Put it before the others, and return the list. It is freed if the first of those can take it in. */
extern Allotment *allotments_prepend(const Cluster *cluster, Allotment *allotment,
									 Allotment *others);
extern int allotments_node_count(const Allotment *allotments);

/* Add what an allotment has on so many nodes to a sum, with its fraction and its GPUs' types. */
extern void allotment_add_to(Resources *sum, const Cluster *cluster, const Allotment *allotment,
							 int nodes);

/* Set them aside for a later time, and free them again. */
extern void nodes_book(Nodes *nodes, const Allotment *allotments, int64 start, int64 end);
extern void nodes_unbook(Nodes *nodes, const Allotment *allotments, int64 start, int64 end);

/* A job runs on its allotments from now; and no longer. Both take the end that was predicted. */
extern void nodes_occupy(Nodes *nodes, Allotment *allotments, int64 end);
extern void nodes_vacate(Nodes *nodes, Allotment *allotments, int64 end);

/* A running job is to end at another time. */
extern void nodes_move_end(Nodes *nodes, const Allotment *allotments, int64 from, int64 to);

/* Take a running job off its nodes on paper, or put it back. Its fraction frees no whole GPU. */
extern void nodes_lend(Nodes *nodes, const Allotment *allotments, int64 end, bool is_lent);

#endif
