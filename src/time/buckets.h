/* A period cut into buckets. Edge k is the start plus k buckets, and the last bucket may be short. */
#ifndef FAIRSHARE_TIME_BUCKETS_H
#define FAIRSHARE_TIME_BUCKETS_H

#include "common/memory.h"
#include "common/times.h"

#define MAX_BUCKETS 1000000

typedef struct Buckets
{
	Period period;
	Interval width;
	const char *zone; /* or NULL */
	int count;		  /* 0 if there is no period */
	/* For days and months, count + 1 of them. Values keep them, as a zone's rules may change. */
	const TimestampTz *edges;
	bool is_cut; /* at other times too. Then there are edges, whatever the width */
} Buckets;

static inline bool
follows_calendar(const Interval *width)
{
	return width->month != 0 || width->day != 0;
}

extern Buckets buckets_make(Period period, Interval width, const char *zone);

/* Add an edge at each of these times that lies inside a bucket. They are in order. */
extern void buckets_cut(Buckets *buckets, const TimestampTz *cuts, int count);

/* What they were before any cut. */
extern Buckets buckets_uncut(const Buckets *buckets);

typedef VECTOR(TimestampTz) Cuts;

/* Append the times at which they were cut. */
extern void buckets_list_cuts(const Buckets *buckets, Cuts *cuts);

/* Check all but count and edges, and return the number of buckets of a fixed width, else 0. */
extern int buckets_check(const Buckets *buckets);

/* For messages: "from ... to ...", and that with "by 1 day in UTC". */
extern const char *period_text(Period period);
extern const char *buckets_text(const Buckets *buckets);

/* Whether they have one width and one zone. */
extern bool buckets_are_alike(const Buckets *a, const Buckets *b);

/* An error unless the two are the same. */
extern void buckets_must_agree(const Buckets *a, const Buckets *b);

static inline TimestampTz
bucket_edge(const Buckets *buckets, int k)
{
	if (buckets->edges)
		return buckets->edges[k];
	return k == buckets->count ? buckets->period.end
							   : buckets->period.start + k * buckets->width.time;
}

static inline Period
bucket_period(const Buckets *buckets, int k)
{
	return (Period){bucket_edge(buckets, k), bucket_edge(buckets, k + 1)};
}

/* In microseconds. */
static inline int64
bucket_length(const Buckets *buckets, int k)
{
	return bucket_edge(buckets, k + 1) - bucket_edge(buckets, k);
}

/* bucket_at, for buckets with edges of any spacing. */
extern int bucket_search(const Buckets *buckets, TimestampTz time);

/* The bucket of a time inside the period. */
static inline int
bucket_at(const Buckets *buckets, TimestampTz time)
{
	int64 elapsed = time - buckets->period.start;

	if (buckets->edges == NULL)
		return (int) (elapsed / buckets->width.time);
	if (buckets->is_cut)
		return bucket_search(buckets, time);

	int last = buckets->count - 1;

	if (time >= buckets->edges[last])
		return last;

	/* Whole days and months are so nearly equal that this guess is right, or next to it. */
	int k =
		(int) ((double) elapsed * last / (double) (buckets->edges[last] - buckets->period.start));

	while (buckets->edges[k] > time)
		k--;
	while (buckets->edges[k + 1] <= time)
		k++;
	return k;
}

/* Likewise of a time inside the period. */
static inline bool
buckets_have_edge(const Buckets *buckets, TimestampTz time)
{
	return bucket_edge(buckets, bucket_at(buckets, time)) == time;
}

#endif
