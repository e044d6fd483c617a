/* When reservations begin and end. */
#include "sim/nodes/calendar.h"

#include "common/wall_clock.h"
#include "sim/nodes/rerun.h"

/* How far a search looks for the last first end. */
#define LONGEST_LEAD (5 * LONGEST_PERIOD)

/* A reservation holds every second that it touches. */
static Window
window_of(Period period, TimestampTz origin)
{
	return (Window){second_before(origin, period.start), second_after(origin, period.end)};
}

void
calendar_move(Calendar *calendar, TimestampTz origin)
{
	int turns = 0;

	if (calendar->origin == origin)
		return;
	calendar->settled = PG_INT64_MIN;
	for (int i = 0; i < calendar->reservations.count; i++)
		calendar->reservations.items[i]->last_end = PG_INT64_MIN;
	for (int i = 0; i < calendar->stretches.count; i++)
	{
		Stretch *stretch = &calendar->stretches.items[i];
		Reservation *reservation = calendar->reservations.items[stretch->reservation->number];
		bool ends = stretch->given.end < END_OF_REPLAY;

		stretch->first = window_of(stretch->given, origin);
		if (stretch->local)
			*stretch->local = (LocalRepeats){stretch->local->zone, origin};
		calendar->settled =
			Max(calendar->settled, ends ? stretch->first.end : stretch->first.start);
		reservation->last_end =
			stretch_is_endless(stretch) ? NEVER : Max(reservation->last_end, stretch->first.end);
		if (reservation->flags & FLOATS)
			continue;
		calendar->first_turns.items[turns++] = stretch->first.start;
		calendar->first_turns.items[turns++] = ends ? stretch->first.end : NEVER;
	}
	sort_times(calendar->first_turns.items, turns);
	calendar->origin = origin;
}

/* Its repeat of that number, from 1. Beyond the year 9999 no clock is read. */
static Window
find_local_repeat(const Stretch *stretch, int64 number)
{
	const LocalRepeats *local = stretch->local;
	int64 shift = number * stretch->every;

	if (stretch->first.end + shift > second_before(local->origin, LATEST_TIME))
		return (Window){stretch->first.start + shift, stretch->first.end + shift};

	int days = (int) (shift / SECS_PER_DAY);
	Period period = {wall_clock_add_days(stretch->given.start, days, local->zone),
					 wall_clock_add_days(stretch->given.end, days, local->zone)};

	/* A start in the hour that the clock skips comes an hour later, which may be after the end. */
	if (period_is_empty(period))
		period.end = period.start + (stretch->given.end - stretch->given.start);
	return window_of(period, local->origin);
}

static Window
local_repeat(const Stretch *stretch, int64 number)
{
	LocalRepeats *local = stretch->local;
	int place = (int) (number % CACHED_REPEATS);

	if (local->cache[place].number != number)
	{
		local->cache[place].number = number;
		local->cache[place].window = find_local_repeat(stretch, number);
	}
	return local->cache[place].window;
}

/* It is the one that days of 24 hours would give, or next to that. */
Window
stretch_local_window(const Stretch *stretch, int64 time)
{
	int64 number = (time - stretch->first.end) / stretch->every + 1;

	while (number > 1 && local_repeat(stretch, number - 1).end > time)
		number--;
	while (local_repeat(stretch, number).end <= time)
		number++;
	return local_repeat(stretch, number);
}

bool
calendar_treats_alike(const Calendar *calendar, int a, int b)
{
	if (calendar == NULL)
		return true;

	const NodeCalendar *first = &calendar->nodes[a], *second = &calendar->nodes[b];
	size_t size = first->list.count * sizeof(NodeStretch);

	return first->list.count == second->list.count &&
		   (size == 0 || memcmp(first->list.items, second->list.items, size) == 0);
}

const Reservation *
calendar_find(const Calendar *calendar, Span name)
{
	const NameEntry *entry = calendar ? name_table_find(&calendar->names, name) : NULL;

	return entry ? *(Reservation **) name_payload(&calendar->names, entry) : NULL;
}

static int64
next_first_turn(const Calendar *calendar, int64 time)
{
	int low = 0, high = calendar->first_turns.count;

	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (calendar->first_turns.items[middle] <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low < calendar->first_turns.count ? calendar->first_turns.items[low] : NEVER;
}

int64
calendar_next_turn(const Calendar *calendar, int64 time, bool with_repeats)
{
	int64 next = next_first_turn(calendar, time);

	for (int i = 0; with_repeats && i < calendar->recurring.count; i++)
		next = Min(next, stretch_next_turn(calendar->recurring.items[i], time));
	return next;
}

/* Once only repeats are left, two rounds of them show all that will ever come. END_OF_REPLAY stands for no end. */
int64
calendar_horizon(const Calendar *calendar, int64 time)
{
	if (calendar->longest_period == 0)
		return second_before(calendar->origin, END_OF_REPLAY) - 1;
	return Min(Max(time, calendar->settled), time + LONGEST_LEAD) + 2 * calendar->longest_period;
}

Window
reservation_window(const Reservation *reservation, int64 time)
{
	Window earliest = {NEVER, NEVER};

	for (int i = 0; i < reservation->stretches.count; i++)
	{
		Window window = stretch_window(reservation->stretches.items[i], time);

		if (window.start < earliest.start)
			earliest = window;
	}
	return earliest;
}
