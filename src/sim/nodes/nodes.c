#include "sim/nodes/nodes.h"

#include "sim/nodes/reserved_room.h"

static Reach
note_what_is_free(Nodes *nodes, int number)
{
	const NodeState *node = &nodes->states[number];
	Reach reach = {.traits = nodes->cluster->nodes[number].traits};
	int64 largest = 0;

	memcpy(reach.core, node->free, sizeof(reach.core));
	for (int slot = FIRST_NAMED_SLOT; slot < node->shape->width; slot++)
		reach.core[RESOURCE_GPU] += slot_is_gpu(node->shape, slot) ? node->free[slot] : 0;
	for (int i = 0; i < node->devices.count; i++)
		largest = Max(largest, node->devices.items[i]->free);
	reach.core[RESOURCE_GPU] += largest;
	node_index_put(nodes->index, number, reach.core, &reach);
	return reach;
}

static Device *
add_device(NodeState *node, int slot, int64 free, Grant *hold)
{
	Device *device = palloc(sizeof(Device));

	*device = (Device){slot, free, NEVER, hold};
	*vector_push(node->devices) = device;
	return device;
}

Nodes *
nodes_new(const Cluster *cluster)
{
	Nodes *nodes = palloc(sizeof(Nodes));

	*nodes = (Nodes){cluster, 0, new_array(NodeState, cluster->count),
					 node_index_new(cluster->count, cluster->settings->strategy),
					 .latest = PG_INT64_MIN};
	for (int i = 0; i < cluster->count; i++)
	{
		const Shape *shape = cluster->nodes[i].shape;
		NodeState *node = &nodes->states[i];
		size_t size = shape->width * sizeof(int64);

		CHECK_FOR_INTERRUPTS();
		*node = (NodeState){shape, memcpy(palloc(size), shape->amounts, size)};
		node->calendar = cluster->calendar ? &cluster->calendar->nodes[i] : NULL;
		for (int slot = RESOURCE_GPU; slot < shape->width; slot++)
			if (shape_gpu_part(cluster, shape, slot) > 0)
				add_device(node, slot, shape_gpu_part(cluster, shape, slot), NULL);
		note_what_is_free(nodes, i);
	}
	return nodes;
}

/* Jobs that overfill a node absurdly may wrap around, and come back when they end. */
static inline void
apply(int64 *free, int width, const Grant *grant, bool is_end)
{
	for (int slot = 0; slot < width; slot++)
		free[slot] = (int64) (is_end ? (uint64) free[slot] + grant->amounts[slot]
									 : (uint64) free[slot] - grant->amounts[slot]);
}

/* Apply the changes from `next` up to and at `time`, and return the one after them. */
static inline int
apply_until(const NodeState *node, int next, int64 time, int64 *free)
{
	const Change *changes = node->changes.items;

	for (; next < node->changes.count && changes[next].time <= time; next++)
		apply(free, node->shape->width, changes[next].grant, changes[next].is_end);
	return next;
}

const int64 *
node_least_free(const NodeState *node, int64 start, int64 end, int64 *buffer)
{
	const Change *changes = node->changes.items;
	int width = node->shape->width;
	int64 free[MAX_SLOTS];

	if (node->bookings == 0 && (node->changes.count == 0 || changes[0].time > start))
		return node->free;
	memcpy(buffer, node->free, width * sizeof(int64));

	int next = apply_until(node, 0, start, buffer);

	memcpy(free, buffer, width * sizeof(int64));
	while (node->bookings > 0 && next < node->changes.count && changes[next].time < end)
	{
		next = apply_until(node, next, changes[next].time, free);
		for (int slot = 0; slot < width; slot++)
			buffer[slot] = Min(buffer[slot], free[slot]);
	}
	return buffer;
}

/* Each rival that ends after the start is in the way, unless it begins after the end. */
bool
node_has_rival(const NodeState *node, Tenant tenant, int64 start, int64 end)
{
	int rivals = 0;

	for (int i = 0; i < node->changes.count; i++)
	{
		const Change *change = &node->changes.items[i];
		Tenant other = change->grant->tenant;

		if (other.owner != 0 && other.owner != tenant.owner && (other.is_sole || tenant.is_sole))
			rivals += change->is_end ? change->time > start
									 : -(change->time >= end && change->time > start);
	}
	return rivals > 0;
}

static int64
earliest_room(const NodeState *node, const Ask *ask, int64 from, int64 duration, int64 until)
{
	int64 free[MAX_SLOTS], opening = NEVER;
	int next = 0;

	memcpy(free, node->free, node->shape->width * sizeof(int64));
	for (int64 time = from;; time = node->changes.items[next].time)
	{
		if (opening == NEVER ? time >= until : node->bookings == 0 || time >= opening + duration)
			return opening;
		next = apply_until(node, next, time, free);
		opening =
			ask_fits(ask, node->shape, free, true) && node_admits(node, ask->tenant, time, time)
				? Min(opening, time)
				: NEVER;
		if (next == node->changes.count)
			return opening;
	}
}

