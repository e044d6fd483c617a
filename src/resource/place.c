/* Placing a queue. Nothing is ever given back. */
#include "resource/pool.h"

#include "common/name_table.h"
#include "resource/devices.h"
#include "resource/label_bits.h"

typedef struct PlaceNode
{
	const void *stored; /* what is left of it */
	PartDevices devices;
} PlaceNode;

struct Placer
{
	const Pool *pool;
	PlaceNode *nodes;
	NodeIndex *index;
	const LabelBits *labels;
	const Demand *demand; /* in hand, and the nodes found for it */
	int *chosen;
	int chosen_count;
	NameTable hopeless; /* requests that found no room, and so never will */
	MemoryContext context;
	MemoryContext scratch;
};

static void
note_what_is_left(Placer *placer, int node, const Resources *left)
{
	Reach reach = reach_of(left);

	reach.core[RESOURCE_GPU] = devices_usable_among(&placer->nodes[node].devices, left);
	reach.lacks = label_bits_lacked(placer->labels, placer->pool->nodes[node].shape);
	node_index_put(placer->index, node, left->core, &reach);
}

Placer *
placer_new(const Pool *pool, PlaceStrategy strategy)
{
	Placer *placer = palloc(sizeof(Placer));

	*placer = (Placer){
		.pool = pool,
		.nodes = new_array(PlaceNode, pool->node_count),
		.index = node_index_new(pool->node_count, strategy),
		.labels = label_bits_new(pool),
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
		note_what_is_left(placer, i, &shape->available);
	}
	return placer;
}

static bool
choose_if_it_fits(int index, void *state)
{
	Placer *placer = state;
	PlaceNode *node = &placer->nodes[index];
	Resources available;

	resources_unpack(node->stored, &available);
	available = devices_offer(&node->devices, &available, &placer->demand->part, false);
	if (demand_fits(placer->demand, &available))
		placer->chosen[placer->chosen_count++] = index;
	return placer->chosen_count == placer->demand->nodes;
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

	MemoryContext caller = MemoryContextSwitchTo(placer->context);

	devices_add(&node->devices, &declined, &placer->pool->shapes[original->shape].available);
	MemoryContextSwitchTo(caller);
	note_what_is_left(placer, index, &left);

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
	Eithers conditions = label_bits_conditions(placer->labels, &request);

	placer->demand = &demand;
	placer->chosen_count = 0;

	bool placed =
		node_index_search_among(placer->index, &wanted, &conditions, choose_if_it_fits, placer);

	for (int i = 0; placed && i < placer->chosen_count; i++)
		grant_on(placer, placer->chosen[i], &demand, write, state);
	if (!placed)
		name_table_insert(&placer->hopeless, bytes);

	MemoryContextSwitchTo(caller);
	MemoryContextReset(placer->scratch);
	return placed;
}
