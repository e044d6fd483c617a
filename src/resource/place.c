/*
 * Placing a queue.
 *
 * The nodes are kept in a treap, in the order in which the strategy prefers them. Each subtree
 * knows the most that any of its nodes has of each core resource, and which names and labels its
 * nodes may have, so the search for the first node that fits skips most that do not.
 */
#include "resource/pool.h"

#include "common/name_table.h"
#include "resource/devices.h"

#define NO_NODE (-1)

typedef struct Reach
{
	int64 core[CORE_RESOURCES]; /* of GPUs, what one request can get */
	uint64 traits;				/* a hashed bit for each further resource, version and label */
} Reach;

typedef struct PlaceNode
{
	const void *stored; /* what is left of it */
	int64 left[CORE_RESOURCES];
	PartDevices devices;
	Reach own;
	Reach subtree;
	int children[2];
} PlaceNode;

struct Placer
{
	const Pool *pool;
	PlaceStrategy strategy;
	PlaceNode *nodes;
	int root;
	int *chosen;
	int chosen_count;
	NameTable hopeless; /* requests that found no room, and so never will */
	MemoryContext context;
	MemoryContext scratch;
};

static uint64
trait(const char *name)
{
	return UINT64CONST(1) << name_hash(name, strlen(name)) % 64;
}

/* Of a request's conditions, only plain labels count. */
static Reach
reach_of(const Resources *value)
{
	Reach reach = {.traits = value->version ? trait(value->version) : 0};

	memcpy(reach.core, value->core, sizeof(reach.core));
	reach.core[RESOURCE_GPU] = devices_usable(value);
	for (int i = 0; i < value->named.count; i++)
		if (value->named.items[i].amount > 0)
			reach.traits |= trait(value->named.items[i].name);
	for (int i = 0; i < value->labels.count; i++)
		if (value->labels.items[i][0] != '!' && !strchr(value->labels.items[i], '|'))
			reach.traits |= trait(value->labels.items[i]);
	return reach;
}

static void
note_what_is_left(PlaceNode *node, const Resources *left)
{
	memcpy(node->left, left->core, sizeof(node->left));
	node->own = reach_of(left);
	node->own.core[RESOURCE_GPU] = devices_usable_among(&node->devices, left);
}

static inline bool
covers(const Reach *reach, const Reach *wanted)
{
	bool enough = (wanted->traits & ~reach->traits) == 0;

	for (int core = 0; core < CORE_RESOURCES; core++)
		enough &= reach->core[core] >= wanted->core[core];
	return enough;
}

static bool
is_preferred(const Placer *placer, int a, int b)
{
	static const CoreResource order[] = {RESOURCE_CPU, RESOURCE_MEMORY, RESOURCE_GPU,
										 RESOURCE_SCRATCH};

	for (size_t i = 0; placer->strategy != PLACE_FIRST && i < lengthof(order); i++)
	{
		int64 left = placer->nodes[a].left[order[i]], right = placer->nodes[b].left[order[i]];

		if (left != right)
			return (left < right) == (placer->strategy == PLACE_BEST);
	}
	return a < b;
}

static bool
is_above(int a, int b)
{
	return name_mix(name_mix(a + 1)) > name_mix(name_mix(b + 1));
}

static int
refresh(Placer *placer, int index)
{
	PlaceNode *node = &placer->nodes[index];

	node->subtree = node->own;
	for (int side = 0; side < 2; side++)
		if (node->children[side] != NO_NODE)
		{
			const Reach *below = &placer->nodes[node->children[side]].subtree;

			node->subtree.traits |= below->traits;
			for (int core = 0; core < CORE_RESOURCES; core++)
				node->subtree.core[core] = Max(node->subtree.core[core], below->core[core]);
		}
	return index;
}

/* These three return the subtree's new root. They recurse about log(nodes) deep. */
static int
insert_node(Placer *placer, int root, int node)
{
	check_stack_depth();
	if (root == NO_NODE)
	{
		placer->nodes[node].children[0] = placer->nodes[node].children[1] = NO_NODE;
		return refresh(placer, node);
	}

	int side = !is_preferred(placer, node, root);
	int *children = placer->nodes[root].children;
	int child = children[side] = insert_node(placer, children[side], node);

	if (!is_above(child, root))
		return refresh(placer, root);
	children[side] = placer->nodes[child].children[!side];
	placer->nodes[child].children[!side] = refresh(placer, root);
	return refresh(placer, child);
}

