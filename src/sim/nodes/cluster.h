/*
 * What never changes of the nodes: what each has, its partitions, and whether it is up.
 *
 * A node's amounts are an array of slots: cpus, memory, scratch, whole GPUs without a type, seats,
 * and then each further resource that it has. A job takes one seat, and an exclusive one all.
 */
#ifndef FAIRSHARE_SIM_NODES_CLUSTER_H
#define FAIRSHARE_SIM_NODES_CLUSTER_H

#include "resource/pool.h"
#include "sim/nodes/node_bits.h"
#include "sim/nodes/settings.h"

#define SLOT_SEATS CORE_RESOURCES
#define FIRST_NAMED_SLOT (SLOT_SEATS + 1)
#define MAX_SLOTS 64
#define NO_SLOT (-1)

#define ALL_SEATS (INT64CONST(1) << 40)

/* What like nodes have. */
typedef struct Shape
{
	const Resources *total;
	int width;		  /* how many slots */
	int64 *amounts;	  /* by slot */
	int *dimensions;  /* by slot, of the further resources */
	uint64 gpu_slots; /* a bit each */
	uint64 traits;
} Shape;

typedef struct ClusterNode
{
	const char *name;
	const Shape *shape;
	double weight;
	bool down;
	uint64 traits;		   /* with those of its partitions */
	bool is_like_previous; /* whatever fits one of the two fits the other, and is as welcome */
} ClusterNode;

typedef struct ShapeCount
{
	const Shape *shape;
	int count;
} ShapeCount;

/* The nodes that a job may use, whatever runs on them. */
typedef struct NodeSet
{
	uint64 *members; /* a bit each */
	VECTOR(ShapeCount) shapes;
	uint64 traits; /* that all of them have */
} NodeSet;

typedef struct Partition
{
	PartitionSettings settings; /* without a name, it stands for the whole cluster */
	int number;
	uint64 *members;	   /* also those that are down */
	const NodeSet *usable; /* those that are up */
	Resources total;
} Partition;

typedef struct Cluster
{
	const Settings *settings;
	MemoryContext context;
	int count;
	ClusterNode *nodes; /* in the pool's order, or in Slurm's */
	int shape_count;
	Shape *shapes;
	NameTable names;	  /* of the nodes, in that order */
	NameTable dimensions; /* the names of further resources */
	int partition_count;
	Partition *partitions; /* the last is the whole cluster */
	NameTable partition_names;
	const Partition *default_partition;
	NameTable sets;			   /* by their Conditions; the payload is a NodeSet */
	struct Calendar *calendar; /* NULL if it has no advance reservations */
} Cluster;

#define NO_NODE (-1)

/* The settings gain the partitions that only the pool tells of. */
extern Cluster *cluster_new(const Pool *pool, Settings *settings);
extern int cluster_find_node(const Cluster *cluster, const char *name);

/* For NULL the default. NULL if there are partitions, but none of that name. */
extern const Partition *cluster_find_partition(const Cluster *cluster, const char *name);

static inline const Partition *
cluster_whole(const Cluster *cluster)
{
	return &cluster->partitions[cluster->partition_count - 1];
}

/* What rules nodes out for a job. */
typedef struct Conditions
{
	const Partition *partition;
	const Resources *request; /* its labels and version */
	Strings labels;
	Strings excluded;
	bool divides_gpus; /* GPUs that a node lists by id are given only whole */
	bool even_if_down;
	const uint64 *within; /* the members of a reservation, or NULL */
} Conditions;

/* Equal conditions give the same set. */
extern const NodeSet *cluster_set(Cluster *cluster, const Conditions *conditions);

static inline int
shape_slot(const Shape *shape, int dimension)
{
	for (int slot = FIRST_NAMED_SLOT; slot < shape->width; slot++)
		if (shape->dimensions[slot] == dimension)
			return slot;
	return NO_SLOT;
}

static inline const char *
slot_name(const Cluster *cluster, const Shape *shape, int slot)
{
	return slot < CORE_RESOURCES ? core_resource_names[slot]
								 : cluster->dimensions.entries.items[shape->dimensions[slot]]->name;
}

static inline bool
slot_is_gpu(const Shape *shape, int slot)
{
	return shape->gpu_slots >> slot & 1;
}

/* For sums over nodes, which may pass what an amount holds. */
static inline void
add_saturating(int64 *sum, int64 amount)
{
	*sum = (int64) Min((int128) *sum + amount, PG_INT64_MAX);
}

/* The part of one more GPU that the node has, beside the whole ones in a slot. */
extern int64 shape_gpu_part(const Cluster *cluster, const Shape *shape, int slot);

#endif
