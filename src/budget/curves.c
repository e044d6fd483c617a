#include "budget/curves.h"

/* From its bucket until the next step, each bucket has the same amount. */
typedef struct Step
{
	ExactSum before; /* in all earlier buckets */
	ExactSum amount;
	int bucket;
} Step;

typedef VECTOR(Step) Curve;

struct Curves
{
	Buckets buckets;
	Curve *lines;
	Closeups *closeups; /* by line */
};

/* A moment, as its bucket and the microseconds into that. */
typedef struct Place
{
	int bucket;
	double elapsed;
	double length;
	TimestampTz time;
} Place;

static void
read_curve(Curve *curve, ShareSteps *steps)
{
	for (Step last = {0}; steps->bucket < steps->buckets;)
	{
		Step step = {.bucket = steps->bucket};

		exact_merge(&step.before, &last.before);
		exact_merge_times(&step.before, &last.amount, step.bucket - last.bucket);
		exact_merge(&step.amount, &last.amount);
		steps_advance(steps, &step.amount);
		*vector_push(*curve) = step;
		last = step;
	}
}

Curves *
curves_make(Ledger *ledger, Timeline *timeline, Closeups closeups)
{
	Curves *curves = palloc(sizeof(Curves));

	curves->buckets = timeline->buckets;
	curves->lines = new_array(Curve, (size_t) ledger_lines(ledger) + timeline->count);
	for (ShareSteps *steps = timeline->shares; steps < timeline->shares + timeline->count; steps++)
		read_curve(&curves->lines[ledger_line(ledger, steps->share)], steps);
	curves->closeups = new_array(Closeups, ledger_lines(ledger));
	for (int i = 0; i < closeups.count; i++)
	{
		Closeups *own = &curves->closeups[ledger_line(ledger, closeups.items[i]->share)];

		*vector_push(*own) = closeups.items[i];
	}
	return curves;
}

static Place
place_of(const Buckets *buckets, TimestampTz time)
{
	if (time == buckets->period.end)
		return (Place){buckets->count};

	int bucket = bucket_at(buckets, time);

	return (Place){bucket, (double) (time - bucket_edge(buckets, bucket)),
				   (double) bucket_length(buckets, bucket), time};
}

/* NULL before the first. */
static const Step *
step_at(const Curve *curve, int bucket)
{
	int begun = 0;

	for (int end = curve->count; begun < end;)
	{
		int middle = begun + (end - begun) / 2;

		if (curve->items[middle].bucket <= bucket)
			begun = middle + 1;
		else
			end = middle;
	}
	return begun > 0 ? &curve->items[begun - 1] : NULL;
}

/* Returns false if the bucket has no closeup. */
static bool
add_closely(const Closeups *closeups, Place place, ExactSum *sum)
{
	for (int i = 0; i < closeups->count; i++)
	{
		const Closeup *closeup = closeups->items[i];

		if (closeup->bucket != place.bucket)
			continue;
		for (const RatedRun *run = closeup->runs.items;
			 run < closeup->runs.items + closeup->runs.count; run++)
			if (run->during.start < place.time)
				exact_add_times(sum, run->rate,
								Min(run->during.end, place.time) - run->during.start);
		return true;
	}
	return false;
}

static void
add_until(const Curves *curves, int line, Place place, ExactSum *sum)
{
	const Step *step = step_at(&curves->lines[line], place.bucket);

	if (step == NULL)
		return;
	exact_merge(sum, &step->before);
	exact_merge_times(sum, &step->amount, place.bucket - step->bucket);
	if (place.elapsed > 0 && !add_closely(&curves->closeups[line], place, sum))
		exact_add(sum, proportion(exact_round(&step->amount), place.elapsed, place.length));
}

void
curves_add(const Curves *curves, int first, int end, Period period, ExactSum *sum)
{
	const Buckets *buckets = &curves->buckets;
	ExactSum before = {0};

	period.start = Max(period.start, buckets->period.start);
	period.end = Min(period.end, buckets->period.end);
	if (period.start >= period.end)
		return;

	Place from = place_of(buckets, period.start), to = place_of(buckets, period.end);

	for (int line = first; line < end; line++)
	{
		CHECK_FOR_INTERRUPTS();
		add_until(curves, line, from, &before);
		add_until(curves, line, to, sum);
	}
	exact_subtract(sum, &before);
	exact_clear(&before);
}

bool
curves_straddle(const Curves *curves, int first, int end, TimestampTz time)
{
	if (time <= curves->buckets.period.start || time >= curves->buckets.period.end)
		return false;

	Place place = place_of(&curves->buckets, time);

	for (int line = first; line < end && place.elapsed > 0; line++)
	{
		const Step *step = step_at(&curves->lines[line], place.bucket);

		CHECK_FOR_INTERRUPTS();
		if (step && !exact_is_zero(&step->amount))
			return true;
	}
	return false;
}
