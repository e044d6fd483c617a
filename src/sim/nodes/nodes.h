/*
 * The machine of nodes: what is free on each now, and how that changes as jobs end and bookings begin.
 * A job gives back exactly its grants.
 *
 * A fraction of a GPU lives on a device, which holds one whole GPU until the last of its jobs ends. A
 * fraction that is only booked holds a whole one.
 */
#ifndef FAIRSHARE_SIM_NODES_NODES_H
#define FAIRSHARE_SIM_NODES_NODES_H

#include "sim/nodes/ask.h"

/* What a job has on one node. A job's grants form a list, in the order of their nodes. */
typedef struct Grant
{
	struct Grant *next;
	struct Device *device; /* of its fraction: while it runs, or the one that it is about to join */
	Tenant tenant;
	const struct Reservation *reservation; /* that it is in, or NULL */
	int32 node;
	int16 fraction;
	int16 fraction_slot;
	int64 amounts[FLEXIBLE_ARRAY_MEMBER];
} Grant;

typedef struct Device
{
	int slot;
	int64 free;
	int64 end;
	Grant *hold;		/* NULL for the part of a GPU that is all that a node has of it */
	VECTOR(int64) ends; /* of its jobs */
} Device;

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
	VECTOR(Change) changes; /* in order of time */
	VECTOR(Device *) devices;
	const struct NodeCalendar *calendar; /* NULL if the site has none */
} NodeState;

typedef struct Nodes
{
	const Cluster *cluster;
	int64 now;
	NodeState *states;
	NodeIndex *index;
	int64 latest; /* no change lies after it */
	Reach freed;  /* the most that any node has had on a release, since its reader cleared it */
} Nodes;

extern Nodes *nodes_new(const Cluster *cluster);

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

/* What so many tasks would get of these amounts. `device` may be NULL. */
extern Grant *grant_new(const Nodes *nodes, int node, const Ask *ask, const int64 *free,
						int64 tasks, Device *device);
extern void grants_free(Grant *grants);

/* Add a grant to a sum, with its fraction and its GPUs' types. */
extern void grant_add_to(Resources *sum, const Cluster *cluster, const Grant *grant);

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
