/* No whole tree is ranked: two shares are compared where their paths part. */
#include "sim/nodes/ranks.h"

#include "share/report.h"

struct Ranks
{
	const Site *site;
	VECTOR(NamedAmount) capacity;
	double **held;	/* by share, once it has run anything; then by resource */
	double *levels; /* the dominant share over the weight */
};

Ranks *
ranks_new(const Site *site)
{
	const Resources *total = &cluster_whole(site->cluster)->total;
	Ranks *ranks = palloc(sizeof(Ranks));

	*ranks = (Ranks){site, .held = new_array(double *, site->tree->count),
					 .levels = new_array(double, site->tree->count)};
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
	double weight = ranks->site->tree->nodes[share].weight;

	if (ranks->held[share] == NULL)
		ranks->held[share] = MemoryContextAllocZero(GetMemoryChunkContext(ranks),
													ranks->capacity.count * sizeof(double));
	ranks->levels[share] = 0;
	for (int i = 0; i < ranks->capacity.count; i++)
	{
		const NamedAmount *has = &ranks->capacity.items[i];

		ranks->held[share][i] += amounts[i];
		if (weight > 0)
			ranks->levels[share] =
				fmax(ranks->levels[share], ranks->held[share][i] / weight / (double) has->amount);
	}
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

static RankKey
key_of(const Ranks *ranks, int share)
{
	const ShareTree *tree = ranks->site->tree;

	return share_rank_key(tree, share, ranks->levels[share], tree->nodes[share].weight > 0);
}

int
ranks_compare(const Ranks *ranks, int a, int b)
{
	share_find_rivals(ranks->site->tree, &a, &b);

	RankKey first = key_of(ranks, a), second = key_of(ranks, b);

	return share_rank_compare(&first, &second);
}
