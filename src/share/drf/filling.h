/*
 * Filling several resources together, from nothing:
 *
 * 1. A part is what a share runs, or has queued, in jobs that use one set of resources. It grows in fixed
 *    proportions. A share's parts grow by equal fractions: the executing ones first, and a branch's own
 *    before its children's.
 * 2. A part stops when it is complete, or when one of its resources reaches the capacity or a max above it.
 * 3. Among siblings, parts within a guarantee go first, the least served first. A part is within it if one of
 *    its resources is below the share's min, and so is each other one for which any sibling sets a min.
 * 4. Then goes the highest priority and, within it, the least part of the capacity for the weight. `additive`
 *    leaves the guarantee out of that. Only resources that the share would take next count.
 *
 * With one resource and no `lend`, this gives the amounts of share_entitlements.
 */
#ifndef FAIRSHARE_SHARE_DRF_FILLING_H
#define FAIRSHARE_SHARE_DRF_FILLING_H

#include "share/drf/books.h"

/* What became of a part. */
typedef struct Filled
{
	double fraction;
	int bottleneck;	  /* the resource that stopped it, or -1 */
	int64 stopped_at; /* a later stop has a greater number */
} Filled;

/* By part. The parts' amounts are by these dimensions. */
extern Filled *fill_together(const ShareTree *tree, const Dimension *dimensions, int count,
							 Parts parts, bool additive);

#endif
