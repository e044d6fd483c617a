/* Adding runs up into a timeline, and writing its stored form. */
#include "time/timeline_stored.h"

#include "common/short_names.h"
#include "time/short_runs.h"

/* A log this long is sorted and merged before it may grow. */
#define COMPACT_FROM 1024

/* A run waits for this many others, while its buckets are fetched into the processor's cache. */
#define WAITING_RUNS 4

/* Up to this many buckets, a share with dense changes also has sums for its short runs. */
#define FEW_BUCKETS 1024

typedef struct BucketChange
{
	ExactSum amount;
	int32 bucket;
} BucketChange;

/* A share's changes: a log in any order while they are few, then an array by bucket. */
typedef struct ShareChanges
{
	ExactSum *dense;
	VECTOR(BucketChange) log;
} ShareChanges;

typedef struct WaitingRun
{
	ShareChanges *changes; /* NULL if there is no run */
	Period run;			   /* cut to the period */
	double rate;
	int first;		/* bucket */
	bool is_simple; /* it lies in that bucket, which has a next, and the changes are dense */
} WaitingRun;

struct TimelineState
{
	NameTable shares;
	ShortNames short_shares;
	Buckets buckets;
	double per_microsecond; /* buckets, on average; 0 if there is only one, or they are cut */
	int *same_until;		/* by calendar bucket: the first later one of another length */
	ShortRuns short_runs;
	BucketArguments arguments;
	uint32 arrivals;
	WaitingRun waiting[WAITING_RUNS]; /* a ring, by arrival */
};

#define ST_SORT sort_changes
#define ST_ELEMENT_TYPE BucketChange
#define ST_COMPARE(a, b) ((a)->bucket - (b)->bucket)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

void *
timeline_create(void)
{
	TimelineState *state = palloc0(sizeof(TimelineState));

	name_table_init(&state->shares, sizeof(ShareChanges));
	short_names_init(&state->short_shares, &state->shares);
	return state;
}

static void
adopt_buckets(TimelineState *state, const Buckets *buckets)
{
	size_t size = (buckets->count + 1) * sizeof(TimestampTz);
	int last = buckets->count - 1;

	state->buckets = *buckets;
	state->buckets.zone = span_copy(span_of(buckets->zone));
	if (last > 0 && !buckets->is_cut)
		state->per_microsecond =
			last / (double) (bucket_edge(buckets, last) - buckets->period.start);
	if (buckets->edges == NULL)
		return;

	state->buckets.edges = memcpy(palloc(size), buckets->edges, size);
	state->same_until = new_array(int, buckets->count);
	for (int k = buckets->count - 1; k >= 0; k--)
	{
		bool goes_on =
			k + 1 < buckets->count && bucket_length(buckets, k + 1) == bucket_length(buckets, k);

		state->same_until[k] = goes_on ? state->same_until[k + 1] : k + 1;
	}
}

void
timeline_use_buckets(TimelineState *state, const Buckets *buckets)
{
	MemoryContext caller = MemoryContextSwitchTo(state->shares.context);

	if (state->buckets.count == 0)
		adopt_buckets(state, buckets);
	buckets_must_agree(&state->buckets, buckets);
	MemoryContextSwitchTo(caller);
}

BucketArguments *
timeline_arguments(TimelineState *state)
{
	return &state->arguments;
}

static void
move_sum(ExactSum *to, ExactSum *from)
{
	exact_merge(to, from);
	exact_clear(from);
}

static void
compact(ShareChanges *changes)
{
	BucketChange *log = changes->log.items;
	int kept = 0;

	sort_changes(log, changes->log.count);
	for (int i = 0; i < changes->log.count; i++)
		if (kept > 0 && log[kept - 1].bucket == log[i].bucket)
			move_sum(&log[kept - 1].amount, &log[i].amount);
		else
			log[kept++] = log[i];
	changes->log.count = kept;
}

/* A full log becomes an array if that is no larger than a longer log would be. */
static void
make_room(ShareChanges *changes, int buckets)
{
	if (changes->log.count >= COMPACT_FROM)
		compact(changes);
	if (2 * changes->log.count < changes->log.capacity)
		return;
	if (buckets * sizeof(ExactSum) > 2 * sizeof(BucketChange) * changes->log.capacity)
	{
		changes->log.items =
			vector_grow(changes->log.items, &changes->log.capacity, sizeof(BucketChange));
		return;
	}

	changes->dense = new_array(ExactSum, buckets);
	for (int i = 0; i < changes->log.count; i++)
		move_sum(&changes->dense[changes->log.items[i].bucket], &changes->log.items[i].amount);
	pfree(changes->log.items);
	changes->log.count = 0;
}

