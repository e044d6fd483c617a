#include "sim/nodes/calendar.h"

#include "common/wall_clock.h"
#include "sim/nodes/option_values.h"

#define MAX_STRETCHES 100000
#define MAX_NODE_STRETCHES 20000000

#define YEAR ((int64) 366 * SECS_PER_DAY)

#define CACHED_REPEATS 8

/*
 * Slurm moves a daily or weekly reservation on by days of its wall clock, so that it keeps its time of day when summer
 * time begins or ends. Reading that clock is slow, so the repeats that were last needed are kept.
 */
typedef struct LocalRepeats
{
	pg_tz *zone;
	TimestampTz origin;
	struct
	{
		int64 number; /* from 1, or 0 in a free place */
		Window window;
	} cache[CACHED_REPEATS];
} LocalRepeats;

/* In the order of ReservationFlag. */
static const char *const reservation_flag_names[] = {
	"MAINT",  "OVERLAP", "FLEX", "MAGNETIC", "ANY_NODES", "TIME_FLOAT", "NO_HOLD_JOBS_AFTER_END",
	"OUTAGE", NULL};

enum
{
	NAME,
	START,
	END,
	ID,
	EVERY,
	NODES,
	CPUS,
	FLAGS,
	OVERRUN,
	ACCOUNTS,
	USERS,
	QOS,
	PARTITIONS,
	TIMEZONE,
	KEYS
};

static const char *const keys[KEYS + 1] = {"name",	"start", "end",		   "id",	  "every",
										   "nodes", "cpus",	 "flags",	   "overrun", "accounts",
										   "users", "qos",	 "partitions", "timezone"};

static Reservation **
place_for(Calendar *calendar, const JsonNode *name)
{
	return name_payload(&calendar->names,
						name_table_enter(&calendar->names, span_of(json_string(name))));
}

/* The first stretch of a name says whom it is for. */
static Reservation *
enter_reservation(Calendar *calendar, const Cluster *cluster, const JsonNode **members)
{
	Reservation **place = place_for(calendar, members[NAME]), *reservation = *place;
	Strings flags = names_or_none(members[FLAGS]);

	if (reservation == NULL)
	{
		reservation = *place = palloc(sizeof(Reservation));
		*reservation = (Reservation){.name = json_string(members[NAME]),
									 .number = calendar->reservations.count,
									 .overrun = seconds_or(members[OVERRUN], 0),
									 .accounts = names_or_none(members[ACCOUNTS]),
									 .users = names_or_none(members[USERS]),
									 .qos = names_or_none(members[QOS]),
									 .partitions = names_or_none(members[PARTITIONS]),
									 .members = node_bits_none(cluster->count)};
		*vector_push(calendar->reservations) = reservation;
	}
	for (int i = 0; i < flags.count; i++)
		reservation->flags |=
			1U << choose("flag of a reservation", flags.items[i], reservation_flag_names);
	if (json_given(members[ID]) && *place_for(calendar, members[ID]) == NULL)
		*place_for(calendar, members[ID]) = reservation;
	return reservation;
}

static void
add_node(Calendar *calendar, Reservation *reservation, const Stretch *stretch, int node, int64 cpus)
{
	if (node == NO_NODE)
		return;

	NodeCalendar *own = &calendar->nodes[node];

	CHECK_FOR_INTERRUPTS();
	node_bits_add(reservation->members, node);
	if (own->list.count == 0 || own->list.items[own->list.count - 1].stretch != stretch)
		*vector_push(own->list) = (NodeStretch){stretch, NULL, cpus};
	own->has_parts |= cpus > 0;
}

/* Returns how many it names. A node in `cpus` is held in part, even if `nodes` has it too. */
static int64
add_nodes(Calendar *calendar, const Cluster *cluster, Reservation *reservation,
		  const Stretch *stretch, const JsonNode **members)
{
	Strings names = names_or_none(members[NODES]);
	bool has_all = !json_given(members[NODES]) && !json_given(members[CPUS]);

	if (json_given(members[CPUS]))
		json_foreach(part, json_expect(members[CPUS], JSON_OBJECT))
			add_node(calendar, reservation, stretch, cluster_find_node(cluster, part->key),
					 json_integer_within(part, 1, PG_INT32_MAX) * MILLI);
	for (int i = 0; i < names.count; i++)
		add_node(calendar, reservation, stretch, cluster_find_node(cluster, names.items[i]), 0);
	for (int node = 0; has_all && node < cluster->count; node++)
		add_node(calendar, reservation, stretch, node, 0);
	return has_all ? cluster->count : names.count;
}

/* Only whole days go by the wall clock. */
static LocalRepeats *
read_zone(const JsonNode *name, int64 every)
{
	if (!json_given(name))
		return NULL;

	pg_tz *zone = zone_named(json_string(name));

	if (every == 0 || every % SECS_PER_DAY != 0)
		return NULL;

	LocalRepeats *local = palloc0(sizeof(LocalRepeats));

	local->zone = zone;
	return local;
}