int64
node_next_opening(const NodeState *node, const Ask *ask, int64 time)
{
	int64 turn = ask->heeds_reservations ? reserved_next_turn(node, ask, time) : NEVER;

	for (int i = 0; i < node->changes.count; i++)
		if (node->changes.items[i].time > time && node->changes.items[i].is_end)
			return Min(node->changes.items[i].time, turn);
	return turn;
}

static bool
fits_beside_parts(const NodeState *node, const Ask *ask, int64 start, int64 end)
{
	int64 buffer[MAX_SLOTS];
	const int64 *free =
		reserved_room(node, ask, start, end, node_least_free(node, start, end, buffer), buffer);

	return free && ask_fits(ask, node->shape, free, true);
}

int64
node_earliest(const NodeState *node, const Ask *ask, int64 from, int64 duration, int64 until)
{
	if (!ask->heeds_reservations)
		return earliest_room(node, ask, from, duration, until);
	for (int64 time; from < until; from = time)
	{
		CHECK_FOR_INTERRUPTS();
		if ((time = reserved_until(node, ask, from, duration)) > from ||
			(time = earliest_room(node, ask, from, duration, until)) > from)
			continue;
		if (!node->calendar->has_parts || fits_beside_parts(node, ask, from, from + duration))
			return from;
		time = node_next_opening(node, ask, from);
	}
	return NEVER;
}

bool
grants_fit(const Nodes *nodes, const Ask *ask, const Grant *grants, int64 start, int64 duration)
{
	for (const Grant *grant = grants; grant; grant = grant->next)
	{
		const NodeState *node = &nodes->states[grant->node];
		int64 buffer[MAX_SLOTS], end = start + duration;
		const int64 *free = node_least_free(node, start, end, buffer);

		if (ask->heeds_reservations)
			free = reserved_room(node, ask, start, end, free, buffer);
		if (free == NULL || !node_admits(node, grant->tenant, start, end) ||
			(grant->device && node->bookings > 0 && grant->device->end < end))
			return false;
		for (int slot = 0; slot < node->shape->width; slot++)
			if (free[slot] < grant->amounts[slot])
				return false;
	}
	return true;
}

/* Where a node is booked, no job may keep a device for longer than the booking has counted on. */
Device *
node_find_device(const NodeState *node, const Ask *ask, int64 end)
{
	Device *best = NULL;

	for (int i = 0; ask->fraction > 0 && i < node->devices.count; i++)
	{
		Device *device = node->devices.items[i];

		if (device->free >= ask->fraction && (node->bookings == 0 || device->end >= end) &&
			ask_accepts_device(ask, node->shape, device->slot) &&
			(!best || device->free < best->free))
			best = device;
	}
	return best;
}

static Grant *
empty_grant(const Nodes *nodes, int node)
{
	Grant *grant =
		palloc0(offsetof(Grant, amounts) + nodes->states[node].shape->width * sizeof(int64));

	grant->node = node;
	return grant;
}

Grant *
grant_new(const Nodes *nodes, int node, const Ask *ask, const int64 *free, int64 tasks,
		  Device *device)
{
	Grant *grant = empty_grant(nodes, node);
	int opened =
		ask_take(ask, nodes->states[node].shape, free, tasks, device == NULL, grant->amounts);

	grant->tenant = ask->tenant;
	grant->reservation = ask->reservation;
	if (!nodes->cluster->settings->counts_memory)
		grant->amounts[RESOURCE_MEMORY] = 0;
	if (device == NULL && opened == NO_SLOT)
		return grant;
	grant->device = device;
	grant->fraction = (int16) ask->fraction;
	grant->fraction_slot = (int16) (device ? device->slot : opened);
	return grant;
}

void
grants_free(Grant *grants)
{
	for (Grant *next; grants; grants = next)
	{
		next = grants->next;
		pfree(grants);
	}
}

void
grant_add_to(Resources *sum, const Cluster *cluster, const Grant *grant)
{
	const Shape *shape = cluster->nodes[grant->node].shape;

	for (int slot = 0; slot < shape->width; slot++)
	{
		int64 amount = grant->amounts[slot];

		if (grant->fraction > 0 && slot == grant->fraction_slot)
			amount += grant->fraction - (grant->device ? 0 : MILLI);
		if (slot == SLOT_SEATS || amount == 0)
			continue;
		if (slot < CORE_RESOURCES)
			add_saturating(&sum->core[slot], amount);
		else
			add_saturating(resources_place(sum, slot_name(cluster, shape, slot)), amount);
		if (slot > SLOT_SEATS && slot_is_gpu(shape, slot))
			add_saturating(&sum->core[RESOURCE_GPU], amount);
	}
}

