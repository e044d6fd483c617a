#include "answer/past_reservations.h"

#include "answer/present_nodes.h"
#include "common/json_text.h"
#include "read/slurm/site_values.h"
#include "sim/nodes/rerun.h"

/* The listing has only its sum of cpus. If the nodes have more, each gives the same part of its own. */
static void
write_parts(StringInfo json, const NodeEvent *event, Strings nodes, const NameTable *cpus)
{
	double held = event->resources ? (double) event->resources->core[RESOURCE_CPU] : 0, all = 0;
	double *own = new_array(double, nodes.count);

	for (int i = 0; i < nodes.count; i++)
	{
		const NameEntry *entry = name_table_find(cpus, span_of(nodes.items[i]));

		own[i] = entry ? *(double *) name_payload(cpus, entry) : 0;
		all += own[i];
	}
	if (held <= 0 || held >= all || event->kind == EVENT_MAINTENANCE)
		return;
	json_write_open(json, "cpus", '{');
	for (int i = 0; i < nodes.count; i++)
		json_write_integer(json, nodes.items[i],
						   (int64) fmin(fmax(ceil(own[i] * held / all / MILLI), 1), PG_INT32_MAX));
	appendStringInfoChar(json, '}');
}

/* A maintenance of all nodes would have been one of further nodes too. */
static bool
are_all(Strings nodes, const NameTable *cpus)
{
	int count = 0;

	for (int i = 0; i < nodes.count; i++)
		count += name_table_find(cpus, span_of(nodes.items[i])) != NULL;
	return count > 1 && count == cpus->entries.count;
}

static void
write_event(StringInfo json, const NodeEvent *event, Strings nodes, const NameTable *cpus)
{
	Period during = period_overlap(event->during, (Period){EARLIEST_TIME, END_OF_REPLAY});
	const char *maintenance = "MAINT";

	json_write_open(json, NULL, '{');
	json_write_string(json, "name", event->name ? event->name : "(no name)");
	json_write_string(json, "id", event->id);
	json_write_time(json, "start", during.start);
	json_write_time(json, "end", during.end);
	if (event->kind != EVENT_MAINTENANCE || !are_all(nodes, cpus))
	{
		json_write_open(json, "nodes", '[');
		for (int i = 0; i < nodes.count; i++)
			json_write_string(json, NULL, nodes.items[i]);
		appendStringInfoChar(json, ']');
	}
	write_parts(json, event, nodes, cpus);
	json_write_names(json, "flags", (Strings){&maintenance, event->kind == EVENT_MAINTENANCE});
	appendStringInfoChar(json, '}');
}

/* Without `nodes` it is of all. */
static void
write_outage(StringInfo json, AbsenceKind kind, Period period, const Strings *nodes)
{
	const char *flag = kind == PLANNED ? "MAINT" : "OUTAGE";

	json_write_open(json, NULL, '{');
	json_write_string(json, "name", kind == PLANNED ? "(planned outage)" : "(outage)");
	json_write_time(json, "start", Max(period.start, EARLIEST_TIME + 1000 * USECS_PER_DAY));
	json_write_time(json, "end", Min(period.end, END_OF_REPLAY));
	json_write_names(json, "flags", (Strings){&flag, 1});
	if (nodes)
		json_write_names(json, "nodes", *nodes);
	appendStringInfoChar(json, '}');
}

typedef VECTOR(const char *) NodeNames;

