#include "sim/nodes/nodes.h"

#include "sim/nodes/calendar.h"

static void
count_free_cpus(Nodes *nodes, NodeState *node)
{
	int64 count = Max(node->end - (node - nodes->states), 0);

	nodes->free_cpus -= node->free_cpus;
	node->free_cpus = (int128) Max(node->free[RESOURCE_CPU], 0) * count;
	nodes->free_cpus += node->free_cpus;
}

/* Bring the index up to date for a block, and return what it now says of that. */
static Reach
note_what_is_free(Nodes *nodes, NodeState *node)
{
	int number = (int) (node - nodes->states);
	Reach reach = {.traits = nodes->cluster->nodes[number].traits};
	int64 largest = 0;

	memcpy(reach.core, node->free, sizeof(reach.core));
	for (int slot = FIRST_NAMED_SLOT; slot < node->shape->width; slot++)
		reach.core[RESOURCE_GPU] += slot_is_gpu(node->shape, slot) ? node->free[slot] : 0;
	for (int i = 0; i < node->devices.count; i++)
		largest = Max(largest, node->devices.items[i]->free);
	reach.core[RESOURCE_GPU] += largest;
	count_free_cpus(nodes, node);
	node_index_put(nodes->index, number, reach.core, &reach);
	return reach;
}

static Device *
add_device(NodeState *node, int slot, int64 free, Allotment *hold)
{
	Device *device = palloc(sizeof(Device));

	*device = (Device){slot, free, NEVER, hold};
	*vector_push(node->devices) = device;
	return device;
}

/* A node that was the first of a block before has its memory still. */
static NodeState *
open_block(Nodes *nodes, int first, int end, const int64 *free)
{
	const Cluster *cluster = nodes->cluster;
	NodeState *node = &nodes->states[first];
	size_t size = cluster->nodes[first].shape->width * sizeof(int64);

	if (node->shape == NULL)
		*node =
			(NodeState){cluster->nodes[first].shape, palloc(size),
						.calendar = cluster->calendar ? &cluster->calendar->nodes[first] : NULL};
	memcpy(node->free, free, size);
	node->end = end;
	node_bits_add(nodes->firsts, first);
	return node;
}

Nodes *
nodes_new(const Cluster *cluster)
{
	Nodes *nodes = palloc(sizeof(Nodes));

	*nodes = (Nodes){.cluster = cluster,
					 .states = new_array(NodeState, cluster->count),
					 .firsts = node_bits_none(cluster->count),
					 .index = node_index_new(cluster->count, cluster->settings->strategy),
					 .latest = PG_INT64_MIN};
	for (int first = 0, end = 1; first < cluster->count; first = end++)
	{
		const Shape *shape = cluster->nodes[first].shape;

		CHECK_FOR_INTERRUPTS();
		while (end < cluster->count && cluster->nodes[end].is_like_previous)
			end++;

		NodeState *node = open_block(nodes, first, end, shape->amounts);

		for (int slot = RESOURCE_GPU; slot < shape->width; slot++)
			if (shape_gpu_part(cluster, shape, slot) > 0)
				add_device(node, slot, shape_gpu_part(cluster, shape, slot), NULL);
		note_what_is_free(nodes, node);
	}
	return nodes;
}

/* Have a block begin at that node. One with a device is a single node already. */
static void
cut_before(Nodes *nodes, int number)
{
	if (number == nodes->cluster->count || nodes->states[number].end > 0)
		return;

	NodeState *whole = nodes_state(nodes, number);
	NodeState *rest = open_block(nodes, number, whole->end, whole->free);

	whole->end = number;
	rest->bookings = whole->bookings;
	rest->changes.count = 0;
	for (int i = 0; i < whole->changes.count; i++)
		*vector_push(rest->changes) = whole->changes.items[i];
	count_free_cpus(nodes, whole);
	note_what_is_free(nodes, rest);
}

static bool
hold_the_same(const NodeState *a, const NodeState *b)
{
	if (a->changes.count != b->changes.count)
		return false;
	for (int i = 0; i < a->changes.count; i++)
		if (a->changes.items[i].allotment != b->changes.items[i].allotment)
			return false;
	return true;
}

/* Join the block that begins at that node to the one before, if nothing sets them apart. */
static void
join_before(Nodes *nodes, int number)
{
	if (number == nodes->cluster->count || !nodes->cluster->nodes[number].is_like_previous)
		return;

	NodeState *before = nodes_state(nodes, number - 1), *rest = &nodes->states[number];

	if (!hold_the_same(before, rest))
		return;
	before->end = rest->end;
	rest->end = 0;
	count_free_cpus(nodes, before);
	count_free_cpus(nodes, rest);
	node_bits_remove(nodes->firsts, number);
	node_index_drop(nodes->index, number);
}

static void
cut_around(Nodes *nodes, const Allotment *allotment)
{
	cut_before(nodes, allotment->first);
	cut_before(nodes, allotment->first + allotment->nodes);
}

static void
join_around(Nodes *nodes, const Allotment *allotment)
{
	join_before(nodes, allotment->first + allotment->nodes);
	join_before(nodes, allotment->first);
}

/* Just past the changes up to and at that time. It bisects without a branch. */
static int
change_position(const NodeState *node, int64 time)
{
	int position = 0;

	for (int span = node->changes.count + 1; span > 1; span -= span / 2)
		position += span / 2 & -(node->changes.items[position + span / 2 - 1].time <= time);
	return position;
}

static void
add_change(NodeState *node, Change change)
{
	int position = change_position(node, change.time);

	*vector_insert(node->changes, position) = change;
}

