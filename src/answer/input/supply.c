#include "answer/input/supply.h"

typedef struct NodePast
{
	const Machine *machine; /* its latest row, or NULL */
	double size;			/* by that; NaN if it is not known */
	Outages outages;		/* once they are settled, in order and apart */
} NodePast;

struct Supply
{
	SupplyPlan plan;
	bool goes_by_nodes; /* and not by what the events say that there was */
	bool has_told_of_unknown;
	NameTable nodes;
	SupplyCurve curve;
};

typedef struct HeldNode
{
	NodePast *node;
	double amount;
} HeldNode;

struct Holdings
{
	VECTOR(HeldNode) nodes;
};

static NodePast *
node_named(Supply *supply, const char *name)
{
	int count = supply->nodes.entries.count;
	NodePast *node = name_payload(&supply->nodes, name_table_enter(&supply->nodes, span_of(name)));

	CHECK_FOR_INTERRUPTS();
	if (supply->nodes.entries.count > count)
		node->size = counts(supply->plan.resource, "node") ? 1 : NAN;
	return node;
}

static bool
is_selected(const Supply *supply, const NodePast *node)
{
	Strings partitions = supply->plan.partitions;

	return partitions.count == 0 || (node->machine && machine_is_in(node->machine, partitions));
}

static double
size_of(const SupplyPlan *plan, const Machine *machine)
{
	return machine_amount(machine, plan->counting, plan->resource, plan->partitions);
}

/* Each goes by its latest row. */
static void
learn_nodes(Supply *supply, const Machine *rows, int count)
{
	for (const Machine *row = rows; row < rows + count; row++)
	{
		NodePast *node = node_named(supply, row->name);

		if (node->machine && node->machine->valid.start > row->valid.start)
			continue;
		node->machine = row;
		node->size = size_of(&supply->plan, row);
	}
}

static double
listed_amount(const Supply *supply, const NodeEvent *event)
{
	return event->resources ? counted_amount(supply->plan.resource, event->resources) : 0;
}

static void
add_outage(const Supply *supply, NodePast *node, Outage outage)
{
	outage.during = period_overlap(outage.during, supply->plan.period);
	if (!period_is_empty(outage.during) && outage.amount > 0)
		*vector_push(node->outages) = outage;
}

static void
tell_of_unknown_node(Supply *supply, const char *name)
{
	if (!supply->has_told_of_unknown)
		caveat(
			supply->plan.question,
			"%s tells of %s, and perhaps of other nodes, whose size or partitions are not known. Those are left out.",
			supply->plan.events->source, quoted(span_of(name)));
	supply->has_told_of_unknown = true;
}

/* What the cluster has by one of its registrations. */
static double
registered_amount(Supply *supply, const NodeEvent *event)
{
	if (!supply->goes_by_nodes)
		return listed_amount(supply, event);

	Strings hosts = event_hosts(supply->plan.events, event);
	ExactSum sum = {0};

	for (int i = 0; i < hosts.count; i++)
	{
		const NodePast *node = node_named(supply, hosts.items[i]);

		if (node->machine == NULL)
			tell_of_unknown_node(supply, hosts.items[i]);
		else if (is_selected(supply, node) && node->size > 0)
			exact_add(&sum, node->size);
	}
	return exact_round(&sum);
}

/* A time that no registration covers. */
static void
add_untold(Supply *supply, const NodeEvent *nearest, Period during)
{
	during = period_overlap(during, supply->plan.period);
	if (period_is_empty(during))
		return;
	curve_add(&supply->curve, TOTAL, during, registered_amount(supply, nearest));
	caveat(
		supply->plan.question,
		"%s does not tell of all the period. For the rest, the cluster counts as it was next to that time, with no outage.",
		supply->plan.events->source);
}

/* A row without dates tells only of the present, whatever its state. */
static Period
time_of_state(const Supply *supply, const Machine *row)
{
	const Machines *machines = supply->plan.machines;

	if (machines->states_from == DT_NOBEGIN || row->valid.start != DT_NOBEGIN)
		return machine_is_dated(row) ? row->valid : (Period){0};
	return (Period){machines->states_from, row->valid.end};
}