/* The sum to add a change to. Call this in the state's memory context. */
static inline ExactSum *
change_at(ShareChanges *changes, int bucket, int buckets)
{
	if (!changes->dense && changes->log.count == changes->log.capacity)
		make_room(changes, buckets);
	if (changes->dense)
		return &changes->dense[bucket];

	BucketChange *change = vector_push(changes->log);

	*change = (BucketChange){.bucket = bucket};
	return &change->amount;
}

static pg_attribute_always_inline int
share_id(TimelineState *state, Span share)
{
	return short_names_enter(&state->short_shares, &state->shares, share);
}

static inline ShareChanges *
changes_of(const TimelineState *state, int share)
{
	return name_payload(&state->shares, state->shares.entries.items[share]);
}

/* Some bucket. For a time inside the period it is mostly the right one. */
static inline int64
guess_bucket(const TimelineState *state, TimestampTz time)
{
	int64 guess = (int64) ((double) (time - state->buckets.period.start) * state->per_microsecond);

	return Min(guess, state->buckets.count - 1);
}

/* bucket_at, without its division wherever the guess is right. */
static pg_attribute_always_inline int
bucket_of(const TimelineState *state, TimestampTz time)
{
	const Buckets *buckets = &state->buckets;
	int bucket = (int) guess_bucket(state, time);

	if (likely(bucket_edge(buckets, bucket) <= time && time < bucket_edge(buckets, bucket + 1)))
		return bucket;
	return bucket_at(buckets, time);
}

/* Call this in the state's memory context. */
static pg_noinline void
book_any_run(const TimelineState *state, const WaitingRun *waiting)
{
	const Buckets *buckets = &state->buckets;
	ShareChanges *changes = waiting->changes;
	Period run = waiting->run;
	int first = waiting->first;
	int last = bucket_of(state, run.end - 1);
	int64 before = 0; /* the run's time in the bucket before */

	/* Visit the first bucket, each at which the whole ones change length, and the last. */
	for (int k = first;;)
	{
		int64 time =
			Min(run.end, bucket_edge(buckets, k + 1)) - Max(run.start, bucket_edge(buckets, k));

		exact_add_times(change_at(changes, k, buckets->count), waiting->rate, time - before);
		before = time;
		if (k == last)
			break;
		if (k == first)
			k++;
		else
			k = state->same_until ? Min(state->same_until[k], last) : last;
	}
	if (last + 1 < buckets->count)
		exact_add_times(change_at(changes, last + 1, buckets->count), waiting->rate, -before);
}

static pg_attribute_always_inline void
book_run(const TimelineState *state, WaitingRun *waiting)
{
	if (unlikely(waiting->changes == NULL))
		return;

	MemoryContext caller = MemoryContextSwitchTo(state->shares.context);

	if (waiting->is_simple)
	{
		ExactSum *change = &waiting->changes->dense[waiting->first];

		exact_transfer(change, change + 1, waiting->rate, waiting->run.end - waiting->run.start);
	}
	else
		book_any_run(state, waiting);
	waiting->changes = NULL;
	MemoryContextSwitchTo(caller);
}

static pg_noinline void
book_short_runs(TimelineState *state, int share)
{
	MemoryContext caller = MemoryContextSwitchTo(state->shares.context);

	short_runs_move(&state->short_runs, share, changes_of(state, share)->dense);
	MemoryContextSwitchTo(caller);
}

static pg_attribute_always_inline void
add_last_short_run(TimelineState *state)
{
	if (unlikely(!short_runs_have_room(&state->short_runs)))
		book_short_runs(state, state->short_runs.share);
	short_runs_add_last(&state->short_runs);
}

/* Put a run in the ring, and book the one whose place it takes. */
static pg_noinline void
let_run_wait(TimelineState *state, int share, TimestampTz start, TimestampTz end, double rate)
{
	ShareChanges *changes = changes_of(state, share);
	const Buckets *buckets = &state->buckets;
	WaitingRun *place = &state->waiting[state->arrivals++ % WAITING_RUNS];
	int first = bucket_of(state, start);

	book_run(state, place);
	*place = (WaitingRun){changes, {start, end}, rate, first};
	if (changes->dense == NULL)
		return;
	if (first + 1 < buckets->count)
	{
		place->is_simple = end <= bucket_edge(buckets, first + 1);
		__builtin_prefetch(&changes->dense[first]);
		__builtin_prefetch(&changes->dense[first + 2]);
	}
	if (short_runs_of(&state->short_runs, share) || buckets->count > FEW_BUCKETS || buckets->is_cut)
		return;

	MemoryContext caller = MemoryContextSwitchTo(state->shares.context);

	short_runs_begin(&state->short_runs, buckets, share);
	MemoryContextSwitchTo(caller);
}

