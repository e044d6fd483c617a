#include "answer/input/supply.h"

#include "read/hostlist.h"

/* What adds up over time. While the controller is stopped, only what goes on running is up. */
typedef enum Quantity
{
	TOTAL,
	DOWN,
	PLANNED,
	STOPS,
	RUNNING_ON,
	QUANTITIES,
} Quantity;

typedef struct SupplyChange
{
	TimestampTz time;
	Quantity quantity;
	double amount;
} SupplyChange;

typedef struct Outage
{
	Period during;
	Quantity quantity; /* DOWN or PLANNED */
	double amount;
} Outage;

typedef VECTOR(Outage) Outages;

typedef struct NodePast
{
	const Machine *machine; /* its latest row, or NULL */
	double size;			/* by that; NaN if it is not known */
	Outages outages;		/* once they are settled, in order and apart */
} NodePast;

typedef struct SupplyStep
{
	TimestampTz from;
	SupplyParts parts;
} SupplyStep;

struct Supply
{
	SupplyPlan plan;
	bool goes_by_nodes; /* and not by what the events say that there was */
	NameTable nodes;
	VECTOR(SupplyChange) changes;
	VECTOR(SupplyStep) steps; /* the first is from the period's start */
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

static void
learn_nodes(Supply *supply)
{
	const Machines *machines = supply->plan.machines;

	for (int i = 0; machines && i < machines->dated.count; i++)
	{
		const Machine *machine = &machines->dated.items[i];
		NodePast *node = node_named(supply, machine->name);

		if (node->machine && node->machine->valid.start > machine->valid.start)
			continue;
		node->machine = machine;
		node->size = size_of(&supply->plan, machine);
	}
}

static Strings
hosts_of(const Supply *supply, const NodeEvent *event)
{
	Strings hosts;

	if (!hostlist_try_expand(span_of(event->nodes ? event->nodes : ""), &hosts))
		refuse("%s: %s is no list of nodes", supply->plan.events->source,
			   quoted(span_of(event->nodes)));
	return hosts;
}

static double
listed_amount(const Supply *supply, const NodeEvent *event)
{
	return event->resources ? counted_amount(supply->plan.resource, event->resources) : 0;
}

static void
add_stretch(Supply *supply, Quantity quantity, Period during, double amount)
{
	during = period_overlap(during, supply->plan.period);
	if (period_is_empty(during) || !(amount > 0))
		return;
	*vector_push(supply->changes) = (SupplyChange){during.start, quantity, amount};
	*vector_push(supply->changes) = (SupplyChange){during.end, quantity, -amount};
}

static void
add_outage(const Supply *supply, NodePast *node, Outage outage)
{
	outage.during = period_overlap(outage.during, supply->plan.period);
	if (!period_is_empty(outage.during) && outage.amount > 0)
		*vector_push(node->outages) = outage;
}

static void
tell_of_unknown_nodes(const Supply *supply)
{
	caveat(
		supply->plan.question,
		"%s tells of nodes that are not among today's, or whose size is not known, and those are left out",
		supply->plan.events->source);
}

static double
registered_amount(Supply *supply, const NodeEvent *event)
{
	if (!supply->goes_by_nodes)
		return listed_amount(supply, event);

	Strings hosts = hosts_of(supply, event);
	ExactSum sum = {0};

	for (int i = 0; i < hosts.count; i++)
	{
		const NodePast *node = node_named(supply, hosts.items[i]);

		if (node->machine == NULL)
			tell_of_unknown_nodes(supply);
		else if (is_selected(supply, node) && node->size > 0)
			exact_add(&sum, node->size);
	}
	return exact_round(&sum);
}

static void
add_untold(Supply *supply, const NodeEvent *nearest, Period during)
{
	during = period_overlap(during, supply->plan.period);
	if (period_is_empty(during))
		return;
	add_stretch(supply, TOTAL, during, registered_amount(supply, nearest));
	caveat(
		supply->plan.question,
		"%s does not tell of all the period. For the rest, the cluster counts as it was next to that time, with no outage.",
		supply->plan.events->source);
}

/* Before its first registration a cluster has nothing, unless jobs ran on it. */
static void
add_registrations(Supply *supply, const NodeEvent **rows, int count)
{
	Period before = {DT_NOBEGIN, rows[0]->during.start};

	if (use_curve_sum(&supply->plan.use, before) > 0)
		add_untold(supply, rows[0], before);
	for (int i = 0; i < count; i++)
	{
		TimestampTz next = i + 1 < count ? rows[i + 1]->during.start : DT_NOEND;
		Period told = {rows[i]->during.start, Min(rows[i]->during.end, next)};

		if (!period_is_empty(period_overlap(told, supply->plan.period)))
			add_stretch(supply, TOTAL, told, registered_amount(supply, rows[i]));
		add_untold(supply, rows[i], (Period){told.end, next});
	}
}

/* A row without dates tells only of the present, whatever its state. */
static void
add_machines(Supply *supply)
{
	const Machines *machines = supply->plan.machines;
	Period told = {machines->states_from, DT_NOEND};

	if (supply->plan.period.start < told.start)
		caveat(supply->plan.question,
			   "the history of %s has no change before %s, so until then all count as up",
			   machines->source, timestamptz_to_str(told.start));
	for (const Machine *row = machines->dated.items;
		 row < machines->dated.items + machines->dated.count; row++)
	{
		double size = machine_is_in(row, supply->plan.partitions) ? size_of(&supply->plan, row) : 0;

		CHECK_FOR_INTERRUPTS();
		add_stretch(supply, TOTAL, row->valid, size);
		if (row->service == SERVICE_UNKNOWN && machine_is_dated(row))
			caveat(supply->plan.question, "%s: the state %s is not known, and counts as up",
				   machines->source, quoted(span_of(row->state)));
		if (row->service == OUT_OF_SERVICE && (machine_is_dated(row) || told.start != DT_NOBEGIN))
			add_outage(supply, node_named(supply, row->name),
					   (Outage){period_overlap(row->valid, told),
								row->state && strcasestr(row->state, "maint") ? PLANNED : DOWN,
								size});
	}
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
		add_machines(supply);
	return supply->changes.count > 0 || is_listed;
}

static void
add_node_event(Supply *supply, const NodeEvent *event, const char *name)
{
	NodePast *node = node_named(supply, name);
	double amount = supply->goes_by_nodes ? 0 : listed_amount(supply, event);

	if (amount == 0 && !is_selected(supply, node))
		return;
	if (amount == 0 && isnan(node->size) && (supply->goes_by_nodes || event->resources == NULL))
		tell_of_unknown_nodes(supply);
	if (amount == 0 && (supply->goes_by_nodes || event->resources == NULL ||
						counts(supply->plan.resource, "node")))
		amount = node->size;
	add_outage(supply, node,
			   (Outage){event->during, event->kind == EVENT_OFF ? PLANNED : DOWN, amount});
}

/* Slurm lists only the cpus of a reservation. One that has all of those has all of the cluster. */
static double
amount_of_cluster(const Supply *supply, const NodeEvent *maintenance)
{
	const NodeEvent *cluster = NULL;

	for_each_event(event, supply->plan.events) if (event->kind == EVENT_CLUSTER &&
												   event->during.start <= maintenance->during.start)
		cluster = event;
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
	Strings hosts = hosts_of(supply, reservation);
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
	bool is_outage = event->kind == EVENT_DOWN || event->kind == EVENT_OFF;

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
	else if (is_outage && event->name)
		add_node_event(supply, event, event->name);
	else if (event_is_stop(event))
	{
		add_stretch(supply, STOPS, during, 1);
		add_stretch(supply, RUNNING_ON, during,
					use_curve_sum(&supply->plan.use, during) /
						seconds_between(during.start, during.end));
	}
}

static int
compare_outages(const void *left, const void *right, void *unused)
{
	const Outage *a = left, *b = right;

	if (a->during.start != b->during.start)
		return three_way(a->during.start, b->during.start);
	return three_way(b->amount, a->amount);
}

/* Those of one quantity, each beginning no earlier than the one before ends. */
static Outages
outages_apart(const Outages *all, Quantity quantity)
{
	Outages apart = {0};
	TimestampTz reached = DT_NOBEGIN;

	for (const Outage *outage = all->items; outage < all->items + all->count; outage++)
		if (outage->quantity == quantity && outage->during.end > reached)
		{
			*vector_push(apart) = (Outage){
				{Max(outage->during.start, reached), outage->during.end}, quantity, outage->amount};
			reached = outage->during.end;
		}
	return apart;
}

/* A node that is down during its maintenance is down as planned. */
static void
settle_outages(Supply *supply, NodePast *node)
{
	if (node->outages.count == 0)
		return;
	qsort_interruptible(node->outages.items, node->outages.count, sizeof(Outage), compare_outages,
						NULL);

	Outages planned = outages_apart(&node->outages, PLANNED),
			down = outages_apart(&node->outages, DOWN);
	const Outage *next = planned.items, *end = planned.items + planned.count;

	node->outages.count = 0;
	for (Outage *rest = down.items; rest < down.items + down.count; rest++)
	{
		for (; next < end && next->during.start < rest->during.end; next++)
		{
			Period before = {rest->during.start, next->during.start};

			add_outage(supply, node, (Outage){before, DOWN, rest->amount});
			rest->during.start = Max(rest->during.start, next->during.end);
			if (next->during.end > rest->during.end)
				break;
			add_outage(supply, node, *next);
		}
		add_outage(supply, node, *rest);
	}
	for (; next < end; next++)
		add_outage(supply, node, *next);
	for (int i = 0; i < node->outages.count; i++)
		add_stretch(supply, node->outages.items[i].quantity, node->outages.items[i].during,
					node->outages.items[i].amount);
}

static int
compare_changes(const void *a, const void *b, void *unused)
{
	return three_way(((const SupplyChange *) a)->time, ((const SupplyChange *) b)->time);
}

static SupplyParts
parts_of(const ExactSum *sums)
{
	SupplyParts parts = {exact_round(&sums[TOTAL])};

	parts.planned_down = Min(exact_round(&sums[PLANNED]), parts.total);
	parts.up = Max(parts.total - parts.planned_down - exact_round(&sums[DOWN]), 0);
	if (!exact_is_zero(&sums[STOPS]))
		parts.up = Min(parts.up, exact_round(&sums[RUNNING_ON]));
	parts.down = parts.total - parts.planned_down - parts.up;
	return parts;
}

static void
make_steps(Supply *supply)
{
	const SupplyChange *change = supply->changes.items, *end = change + supply->changes.count;
	ExactSum sums[QUANTITIES] = {0};

	if (supply->changes.count > 0)
		qsort_interruptible(supply->changes.items, supply->changes.count, sizeof(SupplyChange),
							compare_changes, NULL);
	for (TimestampTz time = supply->plan.period.start;; time = change->time)
	{
		CHECK_FOR_INTERRUPTS();
		for (; change < end && change->time == time; change++)
			exact_add(&sums[change->quantity], change->amount);
		*vector_push(supply->steps) = (SupplyStep){time, parts_of(sums)};
		if (change == end)
			break;
	}
}

Supply *
supply_find(const SupplyPlan *plan)
{
	Supply *supply = palloc0(sizeof(Supply));

	supply->plan = *plan;
	name_table_init(&supply->nodes, sizeof(NodePast));
	learn_nodes(supply);
	if (!add_total(supply))
		return NULL;
	for (int i = 0; plan->events && i < plan->events->list.count; i++)
		add_event(supply, &plan->events->list.items[i]);
	for (int i = 0; i < supply->nodes.entries.count; i++)
		settle_outages(supply, name_payload(&supply->nodes, supply->nodes.entries.items[i]));
	make_steps(supply);
	return supply;
}

/* The last one that begins by then. */
static const SupplyStep *
step_at(const Supply *supply, TimestampTz time)
{
	const SupplyStep *first = supply->steps.items;

	for (int count = supply->steps.count; count > 1; count -= count / 2)
		if (first[count / 2].from <= time)
			first += count / 2;
	return first;
}

SupplyParts
supply_during(const Supply *supply, Period during)
{
	const SupplyStep *end = supply->steps.items + supply->steps.count;
	ExactSum total = {0}, down = {0}, planned = {0}, up = {0};
	uint64 whole = during.end - during.start;

	for (const SupplyStep *step = step_at(supply, during.start);
		 step < end && step->from < during.end; step++)
	{
		Period part =
			period_overlap(during, (Period){step->from, step + 1 < end ? step[1].from : DT_NOEND});

		CHECK_FOR_INTERRUPTS();
		exact_add_times(&total, step->parts.total, part.end - part.start);
		exact_add_times(&down, step->parts.down, part.end - part.start);
		exact_add_times(&planned, step->parts.planned_down, part.end - part.start);
		exact_add_times(&up, step->parts.up, part.end - part.start);
	}
	return (SupplyParts){exact_quotient(&total, whole), exact_quotient(&down, whole),
						 exact_quotient(&planned, whole), exact_quotient(&up, whole)};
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
	ExactSum sum = {0};

	for (const HeldNode *held = holdings->nodes.items;
		 held < holdings->nodes.items + holdings->nodes.count; held++)
	{
		const Outages *outages = &held->node->outages;
		int64 length = during.end - during.start;

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < outages->count; i++)
		{
			Period lost = period_overlap(during, outages->items[i].during);

			length -= lost.end - lost.start;
		}
		exact_add_times(&sum, held->amount, length);
	}
	return exact_quotient(&sum, during.end - during.start);
}
