#include "answer/past_nodes.h"

#include "read/slurm/site_values.h"
#include "sim/nodes/rerun.h"

typedef struct PastFinder
{
	PastNodes *past;
	const Machines *machines;
	Period during;	 /* of the real jobs */
	Period replayed; /* from then on, since a replay may take longer */
} PastFinder;

static int
compare_starts(const void *a, const void *b, void *unused)
{
	return three_way(((const Period *) a)->start, ((const Period *) b)->start);
}

static void
join_overlaps(Absences *list)
{
	int last = 0;

	if (list->count == 0)
		return;
	qsort_interruptible(list->items, list->count, sizeof(Period), compare_starts, NULL);
	for (int i = 1; i < list->count; i++)
	{
		if (list->items[i].start <= list->items[last].end)
			list->items[last].end = Max(list->items[last].end, list->items[i].end);
		else
			list->items[++last] = list->items[i];
	}
	list->count = last + 1;
}

static PastNode *
node_named(const PastNodes *past, const char *name)
{
	const NameEntry *entry = name_table_find(&past->nodes, span_of(name));

	return entry ? name_payload(&past->nodes, entry) : NULL;
}

/* The node may be NULL. */
static void
add_absence(const PastFinder *finder, PastNode *node, AbsenceKind kind, Period period)
{
	CHECK_FOR_INTERRUPTS();
	if (node == NULL || period_is_empty(period_overlap(period, finder->replayed)))
		return;
	*vector_push(node->by_kind[kind]) = period;
	finder->past->is_eventful |= period.start <= finder->during.end;
}

static int64
time_within(const Machine *row, Period during)
{
	Period common = period_overlap(row->valid, (Period){during.start, during.end + 1});

	return period_is_empty(common) ? 0 : common.end - common.start;
}

/* Today's come first, in their order. One that is gone counts if it was there in the time of the jobs. */
static void
list_nodes(const PastFinder *finder)
{
	NameTable *nodes = &finder->past->nodes;
	const Machines *machines = finder->machines;

	for_each_machine(machine, machines)
	{
		PastNode *node = name_payload(nodes, name_table_enter(nodes, span_of(machine->name)));

		node->row = node->today = machine;
	}
	for (const Machine *row = machines->dated.items;
		 machines->has_dates && row < machines->dated.items + machines->dated.count; row++)
	{
		int64 length = time_within(row, finder->during);
		PastNode *node = length > 0
							 ? name_payload(nodes, name_table_enter(nodes, span_of(row->name)))
							 : node_named(finder->past, row->name);

		CHECK_FOR_INTERRUPTS();
		if (node &&
			(node->row == NULL || (row->total && length > time_within(node->row, finder->during))))
			node->row = row;
	}
}

/* A row without a start does not tell since when its state holds. */
static void
add_rows(const PastFinder *finder, Period within)
{
	const Machines *machines = finder->machines;

	for (const Machine *row = machines->dated.items;
		 row < machines->dated.items + machines->dated.count; row++)
	{
		PastNode *node = node_named(finder->past, row->name);
		Period state = row->valid;

		CHECK_FOR_INTERRUPTS();
		if (node)
			*vector_push(node->present) = row->valid;
		if (state.start == DT_NOBEGIN)
			state.start = machines->states_from;
		if (row->service == OUT_OF_SERVICE && (state.start != DT_NOBEGIN || machine_is_dated(row)))
			add_absence(finder, node, machine_is_in_maintenance(row) ? PLANNED : UNPLANNED,
						period_overlap(state, within));
	}
	for (int i = 0; i < finder->past->nodes.entries.count; i++)
	{
		PastNode *node = past_node_at(finder->past, i);
		TimestampTz since = DT_NOBEGIN;

		if (node->present.count == 0)
			continue;
		join_overlaps(&node->present);
		*vector_push(node->present) = (Period){DT_NOEND, DT_NOEND};
		for (int k = 0; k < node->present.count; k++)
		{
			Period gap = {since, node->present.items[k].start};

			add_absence(finder, node, UNPLANNED, period_overlap(gap, within));
			since = node->present.items[k].end;
		}
	}
}

