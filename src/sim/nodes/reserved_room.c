#include "sim/nodes/reserved_room.h"

/* The first that may not be over at that time. */
static inline const NodeStretch *
first_at(const NodeCalendar *own, int64 time)
{
	int low = 0, high = own->list.count;

	while (low < high)
	{
		int middle = low + (high - low) / 2;
		const Stretch *latest = own->list.items[middle].latest;

		if (latest->first.end > time || stretch_is_endless(latest))
			high = middle;
		else
			low = middle + 1;
	}
	return own->list.items + low;
}

static inline bool
may_begin_before(const NodeCalendar *own, const NodeStretch *each, int64 time)
{
	return each < own->list.items + own->list.count &&
		   (each->stretch->first.start < time || (each->stretch->reservation->flags & FLOATS));
}

/* At least those of a node's that meet a time. */
#define for_each_near(each, own, start, end)                                                       \
	if ((own)->list.count > 0)                                                                     \
		for (const NodeStretch *(each) = first_at(own, start); may_begin_before(own, each, end);   \
			 (each)++)

/* The one that a job is in if it starts then, or NULL. */
static inline const Reservation *
own_at(const NodeAsk *ask, int64 start)
{
	const Reservation *own = ask->reservation;

	if (own && (own->flags & LETS_GO_AT_END) && !ask->is_attracted && start >= own->last_end)
		return NULL;
	return own;
}

/* Nobody sees an outage coming, so it only stops jobs from starting. */
static inline bool
is_in_the_way(const Stretch *stretch, Window window, int64 start, int64 end)
{
	return stretch->reservation->flags & IS_OUTAGE ? window.start <= start : window.start < end;
}

/* Whether the other keeps out a job that runs in `own`, which may be NULL. */
static inline bool
yields_to(const Reservation *own, const Reservation *other)
{
	if (own == NULL || (other->flags & IS_OUTAGE))
		return true;
	if (own == other || (own->flags & FOR_MAINTENANCE))
		return false;
	return !(own->flags & MAY_OVERLAP) || (other->flags & FOR_MAINTENANCE);
}

/* A job that names it must start within it, and one that is only attracted must end there too. */
static int64
first_admission(const Stretch *stretch, const NodeAsk *ask, int64 start, int64 duration)
{
	int64 needed = ask->is_attracted ? duration : 1;
	Window window = stretch_window(stretch, start + needed - 1);

	return window.end - window.start < needed ? NEVER : Max(window.start, start);
}

/* The first time from `start` on at which its own reservation lets it begin on this node. */
static int64
admitted_from(const NodeState *node, const NodeAsk *ask, int64 start, int64 duration)
{
	const Reservation *own = ask->reservation;
	int64 first = (own->flags & LETS_GO_AT_END) && !ask->is_attracted ? own->last_end : NEVER;

	if (own->flags & IS_FLEXIBLE)
		return start;
	for (int i = 0; (own->flags & ON_ANY_NODES) && i < own->stretches.count; i++)
		first = Min(first, first_admission(own->stretches.items[i], ask, start, duration));
	for_each_near(each, node->calendar, start, first)
		if (each->stretch->reservation == own)
			first = Min(first, first_admission(each->stretch, ask, start, duration));
	return first;
}

int64
reserved_until(const NodeState *node, const NodeAsk *ask, int64 start, int64 duration)
{
	const Reservation *own = own_at(ask, start);
	int64 until = own ? admitted_from(node, ask, start, duration) : start;

	if (until > start)
		return until;
	for_each_near(each, node->calendar, start, start + duration)
	{
		const Stretch *stretch = each->stretch;
		Window window = stretch_window(stretch, start);

		if (!is_in_the_way(stretch, window, start, start + duration) ||
			(each->cpus > 0 && !ask->exclusive) || !yields_to(own, stretch->reservation))
			continue;
		if (stretch_is_endless(stretch) && stretch_longest_gap(stretch, window) < duration)
			return NEVER;
		until = Max(until, window.end);
	}
	return until;
}

const NodeStretch *
reserved_by(const NodeState *node, const NodeAsk *ask, int64 start, int64 end)
{
	const NodeStretch *last = NULL;

	for_each_near(each, node->calendar, start, end)
	{
		Window window = stretch_window(each->stretch, start);

		if (is_in_the_way(each->stretch, window, start, end) &&
			yields_to(own_at(ask, start), each->stretch->reservation) &&
			(last == NULL || window.end > stretch_window(last->stretch, start).end))
			last = each;
	}
	return last;
}

