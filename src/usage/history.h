/* A timeline against a tree: bucket by bucket, and against what was granted. */
#ifndef FAIRSHARE_USAGE_HISTORY_H
#define FAIRSHARE_USAGE_HISTORY_H

#include "share/ledger.h"
#include "usage/timeline.h"

/* One bucket at a time. `used` is by line of the ledger, and includes all below. */
typedef struct History
{
	Ledger *ledger;
	Timeline timeline;
	int *lines; /* by share of the timeline */
	double capacity;
	int bucket;
	double *used;
	double whole; /* what the percents are pledged of */
} History;

/* `capacity` is a rate, or NaN for whatever was used in each bucket. */
extern History history_begin(const ShareTree *tree, const void *timeline, double capacity);
extern bool history_next(History *history);

/* The arrays are by line of the ledger. A share with no grant at or below it has NaN. */
typedef struct Burn
{
	Ledger *ledger;
	double *granted;
	double *used;
	double *committed;
	double *remaining;
	double *rate;
	TimestampTz *runs_out; /* infinity for never */
} Burn;

/* `committed` may be NULL, and `lookback` is in seconds. */
extern Burn burn_make(const ShareTree *tree, const void *timeline, const ShareUsage *granted,
					  const ShareUsage *committed, double lookback);

/* Of the last `lookback` seconds of a period, or of all of a shorter one. */
extern TimestampTz lookback_start(Period period, double lookback);

/* At a rate per second. It is infinity for never. */
extern TimestampTz time_of_running_out(TimestampTz from, double remaining, double rate);

#endif