void
timeline_add_run(TimelineState *state, Span share, Period run, double rate)
{
	TimestampTz start = Max(run.start, state->buckets.period.start);
	TimestampTz end = Min(run.end, state->buckets.period.end);

	if (unlikely(!isfinite(rate)))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("share %s has a run with rate %s", quoted(share), float_text(rate)),
				errhint("A rate must be a finite number or NULL."));
	if (unlikely(rate == 0) || unlikely(start >= end) || unlikely(never_started(run.start, end)))
		return;

	int id = share_id(state, share);

	add_last_short_run(state);
	if (unlikely(!short_runs_take(&state->short_runs, id, guess_bucket(state, start),
								  (Period){start, end}, rate)))
		let_run_wait(state, id, start, end, rate);
}

void
timeline_add_change(TimelineState *state, Span share, int bucket, const ExactSum *change)
{
	MemoryContext caller = MemoryContextSwitchTo(state->shares.context);

	exact_merge(change_at(changes_of(state, share_id(state, share)), bucket, state->buckets.count),
				change);
	MemoryContextSwitchTo(caller);
}

void
timeline_merge(void *state, const void *stored)
{
	Timeline timeline = timeline_open(stored);
	ExactSum change = {0};

	if (timeline.buckets.count > 0)
		timeline_use_buckets(state, &timeline.buckets);
	for (ShareSteps *steps = timeline.shares; steps < timeline.shares + timeline.count; steps++)
		while (steps->bucket < timeline.buckets.count)
		{
			int bucket = steps->bucket;

			steps_advance(steps, &change);
			timeline_add_change(state, steps->share, bucket, &change);
			exact_clear(&change);
		}
}

static void
write_change(StringInfo out, int32 bucket, const ExactSum *change)
{
	if (exact_is_zero(change))
		return;
	value_write(out, bucket);
	exact_pack(out, change);
}

/* A share that used nothing is left out. Returns whether this one was written. */
static bool
write_share(StringInfo out, TimelineState *state, const NameEntry *entry)
{
	ShareChanges *changes = name_payload(&state->shares, entry);
	int start = out->len;
	int32 size = 0;

	CHECK_FOR_INTERRUPTS();
	value_write_name(out, name_table_name(&state->shares, entry));
	value_write(out, size);

	int first = out->len;
	MemoryContext caller = MemoryContextSwitchTo(state->shares.context);

	book_short_runs(state, entry->id);
	compact(changes);
	MemoryContextSwitchTo(caller);
	for (int i = 0; i < changes->log.count; i++)
		write_change(out, changes->log.items[i].bucket, &changes->log.items[i].amount);
	for (int k = 0; changes->dense && k < state->buckets.count; k++)
		write_change(out, k, &changes->dense[k]);

	size = out->len - first;
	memcpy(out->data + first - sizeof(size), &size, sizeof(size));
	if (size == 0)
		out->len = start;
	return size > 0;
}

void *
timeline_flatten(void *from)
{
	TimelineState *state = from;
	const Buckets *buckets = &state->buckets;
	StoredTimeline fixed = {
		.period = buckets->period, .width = buckets->width, .buckets = buckets->count};
	NameEntry **shares = name_table_sorted(&state->shares);
	StringInfoData out;

	add_last_short_run(state);
	for (int i = 0; i < WAITING_RUNS; i++)
		book_run(state, &state->waiting[i]);
	value_begin(&out, offsetof(StoredTimeline, rest));
	if (buckets->edges)
		value_append(&out, buckets->edges, (buckets->count + 1) * (int) sizeof(TimestampTz));
	value_write_name(&out, span_of(buckets->zone));
	for (int i = 0; i < state->shares.entries.count; i++)
		fixed.shares += write_share(&out, state, shares[i]);
	pfree(shares);
	memcpy(out.data, &fixed, offsetof(StoredTimeline, rest));

	ValueHeader *value = value_finish(&out, &share_timeline_type);

	if (!buckets->is_cut)
		value->version = UNCUT_FORMAT;
	return value;
}

void *
timeline_sum_of_none(void)
{
	StoredTimeline *stored = timeline_flatten(timeline_create());

	stored->width.time = 1;
	return stored;
}