/* A list that has none of the nodes is of another cluster. */
static void
add_unregistered(const PastFinder *finder, const NodeEvent *registration, Period holds)
{
	PastNodes *past = finder->past;
	Strings hosts = event_hosts(past->events, registration);
	bool *is_listed = new_array(bool, past->nodes.entries.count), has_any = false;
	const char *unknown = NULL;

	for (int i = 0; i < hosts.count; i++)
	{
		const NameEntry *entry = name_table_find(&past->nodes, span_of(hosts.items[i]));

		if (entry)
			is_listed[entry->id] = true;
		else
			unknown = hosts.items[i];
		has_any |= entry != NULL;
	}
	if (has_any && unknown && holds.start <= finder->during.end)
		past->unknown = unknown;
	for (int i = 0; has_any && i < past->nodes.entries.count; i++)
		if (!is_listed[i])
			add_absence(finder, past_node_at(past, i), UNPLANNED, holds);
	pfree(is_listed);
}

/* Each holds until the next, and the first for all earlier time too. Returns until when they tell. */
static TimestampTz
add_registrations(const PastFinder *finder)
{
	const NodeEvents *events = finder->past->events;
	VECTOR(const NodeEvent *) rows = {0};

	for (int i = 0; events && i < events->list.count; i++)
		if (events->list.items[i].kind == EVENT_CLUSTER && events->list.items[i].nodes)
			*vector_push(rows) = &events->list.items[i];
	for (int i = 0; i < rows.count; i++)
	{
		Period holds = {i > 0 ? rows.items[i]->during.start : DT_NOBEGIN,
						i + 1 < rows.count ? rows.items[i + 1]->during.start
										   : rows.items[i]->during.end};

		if (!period_is_empty(period_overlap(holds, finder->replayed)))
			add_unregistered(finder, rows.items[i], holds);
	}
	return rows.count > 0 ? rows.items[rows.count - 1]->during.end : DT_NOBEGIN;
}

/* Slurm wakes a node that it has powered down, so that is no outage. */
static void
add_event(const PastFinder *finder, const NodeEvent *event, bool is_slurms)
{
	PastNodes *past = finder->past;
	AbsenceKind kind = event->kind == EVENT_DOWN ? UNPLANNED : PLANNED;

	if (period_is_empty(period_overlap(event->during, finder->replayed)))
		return;
	if (event->kind == EVENT_RESERVATION)
		past->is_eventful |= event->during.start <= finder->during.end;
	if (event->kind == EVENT_MAINTENANCE)
		kind = LISTED;
	else if (event->kind != EVENT_DOWN && (event->kind != EVENT_OFF || is_slurms))
		return;
	for (int i = 0; event_is_stop(event) && i < past->nodes.entries.count; i++)
		add_absence(finder, past_node_at(past, i), kind, event->during);
	if (event_is_stop(event))
		*vector_push(past->of_all) = event->during;

	Strings hosts = event_hosts(past->events, event);

	for (int i = 0; i < hosts.count; i++)
		add_absence(finder, node_named(past, hosts.items[i]), kind, event->during);
}

/* Returns false if a state of today, with no date, must stand for all the time. */
static bool
add_today(const PastFinder *finder, PastNode *node)
{
	const Machine *today = node->today;

	if (today == NULL || today->service != OUT_OF_SERVICE ||
		node_is_only_reserved(span_of(today->state)))
		return true;
	if (today->down_since == DT_NOBEGIN)
	{
		bool is_future = today->state && strcasestr(today->state, "futur");

		return (finder->past->events || finder->machines->has_dates) && !is_future;
	}
	add_absence(finder, node, machine_is_in_maintenance(today) ? PLANNED : UNPLANNED,
				(Period){today->down_since, today->valid.end});
	return true;
}