static int
join(Placer *placer, int left, int right)
{
	if (left == NO_NODE || right == NO_NODE)
		return left == NO_NODE ? right : left;
	if (is_above(left, right))
	{
		placer->nodes[left].children[1] = join(placer, placer->nodes[left].children[1], right);
		return refresh(placer, left);
	}
	placer->nodes[right].children[0] = join(placer, left, placer->nodes[right].children[0]);
	return refresh(placer, right);
}

static int
remove_node(Placer *placer, int root, int node)
{
	int *children = placer->nodes[root].children;

	if (root == node)
		return join(placer, children[0], children[1]);

	int side = !is_preferred(placer, node, root);

	children[side] = remove_node(placer, children[side], node);
	return refresh(placer, root);
}

Placer *
placer_new(const Pool *pool, PlaceStrategy strategy)
{
	Placer *placer = palloc(sizeof(Placer));

	*placer = (Placer){
		.pool = pool,
		.strategy = strategy,
		.nodes = new_array(PlaceNode, pool->node_count),
		.root = NO_NODE,
		.chosen = new_array(int, pool->node_count),
		.context = CurrentMemoryContext,
		.scratch = scratch_context(),
	};
	name_table_init(&placer->hopeless, 0);
	for (int i = 0; i < pool->node_count; i++)
	{
		const PoolShape *shape = &pool->shapes[pool->nodes[i].shape];

		CHECK_FOR_INTERRUPTS();
		placer->nodes[i].stored = shape->stored;
		devices_add(&placer->nodes[i].devices, &shape->available, &shape->available);
		note_what_is_left(&placer->nodes[i], &shape->available);
		placer->root = insert_node(placer, placer->root, i);
	}
	return placer;
}

/* Add the subtree's fitting nodes to the chosen ones, in order, until there are enough. */
static void
choose_nodes(Placer *placer, int root, const Demand *demand, const Reach *wanted)
{
	while (root != NO_NODE && covers(&placer->nodes[root].subtree, wanted))
	{
		PlaceNode *node = &placer->nodes[root];
		Resources available;

		CHECK_FOR_INTERRUPTS();
		choose_nodes(placer, node->children[0], demand, wanted);
		if (placer->chosen_count < demand->nodes && covers(&node->own, wanted))
		{
			resources_unpack(node->stored, &available);
			available = devices_offer(&node->devices, &available, &demand->part, false);
			if (demand_fits(demand, &available))
				placer->chosen[placer->chosen_count++] = root;
		}
		root = placer->chosen_count < demand->nodes ? node->children[1] : NO_NODE;
	}
}

static void
grant_on(Placer *placer, int index, const Demand *demand, PlacementWriter write, void *state)
{
	PlaceNode *node = &placer->nodes[index];
	const PoolNode *original = &placer->pool->nodes[index];
	Resources available;

	resources_unpack(node->stored, &available);

	Resources offer = devices_offer(&node->devices, &available, &demand->part, true);
	Resources granted = demand_grant(demand, &offer);
	Resources declined = resources_subtract(&offer, &granted);
	Resources left = resources_subtract(&available, &granted);
	const void *stored = resources_pack(&left, &resources_type);

	write(original->name, resources_pack(&granted, &resources_type), state);
	placer->root = remove_node(placer, placer->root, index);

	MemoryContext caller = MemoryContextSwitchTo(placer->context);

	devices_add(&node->devices, &declined, &placer->pool->shapes[original->shape].available);
	MemoryContextSwitchTo(caller);
	note_what_is_left(node, &left);
	placer->root = insert_node(placer, placer->root, index);

	if (node->stored != placer->pool->shapes[original->shape].stored)
		pfree(unconstify(void *, node->stored));
	node->stored =
		memcpy(MemoryContextAlloc(placer->context, VARSIZE(stored)), stored, VARSIZE(stored));
}

bool
placer_place(Placer *placer, const void *stored, PlacementWriter write, void *state)
{
	Span bytes = {stored, (int) VARSIZE(stored)};
	Resources request;
	Demand demand;

	if (name_table_find(&placer->hopeless, bytes))
		return false;

	MemoryContext caller = MemoryContextSwitchTo(placer->scratch);

	resources_unpack(stored, &request);
	demand_init(&demand, &request);

	Reach wanted = reach_of(&demand.part);

	placer->chosen_count = 0;
	choose_nodes(placer, placer->root, &demand, &wanted);

	bool placed = placer->chosen_count == demand.nodes;

	for (int i = 0; placed && i < placer->chosen_count; i++)
		grant_on(placer, placer->chosen[i], &demand, write, state);
	if (!placed)
		name_table_insert(&placer->hopeless, bytes);

	MemoryContextSwitchTo(caller);
	MemoryContextReset(placer->scratch);
	return placed;
}
