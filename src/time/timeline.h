/*
 * Usage per share and bucket, in rate times microseconds.
 *
 * A share's amounts are kept as exact changes from one bucket to the next. So a run costs at most a
 * few of them however long it is, and an idle bucket is exactly zero. Stored, it is the buckets and
 * then each share in byte order: its name, and its changes as a bucket and a packed sum each.
 *
 * That is format 1. Only a timeline whose buckets are cut is in format 2, which always has edges.
 */
#ifndef FAIRSHARE_TIME_TIMELINE_H
#define FAIRSHARE_TIME_TIMELINE_H

#include "common/exact_sum.h"
#include "common/value.h"
#include "time/buckets.h"

/* Amounts are shown in rate times seconds: 10^TIMELINE_SCALE of our units. */
#define TIMELINE_SCALE 6

extern const ValueType share_timeline_type;

/* One share of a stored timeline, read change by change. */
typedef struct ShareSteps
{
	Span share;
	const char *next;
	const char *end;
	int32 bucket; /* of the next change; the number of buckets if there is none */
	int32 buckets;
} ShareSteps;

typedef struct Timeline
{
	Buckets buckets;
	int count;
	ShareSteps *shares;
} Timeline;

extern Timeline timeline_open(const void *stored);
extern Buckets timeline_buckets(const void *stored);

/* Only their period, width and count, for which this many bytes of the value are enough. */
#define TIMELINE_HEAD_SIZE 48

extern Buckets timeline_head(const void *stored);

/*
 * A sum of no timelines prints as a timeline of no runs does. But its time is unknown, not idle, so it has a mark
 * that keeps it from being sliced into zeros.
 */
extern void *timeline_sum_of_none(void);

static inline bool
is_sum_of_none(const Buckets *buckets)
{
	return buckets->count == 0 && buckets->width.time != 0;
}

/* Add the next change to `amount`, which then holds until steps->bucket. */
extern void steps_advance(ShareSteps *steps, ExactSum *amount);

/* The form in which a timeline is added up. It keeps the memory context that it was created in. */
typedef struct TimelineState TimelineState;

extern void *timeline_create(void);
extern void timeline_merge(void *state, const void *stored);
extern void *timeline_flatten(void *state);

/* Set the buckets, or check that they are as before. */
extern void timeline_use_buckets(TimelineState *state, const Buckets *buckets);

/* The aggregate's note of the arguments that gave the buckets, so that later rows need only compare. */
typedef struct BucketArguments
{
	const void *constant_in; /* a call that has the same ones in every row; or NULL */
	Span during;
	Span zone;
	Span cuts;
	Interval width;
} BucketArguments;

/* At first it is all zeroes. */
extern BucketArguments *timeline_arguments(TimelineState *state);

extern void timeline_add_run(TimelineState *state, Span share, Period run, double rate);
extern void timeline_add_change(TimelineState *state, Span share, int bucket,
								const ExactSum *change);

#endif