/* Returns how many nodes it names. */
static int64
read_stretch(Calendar *calendar, const Cluster *cluster, const JsonNode *object, Stretch *stretch)
{
	const JsonNode *members[KEYS];

	json_members(object, keys, END + 1, members);

	Reservation *reservation = enter_reservation(calendar, cluster, members);

	*stretch = (Stretch){reservation,
						 {iso_time_of(members[START]), iso_time_of(members[END])},
						 .every = seconds_or(members[EVERY], 0)};
	if (period_is_empty(stretch->given))
		json_fail(object, "reservation \"%s\" must end after it starts", reservation->name);
	if (json_given(members[EVERY]) && (stretch->every < SECS_PER_HOUR || stretch->every > YEAR))
		json_fail(object, "\"every\" of reservation \"%s\" must be from an hour to a year",
				  reservation->name);
	stretch->local = read_zone(members[TIMEZONE], stretch->every);
	*vector_push(reservation->stretches) = stretch;
	calendar->longest_period = Max(calendar->longest_period, stretch->every);
	return add_nodes(calendar, cluster, reservation, stretch, members);
}

static int
compare_starts(const void *left, const void *right, void *unused)
{
	const Stretch *a = ((const NodeStretch *) left)->stretch,
				  *b = ((const NodeStretch *) right)->stretch;

	return a->given.start != b->given.start ? three_way(a->given.start, b->given.start)
											: three_way(a, b);
}

/* One that floats is ahead at any time, so it goes first. */
static int
compare_stretches(const void *left, const void *right, void *unused)
{
	int order = three_way(((const NodeStretch *) right)->stretch->reservation->flags & FLOATS,
						  ((const NodeStretch *) left)->stretch->reservation->flags & FLOATS);

	return order != 0 ? order : compare_starts(left, right, NULL);
}

static void
put_in_order(NodeCalendar *own)
{
	const Stretch *latest = NULL;

	if (own->list.count > 1)
		qsort_interruptible(own->list.items, own->list.count, sizeof(NodeStretch),
							compare_stretches, NULL);
	for (int i = 0; i < own->list.count; i++)
	{
		const Stretch *stretch = own->list.items[i].stretch;

		if (latest == NULL || stretch_is_endless(stretch) ||
			(!stretch_is_endless(latest) && stretch->given.end > latest->given.end))
			latest = stretch;
		own->list.items[i].latest = latest;
	}
}

/* Make room for the first turns, which calendar_move fills in. */
static void
list_turns(Calendar *calendar)
{
	for (int i = 0; i < calendar->stretches.count; i++)
	{
		const Stretch *stretch = &calendar->stretches.items[i];

		if (stretch->reservation->flags & FLOATS)
			continue;
		*vector_push(calendar->first_turns) = 0;
		*vector_push(calendar->first_turns) = 0;
		if (stretch->every > 0)
			*vector_push(calendar->recurring) = stretch;
	}
}

Calendar *
calendar_new(const Cluster *cluster, const JsonNode *option)
{
	if (!json_given(option) || json_expect(option, JSON_ARRAY)->first == NULL)
		return NULL;

	Calendar *calendar = palloc0(sizeof(Calendar));
	int64 size = 0;
	int next = 0;

	name_table_init(&calendar->names, sizeof(Reservation *));
	calendar->origin = NO_TIME;
	calendar->nodes = new_array(NodeCalendar, cluster->count);

	/* The vector must have its size before any stretch is pointed at. */
	json_foreach(element, option)
		(void) vector_push(calendar->stretches);
	json_foreach(element, option)
	{
		size += read_stretch(calendar, cluster, element, &calendar->stretches.items[next++]);
		if (calendar->stretches.count > MAX_STRETCHES || size > MAX_NODE_STRETCHES)
			ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("a site has at most %d reservations, of %d nodes in all", MAX_STRETCHES,
						   MAX_NODE_STRETCHES));
	}
	for (int node = 0; node < cluster->count; node++)
		put_in_order(&calendar->nodes[node]);
	for (int i = 0; i < calendar->reservations.count; i++)
	{
		const Reservation *reservation = calendar->reservations.items[i];

		if ((reservation->flags & (IS_MAGNETIC | FLOATS)) == IS_MAGNETIC)
			*vector_push(calendar->magnets) = reservation;
	}
	list_turns(calendar);
	return calendar;
}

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

		stretch->first = window_of(stretch->given, origin);
		if (stretch->local)
			*stretch->local = (LocalRepeats){stretch->local->zone, origin};
		calendar->settled = Max(calendar->settled, stretch->first.end);
		reservation->last_end =
			stretch_is_endless(stretch) ? NEVER : Max(reservation->last_end, stretch->first.end);
		if (reservation->flags & FLOATS)
			continue;
		calendar->first_turns.items[turns++] = stretch->first.start;
		calendar->first_turns.items[turns++] = stretch->first.end;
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

/* Once only repeats are left, two rounds of them show all that will ever come. */
int64
calendar_horizon(const Calendar *calendar, int64 time)
{
	if (calendar->longest_period == 0)
		return NEVER;
	return Min(Max(time, calendar->settled), time + 5 * YEAR) + 2 * calendar->longest_period;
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
