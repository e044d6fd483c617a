/* What each share should get once idle shares lend what they do not need. */
#ifndef FAIRSHARE_SHARE_ENTITLEMENTS_H
#define FAIRSHARE_SHARE_ENTITLEMENTS_H

#include "share/division.h"
#include "share/ledger.h"

/* The arrays are by line of the ledger, whose sums are dropped. */
typedef struct Entitlements
{
	Ledger *ledger;
	double *executing;
	double *queued;
	double *demand;
	double *steady;
	double *entitled;
	ShareLimit *limited_by;
} Entitlements;

/* What is shared out if no capacity is given. On a cluster that has stalled, nothing is running. */
extern double capacity_in_use(double executing, double queued);

/*
 * `capacity` is NaN for what is in use. With `additive` a share's weighted part comes on top of its
 * guarantee, and else includes it.
 */
extern Entitlements share_entitle(const ShareTree *tree, const ShareUsage *usage, double capacity,
								  bool additive, const JobStates *states);

#endif
