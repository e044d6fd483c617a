/* Filling several resources together, from nothing. docs/dominant.md has the rules. */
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
