/*
 * Most runs end in their first bucket or the next. A timeline's state adds those up apart from its
 * changes, as the windows of exact sums, which takes two additions and half the memory to reach.
 */
#ifndef FAIRSHARE_TIME_SHORT_RUNS_H
#define FAIRSHARE_TIME_SHORT_RUNS_H

#include "common/exact_sum.h"
#include "time/buckets.h"

/* All zeroes is one in which no share has sums. */
typedef struct ShortRuns
{
	VECTOR(int128 *) sums; /* by share, or NULL; then by bucket, with one more that stays 0 */
	int buckets;
	TimestampTz *edges;	 /* of the buckets, with the last one twice */
	double highest_rate; /* at which a bucket's amount is at most 2^61 */

	/* The last run waits for the next, while its sums are fetched into the processor's cache. */
	int128 *place; /* NULL if there is none */
	int share;
	int128 head; /* its amount in its first bucket */
	int128 tail;
} ShortRuns;

/* Give a share sums, in the current memory context. The buckets are the same for all. */
extern void short_runs_begin(ShortRuns *runs, const Buckets *buckets, int share);

/* Move any sums of a share to its changes, which are by bucket. This leaves out the last run. */
extern void short_runs_move(ShortRuns *runs, int share, ExactSum *changes);

static inline int128 *
short_runs_of(const ShortRuns *runs, int share)
{
	return share < runs->sums.count ? runs->sums.items[share] : NULL;
}

/* Whether a window is within 2^62 of zero, so that a run cannot make it overflow. */
static inline bool
window_has_room(int128 window)
{
	return (uint64) (window >> 64) + (UINT64CONST(1) << 62) <= PG_INT64_MAX;
}

/* For the last run. If not, move its share's sums first. */
static inline bool
short_runs_have_room(const ShortRuns *runs)
{
	return runs->place == NULL ||
		   (window_has_room(runs->place[0]) && window_has_room(runs->place[1]));
}

/* To add 0 to the next bucket costs less than a branch that goes either way. */
static inline void
short_runs_add_last(ShortRuns *runs)
{
	int128 *place = runs->place;

	if (unlikely(place == NULL))
		return;
	place[0] += runs->head;
	place[1] += runs->tail;
	runs->place = NULL;
}

/*
 * Make this the last run, once the one before is added. Returns false if its share has no sums, it does
 * not begin in that bucket, it is not short, or its amount does not fit.
 */
static pg_attribute_always_inline bool
short_runs_take(ShortRuns *runs, int share, int64 bucket, Period run, double rate)
{
	int128 *sums = short_runs_of(runs, share);
	int128 per_microsecond;

	if (unlikely(sums == NULL || fabs(rate) > runs->highest_rate ||
				 !exact_window_term(rate, 1, &per_microsecond)))
		return false;

	const TimestampTz *edges = &runs->edges[bucket];

	if (unlikely(run.start < edges[0] || run.start >= edges[1] || run.end > edges[2]))
		return false;

	TimestampTz middle = Min(run.end, edges[1]);

	runs->head = per_microsecond * (uint64) (middle - run.start);
	runs->tail = per_microsecond * (uint64) (run.end - middle);
	runs->share = share;
	runs->place = &sums[bucket];
	__builtin_prefetch(&sums[bucket]);
	__builtin_prefetch(&sums[bucket + 1]);
	return true;
}

#endif
