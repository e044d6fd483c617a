/* Waits by the size of the job, and bucket by bucket. */
#include "answer/waited.h"

#include "answer/caveats.h"
#include "answer/input/gpu_types.h"
#include "job/held.h"
#include "page/words.h"

/* A job's size is 0, or a power of two up to this one. */
#define LARGEST_POWER 62

/* The run of a row in one bucket. */
typedef struct PlacedRun
{
	int32 bucket;
	int32 size;
	Waited run;
} PlacedRun;

typedef VECTOR(PlacedRun) PlacedRuns;

static bool
amount_is_unknown(const JobRecord *job, const Counted *resource)
{
	for (const JsonNode *doubt = first_doubt(job); doubt; doubt = doubt->next)
		if (doubt->kind != JSON_STRING && counts(resource, doubt->key))
			return true;
	return job->request.length == 0 && job->allocation.length == 0;
}

int
size_class(const Job *given, const Counted *resource)
{
	const JobRecord *job = &given->record;
	double amount = job->amount;

	if (!resource->is_cpu)
	{
		if (amount_is_unknown(job, resource))
			return UNKNOWN_SIZE;

		Resources held = gpu_types_folded(job_held(job));

		amount = counted_amount(resource, &held);
	}
	if (!(amount >= 0))
		return UNKNOWN_SIZE;

	int size = amount > 0 ? 1 : 0;

	while (size <= LARGEST_POWER && (double) size_limit(size) < amount)
		size++;
	return size;
}

const char *
size_words(int size, const char *between)
{
	if (size == UNKNOWN_SIZE)
		return "unknown";
	if (size_limit(size) <= 2)
		return number_words((double) size_limit(size));
	return psprintf("%s%s%s", number_words((double) size_limit(size - 1) + 1), between,
					number_words((double) size_limit(size)));
}

/* The buckets of `all` begin as those of history do. Without the option, one has all the period. */
static Buckets
find_buckets(const Waits *waits, bool is_all)
{
	const Question *question = waits->study->question;

	if (!option_given(question, OPTION_BUCKET))
		return (Buckets){waits->period, .count = 1};

	Interval width = option_length(question, OPTION_BUCKET);
	RunsExtent extent = {!period_is_empty(waits->seen), waits->seen.start,
						 .last_end = waits->seen.end};
	Period wanted = period_fitted(is_all ? ALL_TIME : waits->study->wanted, question->now, &extent,
								  interval_seconds(&width), session_timezone);
	Period during = period_overlap(period_overlap(wanted, waits->period), waits->study->during);

	return covered_buckets(wanted.start, period_is_empty(during) ? wanted : during, width);
}

/* The last goes as far as the period, which may have no end. */
static Period
time_of_bucket(const Waits *waits, int bucket)
{
	Period during = bucket_period(&waits->buckets, bucket);

	during.start = Max(during.start, waits->period.start);
	if (bucket == waits->buckets.count - 1)
		during.end = waits->period.end;
	return during;
}

static int
nearest_bucket(const Buckets *buckets, TimestampTz time)
{
	if (buckets->count == 1 || time < buckets->period.start)
		return 0;
	return time >= buckets->period.end ? buckets->count - 1 : bucket_at(buckets, time);
}

/* A job counts as waiting at the end of each bucket until it starts, or goes. */
static void
place_row(PlacedRuns *placed, const Waits *waits, const KeptRow *kept)
{
	const QueuedRun *run = &kept->row.run;
	int first = nearest_bucket(&waits->buckets, Min(run->queued, run->started));
	int last = nearest_bucket(&waits->buckets, run->started != NO_TIME ? run->started : run->ended);

	for (int bucket = first; bucket <= last && placed->count <= MAX_WAITS; bucket++)
	{
		Waited waited;

		CHECK_FOR_INTERRUPTS();
		if (waited_in(waits, kept, time_of_bucket(waits, bucket), &waited))
			*vector_push(*placed) = (PlacedRun){bucket, kept->size, waited};
	}
}

static int
compare_places(const void *left, const void *right, void *unused)
{
	const PlacedRun *a = left, *b = right;

	return a->bucket != b->bucket ? three_way(a->bucket, b->bucket) : three_way(a->size, b->size);
}

/* Each bucket has a part for each size that any has. */
static void
list_parts(Waits *waits, const PlacedRuns *placed)
{
	Waited *runs = new_array(Waited, placed->count);
	bool occurs[UNKNOWN_SIZE + 1] = {waits->sized_by == NULL};

	for (int i = 0; i < placed->count; i++)
	{
		runs[i] = placed->items[i].run;
		occurs[placed->items[i].size] = true;
	}
	for (int bucket = 0, next = 0; bucket < waits->buckets.count; bucket++)
		for (int size = 0; size <= UNKNOWN_SIZE; size++)
		{
			WaitPart part = {bucket, size, runs + next};

			CHECK_FOR_INTERRUPTS();
			while (next < placed->count && placed->items[next].bucket == bucket &&
				   placed->items[next].size == size)
				next++;
			part.count = (int) (runs + next - part.runs);
			if (occurs[size])
				*vector_push(waits->parts) = part;
		}
}

bool
waits_divide(Waits *waits, const KeptRow *rows, int count, bool is_all)
{
	PlacedRuns placed = {0};

	waits->buckets = find_buckets(waits, is_all);
	for (int i = 0; i < count; i++)
		place_row(&placed, waits, &rows[i]);
	if (placed.count > MAX_WAITS)
		return false;
	if (placed.count > 1)
		qsort_interruptible(placed.items, placed.count, sizeof(PlacedRun), compare_places, NULL);
	list_parts(waits, &placed);
	return true;
}

Waits
waits_of_part(const Waits *waits, const WaitPart *part)
{
	Waits some = *waits;

	some.runs.items = part->runs;
	some.runs.count = part->count;
	return some;
}
