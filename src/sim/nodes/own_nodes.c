#include "sim/nodes/own_nodes.h"

/* How many more nodes it allows. */
static int
slack_of(const LimitCheck *check)
{
	return (int) fmin(fmax(check->allowed - check->counter->used, 0) / MILLI, MAX_POOL_NODES);
}

/* Of the limits on nodes that count any; or NULL. */
static const LimitCheck *
tightest_check(const LimitChecks *checks)
{
	const LimitCheck *tightest = NULL;

	for (int i = 0; checks && i < checks->count; i++)
	{
		const LimitCheck *check = &checks->items[i];

		if (check->enforced && check->counter->nodes.count > 0 &&
			(tightest == NULL || slack_of(check) < slack_of(tightest)))
			tightest = check;
	}
	return tightest;
}

static int
count_with_room(const LimitCounter *counter, const Nodes *nodes, const NodeAsk *ask)
{
	int count = 0;

	for (int i = 0; i < counter->nodes.count; i++)
	{
		int number = counter->nodes.items[i].node;
		const NodeState *node = nodes_state(nodes, number);

		count +=
			node_is_in(ask->set->members, number) && ask_fits(ask, node->shape, node->free, false);
	}
	return count;
}

static void
admit(uint64 *barred, int node, const uint64 *withdrawn)
{
	if (withdrawn == NULL || !node_is_in(withdrawn, node))
		node_bits_remove(barred, node);
}

/* The counted nodes alone; else with as many others as are allowed, of those that it would get anyway. */
static Allotment *
search_within(Search *search, const Nodes *nodes, const PartitionChoice *choice,
			  const LimitCheck *check, int64 duration, const uint64 *withdrawn)
{
	const LimitCounter *counter = check->counter;
	uint64 *barred = node_bits_all(nodes->cluster->count);
	int slack = slack_of(check);

	for (int i = 0; i < counter->nodes.count; i++)
		admit(barred, counter->nodes.items[i].node, withdrawn);

	Allotment *allotments = search_now(search, &choice->ask, duration, barred);

	if (allotments == NULL && slack > 0)
	{
		Allotment *anywhere = search_now(search, &choice->ask, duration, withdrawn);

		for_each_allotted(node, allotment, anywhere)
			if (slack > 0 && node_is_in(barred, node))
			{
				admit(barred, node, withdrawn);
				slack--;
			}
		allotments = anywhere ? search_now(search, &choice->ask, duration, barred) : NULL;
		allotments_free(anywhere);
	}
	pfree(barred);
	return allotments;
}

Allotment *
search_own_first(Search *search, const Nodes *nodes, const PartitionChoice *choice, int64 duration,
				 const uint64 *withdrawn)
{
	const LimitCheck *check = tightest_check(choice->checks);
	Allotment *allotments = NULL;

	if (check && count_with_room(check->counter, nodes, &choice->ask) > 0)
		allotments = search_within(search, nodes, choice, check, duration, withdrawn);
	return allotments ? allotments : search_now(search, &choice->ask, duration, withdrawn);
}

Breach
breach_on_own_nodes(Search *search, const Nodes *nodes, const PartitionChoice *choice)
{
	const LimitChecks *checks = choice->checks;
	const LimitCheck *check = tightest_check(checks);
	Breach alone = checks_breach_alone(checks, choice->amounts);
	Allotment *allotments = NULL;

	if (alone.counter)
		return alone;
	if (check && count_with_room(check->counter, nodes, &choice->ask) >=
					 Max(choice->ask.min_nodes - slack_of(check), 1))
	{
		search_forget(search);
		allotments = search_within(search, nodes, choice, check, 0, NULL);
	}

	Breach breach = checks_breach_on(checks, choice->amounts, allotments, nodes->now);

	allotments_free(allotments);
	return breach;
}