/* It went before the jobs came and is not back, or it came after they had ended. */
static bool
is_never_up(const PastFinder *finder, Absences absences)
{
	const Period *first = absences.items;

	return absences.count > 0 && first->start <= finder->during.start &&
		   (first->end == DT_NOEND ||
			(first->start == DT_NOBEGIN && first->end > finder->during.end));
}

static void
settle_node(const PastFinder *finder, PastNode *node)
{
	Machine then = *node->row;
	bool may_serve = add_today(finder, node);

	for (AbsenceKind kind = 0; kind < ABSENCE_KINDS; kind++)
	{
		join_overlaps(&node->by_kind[kind]);
		for (int i = 0; i < node->by_kind[kind].count; i++)
			*vector_push(node->all) = node->by_kind[kind].items[i];
	}
	join_overlaps(&node->all);
	may_serve &= !is_never_up(finder, node->by_kind[UNPLANNED]);
	node->serves = may_serve && then.total;
	finder->past->has_other_sizes |= node->row != node->today;
	then.service = may_serve ? IN_SERVICE : OUT_OF_SERVICE;
	then.down_since = DT_NOBEGIN;
	*vector_push(finder->past->machines.list) = then;
}

/* What takes the only node tells nothing of a second. */
static void
find_common_absences(PastNodes *past)
{
	Absences common = {0};
	int serving = 0;

	for (int i = 0; i < past->nodes.entries.count; i++)
	{
		const PastNode *node = past_node_at(past, i);
		Absences both = {0};

		CHECK_FOR_INTERRUPTS();
		if (!node->serves)
			continue;
		if (serving++ == 0)
			common = node->all;
		for (int a = 0, b = 0; a < common.count && b < node->all.count;)
		{
			Period overlap = period_overlap(common.items[a], node->all.items[b]);

			if (!period_is_empty(overlap))
				*vector_push(both) = overlap;
			if (common.items[a].end < node->all.items[b].end)
				a++;
			else
				b++;
		}
		common = both;
	}
	for (int i = 0; serving > 1 && i < common.count; i++)
		*vector_push(past->of_all) = common.items[i];
	join_overlaps(&past->of_all);
}

/* They go with the nodes. */
static const NodeEvents *
open_events(const Jobs *jobs, Period period)
{
	Question *question = jobs->question;

	if (option_given(question, OPTION_NODES) || option_given(question, OPTION_CPUS))
		return NULL;
	if (site_is_given(question) && !question->files->site &&
		!option_given(question, OPTION_NODES_TABLE))
		return events_of_site(question, jobs->inputs);
	return events_of_table(question, period);
}

static int
compare_names(const void *a, const void *b, void *unused)
{
	return natural_compare(((const Machine *) a)->name, ((const Machine *) b)->name);
}

const PastNodes *
past_nodes(const Jobs *jobs, const Machines *machines, Period during)
{
	PastNodes *past = palloc0(sizeof(PastNodes));
	PastFinder finder = {past, machines, during, {during.start, END_OF_REPLAY}};

	past->machines.source = machines->source;
	past->events = open_events(jobs, finder.replayed);
	name_table_init(&past->nodes, sizeof(PastNode));
	list_nodes(&finder);

	TimestampTz told_until = add_registrations(&finder);

	if (machines->has_dates)
		add_rows(&finder, (Period){told_until, DT_NOEND});
	for (int i = 0; past->events && i < past->events->list.count; i++)
		add_event(&finder, &past->events->list.items[i], site_is_given(jobs->question));
	for (int i = 0; i < past->nodes.entries.count; i++)
		settle_node(&finder, past_node_at(past, i));
	if (past->machines.list.count > 1)
		qsort_interruptible(past->machines.list.items, past->machines.list.count, sizeof(Machine),
							compare_names, NULL);
	find_common_absences(past);
	return past;
}

Absences
past_absences(const PastNodes *past, const char *node)
{
	return node_named(past, node) ? node_named(past, node)->all : past->of_all;
}
