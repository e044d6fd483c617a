#include "share/report.h"

/* The ledger's column after the job classes. */
#define PLEDGES JOB_CLASSES

/* One division rounds equal quotients alike, so what ties on paper ties here. */
RankKey
share_rank_key(const ShareTree *tree, int share, double used, double divisor)
{
	const char *name = share_name(tree, share);

	if (tree->nodes[share].inherit)
		return (RankKey){RANK_INHERITING, 0, name};
	if (divisor > 0)
		return (RankKey){RANK_COMPETING, used / divisor, name};
	return (RankKey){RANK_UNPLEDGED, 0, name};
}

int
share_rank_compare(const RankKey *a, const RankKey *b)
{
	if (a->class != b->class)
		return three_way(a->class, b->class);
	return a->quotient != b->quotient ? three_way(a->quotient, b->quotient)
									  : strcmp(a->name, b->name);
}

static int
compare_ranks(const void *a, const void *b, void *keys)
{
	return share_rank_compare((RankKey *) keys + *(const int *) a,
							  (RankKey *) keys + *(const int *) b);
}

void
share_rank(ShareFamilies *families, const double *used, const double *pledged, int *rank)
{
	const ShareTree *tree = families->tree;
	RankKey *keys = new_array(RankKey, tree->count);

	for (int i = 0; i < tree->count; i++)
		keys[i] = share_rank_key(tree, i, used[i], pledged ? pledged[i] : tree->nodes[i].weight);
	share_families_sort(families, compare_ranks, keys);
	share_families_rank(families, rank);
	pfree(keys);
}

static double *
pledge_by_percent(const Ledger *ledger, double capacity)
{
	double *pledged = new_array(double, ledger_lines(ledger));
	double whole = isnan(capacity) ? fmax(ledger_total(ledger, JOBS_EXECUTING, 1), 0) : capacity;

	for (int line = 0; line < ledger_lines(ledger); line++)
		pledged[line] = ledger_pledge(ledger, line, whole);
	return pledged;
}

ShareReport
share_report_make(const ShareTree *tree, const ShareUsage *usage, double capacity,
				  const ShareUsage *pledges, const JobStates *states)
{
	if (pledges && !isnan(capacity))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("capacity and pledges cannot both be given"),
				errhint("A capacity is split by percent; pledges are absolute amounts."));

	Ledger *ledger = ledger_new(tree, JOB_CLASSES + (pledges != NULL));

	ledger_book(ledger, 0, usage, states);
	if (pledges)
	{
		ledger_book(ledger, PLEDGES, pledges, NULL);
		ledger_refuse_negative(ledger, PLEDGES, "pledges");
	}
	for (int column = 0; column < ledger->columns; column++)
		ledger_roll_up(ledger, column);

	ShareFamilies families = share_families(tree);
	ShareReport report = {
		.ledger = ledger,
		.order = ledger_order(ledger),
		.executing = ledger_amounts(ledger, JOBS_EXECUTING, 1),
		.queued = ledger_amounts(ledger, JOBS_QUEUED, 1),
		.other = ledger_amounts(ledger, JOBS_OTHER, 1),
		.pledged =
			pledges ? ledger_amounts(ledger, PLEDGES, 1) : pledge_by_percent(ledger, capacity),
		.rank = new_array(int, ledger_lines(ledger)),
	};

	share_rank(&families, report.executing, pledges ? report.pledged : NULL, report.rank);
	return report;
}
