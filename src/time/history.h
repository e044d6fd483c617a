/* A timeline against a tree, bucket by bucket. */
#ifndef FAIRSHARE_TIME_HISTORY_H
#define FAIRSHARE_TIME_HISTORY_H

#include "share/ledger.h"
#include "time/timeline.h"

/* One bucket at a time. `used` is by line of the ledger, and includes all below. */
typedef struct History
{
	Ledger *ledger;
	Timeline timeline;
	int *lines; /* by share of the timeline */
	int first;	/* only the lines from this one to before `end` have figures */
	int end;
	ExactSum others; /* what the rest used */
	double capacity;
	int bucket;
	double *used;
	double whole; /* what the percents are pledged of */
} History;

/* `capacity` is a rate, or NaN for whatever was used in each bucket. `top` is a subtree's, or NO_SHARE. */
extern History history_begin(const ShareTree *tree, const void *timeline, double capacity, int top);
extern bool history_next(History *history);

#endif
