/* How each share stands when all resources count: the figures of resource_report. */
#ifndef FAIRSHARE_SHARE_DRF_STANDING_H
#define FAIRSHARE_SHARE_DRF_STANDING_H

#include "share/drf/books.h"

/* The arrays are by line of the ledger; the first two by resource, and then so. */
typedef struct Standing
{
	double **borrowed;
	double **available;
	int *dominant; /* a resource, or -1 */
	double *dominant_share;
	double *level;			/* NaN for a share that does not compete */
	double *weighted_share; /* which breaks ties of levels */
	int *rank;				/* 0 for none */
} Standing;

extern Standing standing_find(const Books *books, bool additive);

/* Fill the ranks from the two arrays before them. */
extern void standing_rank(const ShareTree *tree, const Standing *standing);

#endif