int64
reserved_next_turn(const NodeState *node, const NodeAsk *ask, int64 time)
{
	const Reservation *own = ask->reservation;
	int64 next =
		own && (own->flags & LETS_GO_AT_END) && own->last_end > time ? own->last_end : NEVER;

	for (int i = 0; own && (own->flags & ON_ANY_NODES) && i < own->stretches.count; i++)
		next = Min(next, stretch_next_turn(own->stretches.items[i], time));
	for_each_near(each, node->calendar, time, next)
	{
		const Stretch *stretch = each->stretch;

		/* Its own gives room as it begins, and another's only as it ends. */
		if ((stretch->reservation->flags & FLOATS) || stretch->reservation == own)
			next = Min(next, stretch_next_turn(stretch, time));
		else
			next = Min(next, stretch_window(stretch, time).end);
	}
	return next;
}

/* What runs or is booked then: in that reservation, or with NULL in all. */
static int64
cpus_in_use(const NodeState *node, const Reservation *inside, int64 time)
{
	int64 used = 0;

	for (int i = node->changes.count - 1; i >= 0 && node->changes.items[i].time > time; i--)
	{
		const Change *change = &node->changes.items[i];
		int64 cpus = change->allotment->amounts[RESOURCE_CPU];

		if (inside == NULL || change->allotment->reservation == inside)
			used = (int64) (change->is_end ? (uint64) used + cpus : (uint64) used - cpus);
	}
	return used;
}

/* Inside a part of a node, what is left of that part. Outside, what is left beside all such. */
static int64
cpus_left_at(const NodeState *node, const NodeAsk *ask, int64 start, int64 time)
{
	const Reservation *own = own_at(ask, start);
	int64 left = node->shape->amounts[RESOURCE_CPU] - cpus_in_use(node, NULL, time);

	for_each_near(each, node->calendar, start, time + 1)
	{
		const Reservation *reservation = each->stretch->reservation;
		bool is_own = own && reservation->number == own->number;
		bool looks_from_start = is_own || (reservation->flags & FLOATS);
		Window window = stretch_window(each->stretch, looks_from_start ? start : time);

		if (each->cpus == 0 || window.start > (is_own ? start : time))
			continue;

		int64 unused = Max(each->cpus - cpus_in_use(node, reservation, time), 0);

		if (is_own && !(own->flags & (IS_FLEXIBLE | ON_ANY_NODES)))
			return Min(unused, node->shape->amounts[RESOURCE_CPU] - cpus_in_use(node, NULL, time));
		if (yields_to(own, reservation))
			left -= unused;
	}
	return left;
}

/* It can only get less where a booking or a reservation begins. Repeats matter while bookings do. */
static int64
least_cpus_left(const NodeState *node, const NodeAsk *ask, int64 start, int64 end)
{
	int64 least = cpus_left_at(node, ask, start, start), last_booked = start;

	for (int i = 0; node->bookings > 0 && i < node->changes.count; i++)
	{
		const Change *change = &node->changes.items[i];

		last_booked = Max(last_booked, change->time);
		if (!change->is_end && change->time > start && change->time < end)
			least = Min(least, cpus_left_at(node, ask, start, change->time));
	}
	for_each_near(each, node->calendar, start, end)
	{
		Window window = stretch_window(each->stretch, start);

		while (each->cpus > 0 && window.start < end)
		{
			CHECK_FOR_INTERRUPTS();
			least = Min(least, cpus_left_at(node, ask, start, Max(window.start, start)));
			if (each->stretch->every == 0 || window.start > last_booked + 7 * SECS_PER_DAY)
				break;
			window = stretch_window(each->stretch, window.end);
		}
	}
	return least;
}

const int64 *
reserved_room(const NodeState *node, const NodeAsk *ask, int64 start, int64 end, const int64 *free,
			  int64 *buffer)
{
	if (node->calendar->list.count == 0 && ask->reservation == NULL)
		return free;
	if (reserved_until(node, ask, start, end - start) > start)
		return NULL;
	if (!node->calendar->has_parts)
		return free;

	int64 cpus = least_cpus_left(node, ask, start, end);

	memmove(buffer, free, node->shape->width * sizeof(int64));
	buffer[RESOURCE_CPU] = Min(buffer[RESOURCE_CPU], cpus);
	return buffer;
}
