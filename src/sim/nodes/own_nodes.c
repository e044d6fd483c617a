#include "sim/nodes/own_nodes.h"

/* How many more nodes it allows. */
static int
slack_of(const Check *check)
{
	return (int) fmin(fmax(check->allowed - check->meter->used, 0) / MILLI, MAX_POOL_NODES);
}

/* Of the limits on nodes that count any; or NULL. */
static const Check *
tightest_check(const Checks *checks)
{
	const Check *tightest = NULL;

	for (int i = 0; checks && i < checks->count; i++)
	{
		const Check *check = &checks->items[i];

		if (check->enforced && check->meter->nodes.count > 0 &&
			(tightest == NULL || slack_of(check) < slack_of(tightest)))
			tightest = check;
	}
	return tightest;
}

static int
count_with_room(const Meter *meter, const Nodes *nodes, const Ask *ask)
{
	int count = 0;

	for (int i = 0; i < meter->nodes.count; i++)
	{
		int number = meter->nodes.items[i].node;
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
static Grant *
search_within(Search *search, const Nodes *nodes, const Choice *choice, const Check *check,
			  int64 duration, const uint64 *withdrawn)
{
	const Meter *meter = check->meter;
	uint64 *barred = node_bits_all(nodes->cluster->count);
	int slack = slack_of(check);

	for (int i = 0; i < meter->nodes.count; i++)
		admit(barred, meter->nodes.items[i].node, withdrawn);

	Grant *grants = search_now(search, &choice->ask, duration, barred);

	if (grants == NULL && slack > 0)
	{
		Grant *anywhere = search_now(search, &choice->ask, duration, withdrawn);

		for_each_granted(node, grant, anywhere)
			if (slack > 0 && node_is_in(barred, node))
			{
				admit(barred, node, withdrawn);
				slack--;
			}
		grants = anywhere ? search_now(search, &choice->ask, duration, barred) : NULL;
		grants_free(anywhere);
	}
	pfree(barred);
	return grants;
}

Grant *
search_own_first(Search *search, const Nodes *nodes, const Choice *choice, int64 duration,
				 const uint64 *withdrawn)
{
	const Check *check = tightest_check(choice->checks);
	Grant *grants = NULL;

	if (check && count_with_room(check->meter, nodes, &choice->ask) > 0)
		grants = search_within(search, nodes, choice, check, duration, withdrawn);
	return grants ? grants : search_now(search, &choice->ask, duration, withdrawn);
}

Breach
breach_on_own_nodes(Search *search, const Nodes *nodes, const Choice *choice)
{
	const Checks *checks = choice->checks;
	const Check *check = tightest_check(checks);
	Breach alone = checks_breach_alone(checks, choice->amounts);
	Grant *grants = NULL;

	if (alone.meter)
		return alone;
	if (check && count_with_room(check->meter, nodes, &choice->ask) >=
					 Max(choice->ask.min_nodes - slack_of(check), 1))
	{
		search_forget(search);
		grants = search_within(search, nodes, choice, check, 0, NULL);
	}

	Breach breach = checks_breach_on(checks, choice->amounts, grants, nodes->now);

	grants_free(grants);
	return breach;
}
