/* No whole tree is ranked: two shares are compared where their paths part. */
#include "sim/nodes/ranks.h"

#include "share/report.h"

struct Ranks
{
	const Site *site;
	VECTOR(NamedAmount) capacity;
	double **held; /* by share, once it has run anything; then by resource */
	RankKey *keys; /* as they were last settled */
	bool *is_unsettled;
	VECTOR(int) unsettled;
};

/* By the dominant share over the weight. */
static RankKey
key_of(const Ranks *ranks, int share)
{
	const ShareTree *tree = ranks->site->tree;
	double weight = tree->nodes[share].weight, level = 0;

	for (int i = 0; ranks->held[share] && weight > 0 && i < ranks->capacity.count; i++)
		level =
			fmax(level, ranks->held[share][i] / weight / (double) ranks->capacity.items[i].amount);
	return share_rank_key(tree, share, level, weight > 0);
}

Ranks *
ranks_new(const Site *site)
{
	const Resources *total = &cluster_whole(site->cluster)->total;
	Ranks *ranks = palloc(sizeof(Ranks));
	int count = site->tree->count;

	*ranks = (Ranks){site, .held = new_array(double *, count), .keys = new_array(RankKey, count),
					 .is_unsettled = new_array(bool, count),
					 .unsettled = {new_array(int, count), 0, count}};
	for (int share = 0; share < count; share++)
		ranks->keys[share] = key_of(ranks, share);
	for (int core = 0; core < CORE_RESOURCES; core++)
		if (total->core[core] > 0)
			*vector_push(ranks->capacity) =
				(NamedAmount){core_resource_names[core], total->core[core]};
	for (int i = 0; i < total->named.count; i++)
		if (total->named.items[i].amount > 0 && resource_is_compared(total->named.items[i].name))
			*vector_push(ranks->capacity) = total->named.items[i];
	return ranks;
}

static void
charge_share(Ranks *ranks, int share, const double *amounts)
{
	if (ranks->held[share] == NULL)
		ranks->held[share] = MemoryContextAllocZero(GetMemoryChunkContext(ranks),
													ranks->capacity.count * sizeof(double));
	for (int i = 0; i < ranks->capacity.count; i++)
		ranks->held[share][i] += amounts[i];
	if (!ranks->is_unsettled[share])
		*vector_push(ranks->unsettled) = share;
	ranks->is_unsettled[share] = true;
}

void
ranks_charge(Ranks *ranks, const NodeJob *job, const Resources *held, int sign)
{
	const ShareTree *tree = ranks->site->tree;
	double *amounts = new_array(double, ranks->capacity.count);

	for (int i = 0; i < ranks->capacity.count; i++)
		amounts[i] = sign * (double) resources_get(held, ranks->capacity.items[i].name);
	for (int share = site_share(ranks->site, job->stored)->place; share != NO_SHARE;
		 share = tree->nodes[share].parent)
		charge_share(ranks, share, amounts);
	pfree(amounts);
}

int
ranks_settle_next(Ranks *ranks)
{
	if (ranks->unsettled.count == 0)
		return NO_SHARE;

	int share = ranks->unsettled.items[--ranks->unsettled.count];

	ranks->is_unsettled[share] = false;
	ranks->keys[share] = key_of(ranks, share);
	return share;
}

int
ranks_compare(const Ranks *ranks, int a, int b)
{
	share_find_rivals(ranks->site->tree, &a, &b);
	return share_rank_compare(&ranks->keys[a], &ranks->keys[b]);
}
