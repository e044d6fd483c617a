/*
 * The sets of shares that compete with each other: those with the same host. An inheriting branch
 * is in no family, and its children are in its place. An inheriting leaf is a member of weight 0.
 */
#ifndef FAIRSHARE_SHARE_FAMILIES_H
#define FAIRSHARE_SHARE_FAMILIES_H

#include "share/tree.h"

typedef struct ShareFamilies
{
	const ShareTree *tree;
	int *starts; /* by host plus one, into members */
	int *members;
} ShareFamilies;

/* One family. Its members may be sorted in place. */
typedef struct ShareFamily
{
	int *members;
	int count;
} ShareFamily;

extern ShareFamilies share_families(const ShareTree *tree);

/* The family under a host, which is NO_SHARE for the top level. */
static inline ShareFamily
share_family(const ShareFamilies *families, int host)
{
	const int *start = &families->starts[host + 1];

	return (ShareFamily){families->members + start[0], start[1] - start[0]};
}

/* The weight with which a share competes. */
static inline double
share_weight(const ShareTree *tree, int share)
{
	return tree->nodes[share].inherit ? 0 : tree->nodes[share].weight;
}

/* Set parts[member] to each member's part of `whole`, by weight; 0 if all weights are 0. */
extern void share_family_split(const ShareTree *tree, ShareFamily family, double whole,
							   double *parts);

/* Give each inheriting branch, whose amount is 0 so far, the sum of its children's. */
extern void share_sum_dissolved(const ShareTree *tree, double *amounts);

/* Sort every family; the comparator gets pointers to two shares' indexes. */
extern void share_families_sort(ShareFamilies *families, qsort_arg_comparator compare, void *state);

/* All members depth first, each family in its present order. Returns how many there are. */
extern int share_families_walk(const ShareFamilies *families, int *order);

/* Number the leaves from 1 in that order, by share. */
extern void share_families_rank(const ShareFamilies *families, int *rank);

/* Move two shares up to the siblings at which their paths part. Neither may hold the other. */
extern void share_find_rivals(const ShareTree *tree, int *a, int *b);

#endif