/* The nodes that are out for the same time share an element. */
static void
write_outages(StringInfo json, const PastNodes *past, AbsenceKind kind)
{
	NameTable periods;

	name_table_init(&periods, sizeof(NodeNames));
	for (int i = 0; i < past->nodes.entries.count; i++)
	{
		const PastNode *node = past_node_at(past, i);

		for (int k = 0; node->serves && k < node->by_kind[kind].count; k++)
		{
			Span key = {(const char *) &node->by_kind[kind].items[k], sizeof(Period)};
			NodeNames *names = name_payload(&periods, name_table_enter(&periods, key));

			*vector_push(*names) = node->row->name;
		}
	}
	for (int i = 0; i < periods.entries.count; i++)
	{
		const NodeNames *names = name_payload(&periods, periods.entries.items[i]);
		Period period;

		CHECK_FOR_INTERRUPTS();
		memcpy(&period, periods.entries.items[i]->name, sizeof(Period));
		write_outage(json, kind, period, &(Strings){names->items, names->count});
	}
}

/* All absences but for the events' own reservations. */
static void
write_absences(StringInfo json, const PastNodes *past)
{
	write_outages(json, past, UNPLANNED);
	write_outages(json, past, PLANNED);
	for (int i = 0; i < past->of_all.count; i++)
		write_outage(json, UNPLANNED, past->of_all.items[i], NULL);
}

/* By node, as a double. */
static NameTable
cpus_in_service(const Machines *machines)
{
	NameTable cpus;

	name_table_init(&cpus, sizeof(double));
	for_each_machine(machine, machines)
		if (machine->total && !machine_is_down(machine, DT_NOEND))
			*(double *) name_payload(&cpus, name_table_enter(&cpus, span_of(machine->name))) =
				(double) machine->total->core[RESOURCE_CPU];
	return cpus;
}

Span
past_reservations(const PastNodes *past, Period period)
{
	const NodeEvents *events = past->events;
	NameTable cpus = cpus_in_service(&past->machines);
	StringInfoData json;

	json_object_begin(&json);
	json_write_open(&json, "reservations", '[');

	int empty = json.len;

	for (int i = 0; events && i < events->list.count; i++)
	{
		const NodeEvent *event = &events->list.items[i];
		Period during = period_overlap(event->during, (Period){EARLIEST_TIME, END_OF_REPLAY});

		CHECK_FOR_INTERRUPTS();
		if ((event->kind == EVENT_MAINTENANCE || event->kind == EVENT_RESERVATION) &&
			!period_is_empty(period_overlap(during, period)))
			write_event(&json, event, event_hosts(events, event), &cpus);
	}
	write_absences(&json, past);
	if (json.len == empty)
		return (Span){0};
	appendStringInfoChar(&json, ']');
	return json_object_finish(&json);
}

static void
write_events_ahead(StringInfo json, const Machines *machines, const NodeEvents *events,
				   TimestampTz now)
{
	NameTable cpus = cpus_in_service(machines);

	for_each_event(event, events)
	{
		CHECK_FOR_INTERRUPTS();
		if (event_closes_at(event, now) || event->during.start >= END_OF_REPLAY)
			continue;

		Strings nodes = event_hosts(events, event);

		if (event->kind == EVENT_MAINTENANCE || event->kind == EVENT_RESERVATION)
			write_event(json, event, nodes, &cpus);
		else
			write_outage(json, PLANNED, event->during, event_is_stop(event) ? NULL : &nodes);
	}
}

Span
reservations_ahead(Span options, const Machines *machines, const NodeEvents *events,
				   TimestampTz now)
{
	StringInfoData json;

	json_object_begin(&json);
	json_write_open(&json, "reservations", '[');
	json_copy_elements(&json, options, "reservations");

	int empty = json.len;

	for (const Machine *row = machines->dated.items;
		 row < machines->dated.items + machines->dated.count; row++)
		if (row->service == OUT_OF_SERVICE && machine_is_in_maintenance(row) &&
			row->valid.start > now && row->valid.start < END_OF_REPLAY)
			write_outage(&json, PLANNED, row->valid, &(Strings){(const char *[]){row->name}, 1});
	if (events->list.count > 0)
		write_events_ahead(&json, machines, events, now);
	if (json.len == empty)
		return (Span){0};
	appendStringInfoChar(&json, ']');
	return json_object_finish(&json);
}