/* Just past the changes up to and at that time. */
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
remove_change(NodeState *node, int64 time, const Grant *grant)
{
	int position = change_position(node, time) - 1;

	while (node->changes.items[position].grant != grant)
		position--;
	vector_remove(node->changes, position);
}

void
nodes_book(Nodes *nodes, const Grant *grants, int64 start, int64 end)
{
	nodes->latest = Max(nodes->latest, end);
	for (const Grant *grant = grants; grant; grant = grant->next)
	{
		NodeState *node = &nodes->states[grant->node];

		add_change(node, (Change){start, grant, false});
		add_change(node, (Change){end, grant, true});
		node->bookings++;
	}
}

void
nodes_unbook(Nodes *nodes, const Grant *grants, int64 start, int64 end)
{
	for (const Grant *grant = grants; grant; grant = grant->next)
	{
		NodeState *node = &nodes->states[grant->node];

		remove_change(node, start, grant);
		remove_change(node, end, grant);
		node->bookings--;
	}
}

static void
hold(NodeState *node, const Grant *grant, int64 end)
{
	apply(node->free, node->shape->width, grant, false);
	add_change(node, (Change){end, grant, true});
}

static void
give_back(NodeState *node, const Grant *grant, int64 end)
{
	apply(node->free, node->shape->width, grant, true);
	remove_change(node, end, grant);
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

/* A grant that has a whole GPU for its fraction hands that to a new device. */
static void
join_device(Nodes *nodes, Grant *grant, int64 end)
{
	NodeState *node = &nodes->states[grant->node];

	if (grant->device == NULL)
	{
		Grant *whole = empty_grant(nodes, grant->node);

		whole->amounts[grant->fraction_slot] = MILLI;
		grant->amounts[grant->fraction_slot] -= MILLI;
		grant->device = add_device(node, grant->fraction_slot, MILLI, whole);
	}
	grant->device->free -= grant->fraction;
	*vector_push(grant->device->ends) = end;
	settle_device(node, grant->device);
}

/* The grant then has a whole GPU for its fraction again, as before it joined. */
static void
leave_device(NodeState *node, Grant *grant, int64 end)
{
	Device *device = grant->device;
	int position = 0;

	while (device->ends.items[position] != end)
		position++;
	vector_remove(device->ends, position);
	device->free += grant->fraction;
	settle_device(node, device);
	grant->device = NULL;
	grant->amounts[grant->fraction_slot] += MILLI;
}

void
nodes_occupy(Nodes *nodes, Grant *grants, int64 end)
{
	nodes->latest = Max(nodes->latest, end);
	for (Grant *grant = grants; grant; grant = grant->next)
	{
		if (grant->fraction > 0)
			join_device(nodes, grant, end);
		hold(&nodes->states[grant->node], grant, end);
		note_what_is_free(nodes, grant->node);
	}
}

void
nodes_vacate(Nodes *nodes, Grant *grants, int64 end)
{
	for (Grant *grant = grants; grant; grant = grant->next)
	{
		give_back(&nodes->states[grant->node], grant, end);
		if (grant->fraction > 0)
			leave_device(&nodes->states[grant->node], grant, end);

		Reach reach = note_what_is_free(nodes, grant->node);

		for (int core = 0; core < CORE_RESOURCES; core++)
			nodes->freed.core[core] = Max(nodes->freed.core[core], reach.core[core]);
		nodes->freed.traits |= reach.traits;
	}
}

void
nodes_move_end(Nodes *nodes, const Grant *grants, int64 from, int64 to)
{
	for (const Grant *grant = grants; grant; grant = grant->next)
	{
		NodeState *node = &nodes->states[grant->node];
		int position = 0;

		remove_change(node, from, grant);
		add_change(node, (Change){to, grant, true});
		if (grant->device == NULL)
			continue;
		while (grant->device->ends.items[position] != from)
			position++;
		grant->device->ends.items[position] = to;
		settle_device(node, grant->device);
	}
}

void
nodes_lend(Nodes *nodes, const Grant *grants, int64 end, bool is_lent)
{
	for (const Grant *grant = grants; grant; grant = grant->next)
	{
		if (is_lent)
			give_back(&nodes->states[grant->node], grant, end);
		else
			hold(&nodes->states[grant->node], grant, end);
		if (grant->device)
			grant->device->free += is_lent ? grant->fraction : -grant->fraction;
		note_what_is_free(nodes, grant->node);
	}
}
