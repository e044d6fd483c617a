/* What each share is entitled to of each resource, is owed, and must give back. */
#ifndef FAIRSHARE_SHARE_DRF_CLAIMS_H
#define FAIRSHARE_SHARE_DRF_CLAIMS_H

#include "share/drf/books.h"
#include "share/division.h"

/* Of one resource. The arrays are by line of the ledger. */
typedef struct Claims
{
	double *demand;
	double *steady;
	double *entitled;
	ShareLimit *limited_by;
	int *bottleneck; /* a resource, or -1 */
	double *owed;
	double *reclaim;
} Claims;

/* By resource. With `together` they are filled as one, for which the books need their parts. */
extern Claims *claims_find(const Books *books, bool together, bool additive);

/* From `entitled`, find the last two (reclaim.c). */
extern void claims_settle(const Books *books, const Dimension *dimension, Claims *claims);

#endif