static void
remove_change(NodeState *node, int64 time, const Allotment *allotment)
{
	int position = change_position(node, time) - 1;

	while (node->changes.items[position].allotment != allotment)
		position--;
	vector_remove(node->changes, position);
}

void
nodes_book(Nodes *nodes, const Allotment *allotments, int64 start, int64 end)
{
	nodes->latest = Max(nodes->latest, end);
	for (const Allotment *allotment = allotments; allotment; allotment = allotment->next)
	{
		cut_around(nodes, allotment);
		for_each_block(node, nodes, allotment)
		{
			add_change(node, (Change){start, allotment, false});
			add_change(node, (Change){end, allotment, true});
			node->bookings++;
		}
	}
}

void
nodes_unbook(Nodes *nodes, const Allotment *allotments, int64 start, int64 end)
{
	for (const Allotment *allotment = allotments; allotment; allotment = allotment->next)
	{
		for_each_block(node, nodes, allotment)
		{
			remove_change(node, start, allotment);
			remove_change(node, end, allotment);
			node->bookings--;
		}
		join_around(nodes, allotment);
	}
}

static void
hold(NodeState *node, const Allotment *allotment, int64 end)
{
	allotment_apply(node->free, node->shape->width, allotment, false);
	add_change(node, (Change){end, allotment, true});
}

static void
give_back(NodeState *node, const Allotment *allotment, int64 end)
{
	allotment_apply(node->free, node->shape->width, allotment, true);
	remove_change(node, end, allotment);
}

/* After its jobs have changed: it holds its GPU until the last ends, or is gone. */
static void
settle_device(NodeState *node, Device *device)
{
	int position = 0;

	if (device->hold == NULL)
		return;
	if (device->end != NEVER)
		give_back(node, device->hold, device->end);
	if (device->ends.count > 0)
	{
		device->end = device->ends.items[0];
		for (int i = 1; i < device->ends.count; i++)
			device->end = Max(device->end, device->ends.items[i]);
		hold(node, device->hold, device->end);
		return;
	}
	while (node->devices.items[position] != device)
		position++;
	vector_remove(node->devices, position);
	pfree(device->ends.items);
	pfree(device->hold);
	pfree(device);
}

/* An allotment that has a whole GPU for its fraction hands that to a new device. */
static void
join_device(Nodes *nodes, Allotment *allotment, int64 end)
{
	NodeState *node = &nodes->states[allotment->first];

	if (allotment->device == NULL)
	{
		Allotment *whole = allotment_of_nothing(nodes->cluster, allotment->first);

		whole->amounts[allotment->fraction_slot] = MILLI;
		allotment->amounts[allotment->fraction_slot] -= MILLI;
		allotment->device = add_device(node, allotment->fraction_slot, MILLI, whole);
	}
	allotment->device->free -= allotment->fraction;
	*vector_push(allotment->device->ends) = end;
	settle_device(node, allotment->device);
}

/* The allotment then has a whole GPU for its fraction again, as before it joined. */
static void
leave_device(NodeState *node, Allotment *allotment, int64 end)
{
	Device *device = allotment->device;
	int position = 0;

	while (device->ends.items[position] != end)
		position++;
	vector_remove(device->ends, position);
	device->free += allotment->fraction;
	settle_device(node, device);
	allotment->device = NULL;
	allotment->amounts[allotment->fraction_slot] += MILLI;
}

void
nodes_occupy(Nodes *nodes, Allotment *allotments, int64 end)
{
	nodes->latest = Max(nodes->latest, end);
	for (Allotment *allotment = allotments; allotment; allotment = allotment->next)
	{
		cut_around(nodes, allotment);
		if (allotment->fraction > 0)
			join_device(nodes, allotment, end);
		for_each_block(node, nodes, allotment)
		{
			hold(node, allotment, end);
			note_what_is_free(nodes, node);
		}
	}
}

static void
note_freed(Nodes *nodes, Reach reach)
{
	for (int core = 0; core < CORE_RESOURCES; core++)
		nodes->freed.core[core] = Max(nodes->freed.core[core], reach.core[core]);
	nodes->freed.traits |= reach.traits;
}

void
nodes_vacate(Nodes *nodes, Allotment *allotments, int64 end)
{
	for (Allotment *allotment = allotments; allotment; allotment = allotment->next)
	{
		for_each_block(node, nodes, allotment)
		{
			give_back(node, allotment, end);
			if (allotment->fraction > 0)
				leave_device(node, allotment, end);
			note_freed(nodes, note_what_is_free(nodes, node));
		}
		join_around(nodes, allotment);
	}
}

static void
move_end_on_device(NodeState *node, Device *device, int64 from, int64 to)
{
	int position = 0;

	while (device->ends.items[position] != from)
		position++;
	device->ends.items[position] = to;
	settle_device(node, device);
}

void
nodes_move_end(Nodes *nodes, const Allotment *allotments, int64 from, int64 to)
{
	for (const Allotment *allotment = allotments; allotment; allotment = allotment->next)
		for_each_block(node, nodes, allotment)
		{
			remove_change(node, from, allotment);
			add_change(node, (Change){to, allotment, true});
			if (allotment->device)
				move_end_on_device(node, allotment->device, from, to);
		}
}

/* Blocks may have joined while it was away. */
void
nodes_lend(Nodes *nodes, const Allotment *allotments, int64 end, bool is_lent)
{
	for (const Allotment *allotment = allotments; allotment; allotment = allotment->next)
	{
		cut_around(nodes, allotment);
		if (allotment->device)
			allotment->device->free += is_lent ? allotment->fraction : -allotment->fraction;
		for_each_block(node, nodes, allotment)
		{
			if (is_lent)
				give_back(node, allotment, end);
			else
				hold(node, allotment, end);
			note_what_is_free(nodes, node);
		}
	}
}
