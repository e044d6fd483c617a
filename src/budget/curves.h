/* What each line of a ledger used by itself in any stretch of time, from a timeline. */
#ifndef FAIRSHARE_BUDGET_CURVES_H
#define FAIRSHARE_BUDGET_CURVES_H

#include "share/ledger.h"
#include "time/timeline.h"

typedef struct Curves Curves;

typedef struct RatedRun
{
	Period during;
	double rate;
} RatedRun;

/* All runs of a share in one bucket, cut to that. */
typedef struct Closeup
{
	Span share;
	int bucket;
	Period during;
	VECTOR(RatedRun) runs;
} Closeup;

typedef VECTOR(Closeup *) Closeups;

/* It gives each of the timeline's shares a line; those of closeups have one. No line may be added afterwards. */
extern Curves *curves_make(Ledger *ledger, Timeline *timeline, Closeups closeups);

/*
 * Add what the lines from `first` up to `end` used in a period, in rate times microseconds. A bucket
 * that the period cuts counts in proportion unless it has a closeup, and what lies outside the timeline not at all.
 */
extern void curves_add(const Curves *curves, int first, int end, Period period, ExactSum *sum);

/* Whether one of those lines used anything in a bucket that has `time` strictly inside it. */
extern bool curves_straddle(const Curves *curves, int first, int end, TimestampTz time);

#endif