/* Returns whether any has the resource. */
static bool
add_machines(Supply *supply, Period within)
{
	const Machines *machines = supply->plan.machines;
	bool has_any = false, is_untold = false;

	for (const Machine *row = machines->dated.items;
		 row < machines->dated.items + machines->dated.count; row++)
	{
		double size = machine_is_in(row, supply->plan.partitions) ? size_of(&supply->plan, row) : 0;
		Quantity quantity = row->state && strcasestr(row->state, "maint") ? PLANNED : DOWN;

		CHECK_FOR_INTERRUPTS();
		has_any |= size > 0;
		is_untold |= row->valid.start == DT_NOBEGIN && within.start < machines->states_from;
		curve_add(&supply->curve, TOTAL, period_overlap(row->valid, within), size);
		if (row->service == OUT_OF_SERVICE)
			add_outage(
				supply, node_named(supply, row->name),
				(Outage){period_overlap(time_of_state(supply, row), within), quantity, size});
	}
	if (is_untold)
		caveat(supply->plan.question,
			   "the history of %s has no change before %s, so until then all count as up",
			   machines->source, timestamptz_to_str(machines->states_from));
	return has_any;
}

/* Before its first registration a cluster has nothing, unless jobs ran on it. After the last, the nodes may tell. */
static void
add_registrations(Supply *supply, const NodeEvent **rows, int count)
{
	const SupplyPlan *plan = &supply->plan;
	Period before = {DT_NOBEGIN, rows[0]->during.start};
	Period after = period_overlap((Period){rows[count - 1]->during.end, DT_NOEND}, plan->period);

	if (use_curve_sum(&plan->use, before) > 0)
		add_untold(supply, rows[0], before);
	for (int i = 0; i < count; i++)
	{
		TimestampTz next = i + 1 < count ? rows[i + 1]->during.start : rows[i]->during.end;
		Period told = {rows[i]->during.start, Min(rows[i]->during.end, next)};

		if (!period_is_empty(period_overlap(told, plan->period)))
			curve_add(&supply->curve, TOTAL, told, registered_amount(supply, rows[i]));
		add_untold(supply, rows[i], (Period){told.end, next});
	}
	if (period_is_empty(after) || plan->machines == NULL)
		return add_untold(supply, rows[count - 1], after);
	add_machines(supply, after);
	caveat(plan->question, "%s ends at %s. From then on, %s tells what was up.",
		   plan->events->source, timestamptz_to_str(rows[count - 1]->during.end),
		   plan->machines->source);
}

/* Returns false if nothing says what there was. */
static bool
add_total(Supply *supply)
{
	const SupplyPlan *plan = &supply->plan;
	VECTOR(const NodeEvent *) rows = {0};
	bool is_listed = false, has_hosts = false;

	for (int i = 0; plan->events && i < plan->events->list.count; i++)
	{
		const NodeEvent *event = &plan->events->list.items[i];

		if (event->kind != EVENT_CLUSTER)
			continue;
		*vector_push(rows) = event;
		is_listed |= listed_amount(supply, event) > 0;
		has_hosts |= event->nodes != NULL;
	}
	supply->goes_by_nodes =
		!is_listed || plan->partitions.count > 0 ||
		(counts(plan->resource, "billing") && option_given(plan->question, OPTION_BILLING));
	if (supply->goes_by_nodes && plan->machines == NULL)
		return false;
	if (!supply->goes_by_nodes || has_hosts)
		add_registrations(supply, rows.items, rows.count);
	else
		return add_machines(supply, plan->period);
	return supply->curve.changes.count > 0 ||
		   (is_listed && rows.items[0]->during.start < plan->period.end);
}

static void
add_node_event(Supply *supply, const NodeEvent *event, const char *name, int nodes)
{
	NodePast *node = node_named(supply, name);
	double amount = supply->goes_by_nodes ? 0 : listed_amount(supply, event) / nodes;

	/* Unless the event tells how much it takes, it takes the node. */
	if (amount == 0)
	{
		bool needs_size = supply->goes_by_nodes || event->resources == NULL;

		if (!is_selected(supply, node))
			return;
		if (needs_size && isnan(node->size))
			tell_of_unknown_node(supply, name);
		if (needs_size || counts(supply->plan.resource, "node"))
			amount = node->size;
	}
	add_outage(supply, node,
			   (Outage){event->during, event->kind == EVENT_OFF ? PLANNED : DOWN, amount});
}

/* Slurm lists only the cpus of a reservation. One that has all of those has all of the cluster. */
static double
amount_of_cluster(const Supply *supply, const NodeEvent *maintenance)
{
	const NodeEvent *cluster = NULL;

	for_each_event(event, supply->plan.events)
	{
		if (event->kind == EVENT_CLUSTER && event->during.start <= maintenance->during.start)
			cluster = event;
	}
	if (cluster && cluster->resources && maintenance->resources &&
		maintenance->resources->core[RESOURCE_CPU] >= cluster->resources->core[RESOURCE_CPU])
		return listed_amount(supply, cluster);
	return 0;
}

