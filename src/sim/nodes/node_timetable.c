/* What one node has room for, and when. */
#include "sim/nodes/nodes.h"

#include "sim/nodes/reserved_room.h"

/* Apply the changes from `next` up to and at `time`, and return the one after them. */
static inline int
apply_until(const NodeState *node, int next, int64 time, int64 *free)
{
	const Change *changes = node->changes.items;

	for (; next < node->changes.count && changes[next].time <= time; next++)
		allotment_apply(free, node->shape->width, changes[next].allotment, changes[next].is_end);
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
		Tenant other = change->allotment->tenant;

		if (other.owner == 0 || other.owner == tenant.owner || !(other.is_sole || tenant.is_sole) ||
			change->time <= start)
			continue;
		if (change->is_end)
			rivals++;
		else if (change->time >= end)
			rivals--;
	}
	return rivals > 0;
}

/* As node_earliest, but for reservations. `opening` is since when it has had room without a break. */
static int64
earliest_room(const NodeState *node, const NodeAsk *ask, int64 from, int64 duration, int64 until)
{
	int64 free[MAX_SLOTS], opening = NEVER;
	int next = 0;

	memcpy(free, node->free, node->shape->width * sizeof(int64));
	for (int64 time = from;; time = node->changes.items[next].time)
	{
		if (opening == NEVER && time >= until)
			return NEVER;

		/* Only a booking can take room away again. */
		if (opening != NEVER && (node->bookings == 0 || time >= opening + duration))
			return opening;
		next = apply_until(node, next, time, free);
		if (ask_fits(ask, node->shape, free, true) && node_admits(node, ask->tenant, time, time))
			opening = Min(opening, time);
		else
			opening = NEVER;
		if (next == node->changes.count)
			return opening;
	}
}

int64
node_next_opening(const NodeState *node, const NodeAsk *ask, int64 time)
{
	int64 turn = ask->heeds_reservations ? reserved_next_turn(node, ask, time) : NEVER;

	for (int i = 0; i < node->changes.count; i++)
		if (node->changes.items[i].time > time && node->changes.items[i].is_end)
			return Min(node->changes.items[i].time, turn);
	return turn;
}

static bool
fits_beside_parts(const NodeState *node, const NodeAsk *ask, int64 start, int64 end)
{
	int64 buffer[MAX_SLOTS];
	const int64 *free =
		reserved_room(node, ask, start, end, node_least_free(node, start, end, buffer), buffer);

	return free && ask_fits(ask, node->shape, free, true);
}

int64
node_earliest(const NodeState *node, const NodeAsk *ask, int64 from, int64 duration, int64 until)
{
	if (!ask->heeds_reservations)
		return earliest_room(node, ask, from, duration, until);

	/* Reservations and other jobs put the start off in turn, until neither does. */
	while (from < until)
	{
		CHECK_FOR_INTERRUPTS();

		int64 time = reserved_until(node, ask, from, duration);

		if (time <= from)
			time = earliest_room(node, ask, from, duration, until);
		if (time > from)
			from = time;
		else if (!node->calendar->has_parts || fits_beside_parts(node, ask, from, from + duration))
			return from;
		else
			from = node_next_opening(node, ask, from);
	}
	return NEVER;
}

static bool
allotment_fits(const NodeState *node, const NodeAsk *ask, const Allotment *allotment, int64 start,
			   int64 end)
{
	int64 buffer[MAX_SLOTS];
	const int64 *free = node_least_free(node, start, end, buffer);

	if (ask->heeds_reservations)
		free = reserved_room(node, ask, start, end, free, buffer);
	if (free == NULL || !node_admits(node, allotment->tenant, start, end) ||
		(allotment->device && node->bookings > 0 && allotment->device->end < end))
		return false;
	for (int slot = 0; slot < node->shape->width; slot++)
		if (free[slot] < allotment->amounts[slot])
			return false;
	return true;
}

bool
allotments_fit(const Nodes *nodes, const NodeAsk *ask, const Allotment *allotments, int64 start,
			   int64 duration)
{
	for (const Allotment *allotment = allotments; allotment; allotment = allotment->next)
		for_each_block(node, nodes, allotment)
			if (!allotment_fits(node, ask, allotment, start, start + duration))
				return false;
	return true;
}

/* Where a node is booked, no job may keep a device for longer than the booking has counted on. */
Device *
node_find_device(const NodeState *node, const NodeAsk *ask, int64 end)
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
