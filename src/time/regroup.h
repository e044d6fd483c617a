/* A timeline's usage in other buckets. That is exact where each of their edges is one of its own. */
#ifndef FAIRSHARE_TIME_REGROUP_H
#define FAIRSHARE_TIME_REGROUP_H

#include "time/timeline.h"

/* How the buckets of a source fall into those of a target, for the time that both have. */
typedef struct Regrouping
{
	TimelineState *target;
	int buckets;	 /* of the target */
	int first;		 /* the first of them in that time */
	int count;		 /* and how many are */
	int *starts;	 /* by those, and after the last: the source's bucket that begins there */
	int *same_until; /* by those: the first later one that takes another number of the source's */
} Regrouping;

/* The first edge of `to` that lies inside a bucket of `from`, or NO_TIME. The two have some time in common. */
extern TimestampTz regrouping_obstacle(const Buckets *from, const Buckets *to);

/* An error if there is such an edge. `target` has the buckets `to`. */
extern Regrouping regrouping_plan(const Buckets *from, const Buckets *to, TimelineState *target);

/* Add an amount that each of the source's buckets from `from` to before `until` has. */
extern void regroup_amount(const Regrouping *plan, Span name, int from, int until,
						   const ExactSum *amount);

/*
 * Add a share's steps under that name. They stop at the end of the plan, with what holds there in `amount`,
 * so that the plan of a later period can go on. Before the first, `amount` is 0.
 */
extern void regroup_steps(const Regrouping *plan, Span name, ShareSteps *steps, ExactSum *amount);

/* Add what a timeline has within the buckets `to`, which are the target's. */
extern void regroup_timeline(Timeline timeline, const Buckets *to, TimelineState *target);

/* A part of a stored timeline, with its cuts. An unbounded side, and a NULL width or zone, are as its own. */
extern void *timeline_slice(const void *stored, Period during, const Interval *width,
							const char *zone);

#endif
