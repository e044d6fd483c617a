#include "share/entitlements.h"

/* The ledger's column after the job classes. */
#define DEMAND JOB_CLASSES

/* Demand is executing plus queued, or 0 after a larger refund. An inheriting share's counts as its host's own. */
static double *
book_demand(Ledger *ledger)
{
	const ShareTree *tree = ledger->tree;
	double *own = new_array(double, tree->count + 1);

	for (int line = 0; line < ledger_lines(ledger); line++)
	{
		ExactSum *sums = ledger_sums(ledger, line);

		exact_merge(&sums[DEMAND], &sums[JOBS_EXECUTING]);
		exact_merge(&sums[DEMAND], &sums[JOBS_QUEUED]);

		double demand = exact_round(&sums[DEMAND]);

		if (demand < 0)
			exact_clear(&sums[DEMAND]);
		else if (line < tree->count)
		{
			int owner = tree->nodes[line].inherit ? tree->nodes[line].host : line;

			own[owner + 1] += demand;
		}
	}
	for (int column = 0; column < ledger->columns; column++)
		ledger_roll_up(ledger, column);
	return own;
}

double
capacity_in_use(double executing, double queued)
{
	return executing > 0 ? executing : fmax(queued, 0);
}

Entitlements
share_entitle(const ShareTree *tree, const ShareUsage *usage, double capacity, bool additive,
			  const JobStates *states)
{
	Ledger *ledger = ledger_new(tree, DEMAND + 1);
	ShareFamilies families = share_families_by_priority(tree);

	ledger_book(ledger, 0, usage, states);

	double *own = book_demand(ledger);
	Entitlements result = {
		.ledger = ledger,
		.executing = ledger_amounts(ledger, JOBS_EXECUTING, 1),
		.queued = ledger_amounts(ledger, JOBS_QUEUED, 1),
		.demand = ledger_amounts(ledger, DEMAND, 1),
	};

	if (isnan(capacity))
		capacity = capacity_in_use(ledger_total(ledger, JOBS_EXECUTING, 1),
								   ledger_total(ledger, JOBS_QUEUED, 1));
	ledger_drop_sums(ledger);
	result.steady = new_array(double, ledger_lines(ledger));
	result.entitled = new_array(double, ledger_lines(ledger));
	result.limited_by = new_array(ShareLimit, ledger_lines(ledger));

	double *min = new_array(double, tree->count), *max = new_array(double, tree->count);
	DivisionRules rules = {&families, min, max, additive};

	for (int share = 0; share < tree->count; share++)
	{
		min[share] = tree->nodes[share].min;
		max[share] = tree->nodes[share].max;
	}
	share_divide(&rules, capacity, NULL, result.steady, result.limited_by);
	share_divide(&rules, capacity, own, result.entitled, result.limited_by);

	for (int line = 0; line < ledger_lines(ledger); line++)
		if (result.entitled[line] >= result.demand[line])
		{
			/* Rounding must not lift a share over its demand. */
			result.entitled[line] = result.demand[line];
			result.limited_by[line] = LIMIT_DEMAND;
		}
		else if (line < tree->count && tree->nodes[line].inherit)
			result.limited_by[line] = LIMIT_WEIGHT;
	return result;
}
