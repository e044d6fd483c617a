#include "answer/present_nodes.h"

/* They go with a table of nodes. A site's own files already tell all that Slurm's table does. */
static const UserTable *
find_table(const Question *question)
{
	bool has_site = site_is_given(question);

	if (option_given(question, OPTION_NODES) ||
		(has_site && !question->files->site && !option_given(question, OPTION_NODES_TABLE)))
		return NULL;

	const UserTable *table = user_table_after(question, OPTION_NODES_TABLE, EVENTS_SUFFIX);

	return table && has_site && events_table_is_slurms(table) ? NULL : table;
}

static void
tell_of_unknown_nodes(Question *question, const Machines *machines, const NodeEvents *events)
{
	NameTable names;

	name_table_init(&names, 0);
	for (int i = 0; i < machines->dated.count; i++)
		name_table_enter(&names, span_of(machines->dated.items[i].name));
	for_each_event(event, events)
	{
		Strings hosts = event_hosts(events, event);

		CHECK_FOR_INTERRUPTS();
		if (hosts.count == 0 && !event_is_stop(event))
			caveat(question, "%s: a row \"%s\" names no nodes, and is left out", events->source,
				   event_kind_names[event->kind]);
		for (int i = 0; i < hosts.count; i++)
			if (name_table_find(&names, span_of(hosts.items[i])) == NULL)
				return caveat(question, "%s tells of %s, which is no node of %s", events->source,
							  quoted(span_of(hosts.items[i])), machines->source);
	}
}

/* Slurm wakes a node that it has powered down, so that is no outage. */
const NodeEvents *
events_ahead(Question *question, const Machines *machines)
{
	const UserTable *table = find_table(question);
	const NodeEvents *all =
		table ? events_of_table(question, (Period){question->now, DT_NOEND}) : NULL;
	NodeEvents *events = palloc0(sizeof(NodeEvents));

	if (all == NULL)
		return events;

	bool is_slurms = events_table_is_slurms(table);

	events->source = all->source;
	for_each_event(event, all)
	{
		if (event->kind != EVENT_CLUSTER && event->kind != EVENT_UNCLEAR &&
			!(event->kind == EVENT_OFF && is_slurms))
			*vector_push(events->list) = *event;
	}
	if (!is_slurms)
		tell_of_unknown_nodes(question, machines, events);
	return events;
}

bool
event_closes_at(const NodeEvent *event, TimestampTz now)
{
	return event->during.start <= now &&
		   (event->kind == EVENT_DOWN || event->kind == EVENT_OFF ||
			(event->kind == EVENT_MAINTENANCE && event->during.end == DT_NOEND));
}

static bool
holds_whole_nodes_at(const NodeEvent *event, TimestampTz now)
{
	return event->during.start <= now &&
		   (event->kind != EVENT_RESERVATION || event->resources == NULL);
}

const Machines *
machines_closed_by(const Machines *machines, const NodeEvents *events, TimestampTz now, bool by_any)
{
	NameTable closed;
	bool closes_all = false;

	if (events->list.count == 0)
		return machines;
	name_table_init(&closed, 0);
	for_each_event(event, events)
	{
		if (!(by_any ? holds_whole_nodes_at(event, now) : event_closes_at(event, now)))
			continue;

		Strings hosts = event_hosts(events, event);

		CHECK_FOR_INTERRUPTS();
		closes_all |= event_is_stop(event);
		for (int i = 0; i < hosts.count; i++)
			name_table_enter(&closed, span_of(hosts.items[i]));
	}

	Machines *copy = palloc(sizeof(Machines));

	*copy = *machines;
	memset(&copy->list, 0, sizeof(copy->list));
	for_each_machine(machine, machines)
	{
		Machine each = *machine;

		if (closes_all || name_table_find(&closed, span_of(machine->name)))
		{
			each.service = OUT_OF_SERVICE;
			each.state = "down";
		}
		*vector_push(copy->list) = each;
	}
	return copy;
}