/* What a reservation lists is spread over its nodes, by their sizes where all are known. */
const Holdings *
supply_holdings(Supply *supply, const NodeEvent *reservation)
{
	Holdings *holdings = palloc0(sizeof(Holdings));
	Strings hosts = event_hosts(supply->plan.events, reservation);
	double listed = listed_amount(supply, reservation), sizes = 0;
	bool takes_nodes = reservation->kind == EVENT_MAINTENANCE || reservation->resources == NULL;

	for (int i = 0; i < hosts.count; i++)
		sizes += node_named(supply, hosts.items[i])->size;
	if (listed == 0 && takes_nodes && isnan(sizes) && !supply->goes_by_nodes)
		listed = amount_of_cluster(supply, reservation);
	if (listed == 0 && takes_nodes && isnan(sizes))
		caveat(supply->plan.question,
			   "it is not known how much %s the nodes of a maintenance have, so that counts as up",
			   supply->plan.resource->name);

	/* One that names no node gets one of its own. No real node's name begins with a space. */
	if (hosts.count == 0 && supply->plan.partitions.count == 0)
		*vector_push(holdings->nodes) = (HeldNode){
			node_named(supply, psprintf(" %s", reservation->name ? reservation->name : "")),
			listed};
	for (int i = 0; i < hosts.count; i++)
	{
		NodePast *node = node_named(supply, hosts.items[i]);
		double amount = sizes > 0 ? node->size * (listed / sizes) : listed / hosts.count;

		if (listed == 0 && takes_nodes)
			amount = node->size;
		if (amount > 0 && is_selected(supply, node))
			*vector_push(holdings->nodes) = (HeldNode){node, amount};
	}
	return holdings;
}

static void
add_event(Supply *supply, const NodeEvent *event)
{
	Period during = period_overlap(event->during, supply->plan.period);

	if (period_is_empty(during))
		return;
	if (event->kind == EVENT_UNCLEAR && event->name)
		caveat(
			supply->plan.question,
			"maintenance and other reservations are left out, since their listing lacks some of sacctmgr's fields NodeName, Flags and Associations");
	else if (event->kind == EVENT_UNCLEAR)
		caveat(supply->plan.question,
			   "maintenance and other reservations are left out, since the site did not list them");
	else if (event->kind == EVENT_MAINTENANCE)
	{
		const Holdings *held = supply_holdings(supply, event);

		for (int i = 0; i < held->nodes.count; i++)
			add_outage(supply, held->nodes.items[i].node,
					   (Outage){during, PLANNED, held->nodes.items[i].amount});
	}
	else if (event_is_stop(event))
	{
		curve_add(&supply->curve, STOPS, during, 1);
		curve_add(&supply->curve, RUNNING_ON, during,
				  use_curve_sum(&supply->plan.use, during) /
					  seconds_between(during.start, during.end));
	}
	else if (event->kind == EVENT_DOWN || event->kind == EVENT_OFF)
	{
		Strings hosts = event_hosts(supply->plan.events, event);

		for (int i = 0; i < hosts.count; i++)
			add_node_event(supply, event, hosts.items[i], hosts.count);
	}
}

Supply *
supply_find(const SupplyPlan *plan)
{
	Supply *supply = palloc0(sizeof(Supply));

	supply->plan = *plan;
	supply->curve.period = plan->period;
	name_table_init(&supply->nodes, sizeof(NodePast));
	if (plan->machines)
	{
		learn_nodes(supply, plan->machines->list.items, plan->machines->list.count);
		learn_nodes(supply, plan->machines->dated.items, plan->machines->dated.count);
	}
	if (!add_total(supply))
		return NULL;
	for (int i = 0; plan->events && i < plan->events->list.count; i++)
		add_event(supply, &plan->events->list.items[i]);
	for (int i = 0; i < supply->nodes.entries.count; i++)
		curve_add_outages(
			&supply->curve,
			&((NodePast *) name_payload(&supply->nodes, supply->nodes.entries.items[i]))->outages);
	curve_finish(&supply->curve);
	return supply;
}

SupplyParts
supply_during(const Supply *supply, Period during)
{
	return curve_during(&supply->curve, during);
}

double
holdings_total(const Holdings *holdings)
{
	ExactSum sum = {0};

	for (int i = 0; i < holdings->nodes.count; i++)
		exact_add(&sum, holdings->nodes.items[i].amount);
	return exact_round(&sum);
}

double
holdings_up(const Holdings *holdings, Period during)
{
	int64 length = during.end - during.start;
	ExactSum sum = {0};

	for (const HeldNode *held = holdings->nodes.items;
		 held < holdings->nodes.items + holdings->nodes.count; held++)
	{
		CHECK_FOR_INTERRUPTS();
		exact_add_times(&sum, held->amount, length - outages_length(&held->node->outages, during));
	}
	return exact_quotient(&sum, length);
}
