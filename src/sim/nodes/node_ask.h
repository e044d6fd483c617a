/* What a job asks of nodes, in the terms of their slots, and what it takes of one. */
#ifndef FAIRSHARE_SIM_NODES_NODE_ASK_H
#define FAIRSHARE_SIM_NODES_NODE_ASK_H

#include "sim/nodes/cluster.h"
#include "sim/nodes/details.h"

/* As a dimension: a GPU of any type, and a resource that no node has. */
#define ANY_GPU (-1)
#define NO_DIMENSION (-2)

/* An amount of a resource that is not among the core ones. */
typedef struct Extra
{
	int dimension;
	int64 amount;
} Extra;

/* Whose job it is, on a site where that matters; otherwise 0. */
typedef struct Tenant
{
	int32 owner;
	bool is_sole; /* it shares nodes only with its owner's jobs */
} Tenant;

/*
 * A job is a number of tasks. One that may spread puts on each node as many as there is room for. Any
 * other has one on each of its nodes.
 */
typedef struct NodeAsk
{
	const NodeSet *set;
	Reach least;	  /* of one node */
	int64 whole_gpus; /* of all types together; those of a type are among the extras */
	int64 cpu_max;	  /* it takes up to so many, if they are free */
	int64 tasks;
	int32 min_nodes;
	int32 max_nodes;
	int32 fraction; /* of one more GPU, in thousandths, and its dimension */
	int32 fraction_type;
	bool spreads;
	bool memory_per_task; /* and not once for each node */
	bool exclusive;		  /* it takes all of idle nodes, but for memory and scratch */
	Tenant tenant;
	bool heeds_reservations;
	bool is_attracted;					   /* to this one, which it does not name */
	const struct Reservation *reservation; /* that it runs in, or NULL */
	int extra_count;
	Extra *extras;
	int required_count;
	int *required; /* nodes, in order */
} NodeAsk;

/* What it keeps is allocated in `context`. */
extern NodeAsk ask_make(Cluster *cluster, const Resources *request, const CommonDetails *details,
						Conditions conditions, MemoryContext context);

/* Whether the nodes of its set could hold it if they were idle. */
extern bool ask_is_possible(const Cluster *cluster, const NodeAsk *ask);

/* Whether one task fits these amounts. With `opens_gpu`, its fraction needs a whole one. */
extern bool ask_fits_further(const NodeAsk *ask, const Shape *shape, const int64 *free,
							 bool opens_gpu);

static inline bool
ask_fits(const NodeAsk *ask, const Shape *shape, const int64 *free, bool opens_gpu)
{
	if (free[RESOURCE_CPU] < ask->least.core[RESOURCE_CPU] ||
		free[RESOURCE_MEMORY] < ask->least.core[RESOURCE_MEMORY] ||
		free[RESOURCE_SCRATCH] < ask->least.core[RESOURCE_SCRATCH] ||
		free[SLOT_SEATS] < (ask->exclusive ? ALL_SEATS : 1))
		return false;
	return (ask->least.core[RESOURCE_GPU] == 0 && ask->extra_count == 0) ||
		   ask_fits_further(ask, shape, free, opens_gpu);
}

/* Of amounts that it fits: how many tasks they hold, and how many cpus it could use there. */
extern int64 ask_tasks_held(const NodeAsk *ask, const int64 *free);
extern int64 ask_usable_cpus(const NodeAsk *ask, const int64 *free);

/*
 * Fill `taken` with what so many tasks take, whether it is free or not. Returns the slot of the GPU
 * that it opens, which is among them, or NO_SLOT.
 */
extern int ask_take(const NodeAsk *ask, const Shape *shape, const int64 *free, int64 tasks,
					bool opens_gpu, int64 *taken);

static inline bool
ask_accepts_device(const NodeAsk *ask, const Shape *shape, int slot)
{
	return ask->fraction_type == ANY_GPU || shape_slot(shape, ask->fraction_type) == slot;
}

#endif
