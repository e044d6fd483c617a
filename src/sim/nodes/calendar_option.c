/* The calendar from the option `reservations`. */
#include "sim/nodes/calendar.h"

#include "sim/nodes/option_values.h"

#define MAX_STRETCHES 100000
#define MAX_NODE_STRETCHES 20000000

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
	if (json_given(members[EVERY]) &&
		(stretch->every < SECS_PER_HOUR || stretch->every > LONGEST_PERIOD))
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
