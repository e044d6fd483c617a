/*
 * The machine of nodes: what is free on each now, and how that changes as jobs end and bookings begin.
 * A job gives back exactly its grants.
 *
 * Like nodes in a row that hold the same grants are one block, whose first node has the state of all. So a wide
 * job costs no more than a narrow one. A grant's ends cut blocks, which join again when it is gone.
 *
 * A fraction of a GPU lives on a device, which holds one whole GPU until the last of its jobs ends. A
 * fraction that is only booked holds a whole one.
 */
#ifndef FAIRSHARE_SIM_NODES_NODES_H
#define FAIRSHARE_SIM_NODES_NODES_H

#include "sim/nodes/ask.h"

/* What a job has on each of some like nodes in a row. A job's grants form a list, in the order of their nodes. */
typedef struct Grant
{
	struct Grant *next;
	struct Device *device; /* of its fraction: while it runs, or the one that it is about to join */
	Tenant tenant;
	const struct Reservation *reservation; /* that it is in, or NULL */
	int32 first;						   /* of its nodes */
	int32 nodes;						   /* 1 if it has a fraction */
	int16 fraction;						   /* of one more GPU, in thousandths */
	int16 fraction_slot;
	int64 amounts[FLEXIBLE_ARRAY_MEMBER]; /* by slot, on each node */
} Grant;

#define for_each_granted(number, grant, grants)                                                    \
	for (const Grant *(grant) = (grants); (grant); (grant) = (grant)->next)                        \
		for (int(number) = (grant)->first; (number) < (grant)->first + (grant)->nodes; (number)++)

/* Jobs that overfill a node absurdly may wrap around, and come back when they end. */
static inline void
grant_apply(int64 *free, int width, const Grant *grant, bool is_end)
{
	for (int slot = 0; slot < width; slot++)
		free[slot] = (int64) (is_end ? (uint64) free[slot] + grant->amounts[slot]
									 : (uint64) free[slot] - grant->amounts[slot]);
}

/* A GPU that jobs share. */
typedef struct Device
{
	int slot;
	int64 free;			/* in thousandths */
	int64 end;			/* of its last job */
	Grant *hold;		/* NULL for the part of a GPU that is all that a node has of it */
	VECTOR(int64) ends; /* of its jobs */
} Device;

/* A booking begins, or a booking or a running job ends. */
typedef struct Change
{
	int64 time;
	const Grant *grant;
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

/* That of the next block in which the grant has nodes; NULL after the last. */
static inline NodeState *
nodes_next_state(const Nodes *nodes, const NodeState *state, const Grant *grant)
{
	return state->end < grant->first + grant->nodes ? &nodes->states[state->end] : NULL;
}

#define for_each_block(state, all, grant)                                                          \
	for (NodeState * (state) = nodes_state(all, (grant)->first); (state);                          \
		 (state) = nodes_next_state(all, state, grant))

/* The questions of one node are in node_timetable.c, and those of grants alone in grants.c. */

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
extern int64 node_earliest(const NodeState *node, const Ask *ask, int64 from, int64 duration,
						   int64 until);

/* Whether these grants of that ask are free from `start` for so long. */
extern bool grants_fit(const Nodes *nodes, const Ask *ask, const Grant *grants, int64 start,
					   int64 duration);

/* The first time after that one at which it may have more room for the ask, or NEVER. */
extern int64 node_next_opening(const NodeState *node, const Ask *ask, int64 time);

/* The fullest device that has room for its fraction until `end`, or NULL. */
extern Device *node_find_device(const NodeState *node, const Ask *ask, int64 end);

/* What so many tasks would get of these amounts, on one node. `device` may be NULL. */
extern Grant *grant_new(const Nodes *nodes, int node, const Ask *ask, const int64 *free,
						int64 tasks, Device *device);
extern Grant *grant_of_nothing(const Cluster *cluster, int node);
extern void grants_free(Grant *grants);

/* Put it before the others, and return the list. It is freed if the first of those can take it in. */
extern Grant *grants_prepend(const Cluster *cluster, Grant *grant, Grant *others);
extern int grants_node_count(const Grant *grants);

/* Add what a grant has on so many nodes to a sum, with its fraction and its GPUs' types. */
extern void grant_add_to(Resources *sum, const Cluster *cluster, const Grant *grant, int nodes);

/* Set them aside for a later time, and free them again. */
extern void nodes_book(Nodes *nodes, const Grant *grants, int64 start, int64 end);
extern void nodes_unbook(Nodes *nodes, const Grant *grants, int64 start, int64 end);

/* A job runs on its grants from now; and no longer. Both take the end that was predicted. */
extern void nodes_occupy(Nodes *nodes, Grant *grants, int64 end);
extern void nodes_vacate(Nodes *nodes, Grant *grants, int64 end);

/* A running job is to end at another time. */
extern void nodes_move_end(Nodes *nodes, const Grant *grants, int64 from, int64 to);

/* Take a running job off its nodes on paper, or put it back. Its fraction frees no whole GPU. */
extern void nodes_lend(Nodes *nodes, const Grant *grants, int64 end, bool is_lent);

#endif
