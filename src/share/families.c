#include "share/families.h"

#include "common/exact_sum.h"
#include "common/memory.h"

static bool
competes(const ShareTree *tree, int share)
{
	return !tree->nodes[share].inherit || share_is_leaf(tree, share);
}

/*
 * A counting sort by host. A family's size is noted two places past where its start belongs, so that
 * summing up and then filling it each move that by one.
 */
ShareFamilies
share_families(const ShareTree *tree)
{
	ShareFamilies families = {tree, new_array(int, tree->count + 3), new_array(int, tree->count)};

	for (int i = 0; i < tree->count; i++)
		if (competes(tree, i))
			families.starts[tree->nodes[i].host + 3]++;
	for (int i = 1; i < tree->count + 3; i++)
		families.starts[i] += families.starts[i - 1];
	for (int i = 0; i < tree->count; i++)
		if (competes(tree, i))
			families.members[families.starts[tree->nodes[i].host + 2]++] = i;
	return families;
}

void
share_family_split(const ShareTree *tree, ShareFamily family, double whole, double *parts)
{
	double largest = 0;
	ExactSum sum = {0};
	int scale;

	for (int i = 0; i < family.count; i++)
		largest = Max(largest, share_weight(tree, family.members[i]));

	/* Scaling by a power of two changes no digits, and keeps extreme weights in range. */
	frexp(largest, &scale);
	for (int i = 0; i < family.count; i++)
		exact_add(&sum, ldexp(share_weight(tree, family.members[i]), -scale));

	double total = exact_round(&sum);

	for (int i = 0; i < family.count; i++)
	{
		double weight = ldexp(share_weight(tree, family.members[i]), -scale);

		if (weight == 0)
			parts[family.members[i]] = 0;
		else
			parts[family.members[i]] = weight == total ? whole : whole * weight / total;
	}
}

void
share_sum_dissolved(const ShareTree *tree, double *amounts)
{
	for (int i = tree->count - 1; i >= 0; i--)
		if (tree->nodes[i].parent != tree->nodes[i].host)
			amounts[tree->nodes[i].parent] += amounts[i];
}

void
share_families_sort(ShareFamilies *families, qsort_arg_comparator compare, void *state)
{
	for (int host = NO_SHARE; host < families->tree->count; host++)
	{
		ShareFamily family = share_family(families, host);

		if (family.count > 1)
			qsort_interruptible(family.members, family.count, sizeof(int), compare, state);
	}
}

int
share_families_walk(const ShareFamilies *families, int *order)
{
	/* Shares still to visit are stacked at the far end of `order`; the two never meet. */
	int size = families->tree->count, visited = 0, top = size;

	for (int host = NO_SHARE;;)
	{
		ShareFamily family = share_family(families, host);

		top -= family.count;
		memcpy(order + top, family.members, family.count * sizeof(int));
		if (top == size)
			return visited;
		host = order[top++];
		order[visited++] = host;
	}
}

void
share_families_rank(const ShareFamilies *families, int *rank)
{
	int *order = new_array(int, families->tree->count);
	int count = share_families_walk(families, order);

	for (int i = 0, leaves = 0; i < count; i++)
		rank[order[i]] = share_is_leaf(families->tree, order[i]) ? ++leaves : 0;
	pfree(order);
}

void
share_find_rivals(const ShareTree *tree, int *a, int *b)
{
	if (share_is_within(tree, *a, *b) || share_is_within(tree, *b, *a))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("shares \"%s\" and \"%s\" do not compete: one holds the other",
					   share_name(tree, *a), share_name(tree, *b)));

	/* The later host cannot be an ancestor of the other share. */
	while (tree->nodes[*a].host != tree->nodes[*b].host)
	{
		int *lower = tree->nodes[*a].host > tree->nodes[*b].host ? a : b;

		*lower = tree->nodes[*lower].host;
	}
}
