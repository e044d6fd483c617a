/* When each allocation is used up. */
#include "usage/history.h"

/* The ledger's columns. The lookback begins in the bucket CUT, and RECENT is the buckets after it. */
enum
{
	USED,
	CUT,
	RECENT,
	COMMITTED,
	GRANTED,
	BURN_COLUMNS
};

static void
book_timeline(Ledger *ledger, const Timeline *timeline, int cut)
{
	int count = timeline->buckets.count;
	ExactSum change = {0};

	for (ShareSteps *steps = timeline->shares; steps < timeline->shares + timeline->count; steps++)
	{
		ExactSum *sums = ledger_sums(ledger, ledger_line(ledger, steps->share));

		/* A change holds for its own bucket and every later one. */
		for (int bucket; (bucket = steps->bucket) < count; exact_clear(&change))
		{
			steps_advance(steps, &change);
			exact_merge_times(&sums[USED], &change, count - bucket);
			exact_merge_times(&sums[CUT], &change, bucket <= cut);
			exact_merge_times(&sums[RECENT], &change, count - Max(bucket, cut + 1));
		}
	}
}

/* A branch's own grant replaces its children's sum. */
static double *
roll_up_grants(Ledger *ledger, const ShareUsage *grants)
{
	bool *own = new_array(bool, ledger_lines(ledger)), *any = new_array(bool, ledger_lines(ledger));

	for (UsageCursor entry = usage_cursor(grants); usage_next_share(&entry);)
		while (usage_next_status(&entry))
			own[ledger_line(ledger, entry.share)] = true;
	for (int line = ledger_lines(ledger) - 1; line >= 0; line--)
	{
		int parent = ledger_parent(ledger, line);

		any[line] |= own[line];
		if (parent != NO_SHARE && !own[parent])
		{
			exact_merge(&ledger_sums(ledger, parent)[GRANTED], &ledger_sums(ledger, line)[GRANTED]);
			any[parent] |= any[line];
		}
	}

	double *granted = ledger_amounts(ledger, GRANTED, 1);

	for (int line = 0; line < ledger_lines(ledger); line++)
		granted[line] = any[line] ? granted[line] : NAN;
	return granted;
}

TimestampTz
time_of_running_out(TimestampTz from, double remaining, double rate)
{
	double microseconds = remaining <= 0 ? 0 : rint(remaining / rate * USECS_PER_SEC);

	if (microseconds >= 0 && microseconds < 0.9 * (double) (END_TIMESTAMP - Max(from, 0)))
		return from + (int64) microseconds;
	return DT_NOEND;
}

TimestampTz
lookback_start(Period period, double lookback)
{
	if (lookback >= seconds_between(period.start, period.end))
		return period.start;

	int128 start = period.end - Max((int128) rint(lookback * USECS_PER_SEC), 1);

	return (TimestampTz) Max(start, period.start);
}

Burn
burn_make(const ShareTree *tree, const void *stored, const ShareUsage *granted,
		  const ShareUsage *committed, double lookback)
{
	Ledger *ledger = ledger_new(tree, BURN_COLUMNS);
	Timeline timeline = timeline_open(stored);
	const Buckets *buckets = &timeline.buckets;
	double cut_part = 0;

	if (buckets->count > 0)
	{
		TimestampTz from = lookback_start(buckets->period, lookback);
		int cut = bucket_at(buckets, from);

		lookback = seconds_between(from, buckets->period.end);
		cut_part =
			(double) (bucket_edge(buckets, cut + 1) - from) / (double) bucket_length(buckets, cut);
		book_timeline(ledger, &timeline, cut);
	}
	if (committed)
		ledger_book(ledger, COMMITTED, committed, NULL);
	ledger_book(ledger, GRANTED, granted, NULL);
	ledger_refuse_negative(ledger, GRANTED, "grants");
	for (int column = 0; column < GRANTED; column++)
		ledger_roll_up(ledger, column);

	const double *cut = ledger_amounts(ledger, CUT, USECS_PER_SEC);
	Burn burn = {
		.ledger = ledger,
		.granted = roll_up_grants(ledger, granted),
		.used = ledger_amounts(ledger, USED, USECS_PER_SEC),
		.committed = ledger_amounts(ledger, COMMITTED, 1),
		.remaining = new_array(double, ledger_lines(ledger)),
		.rate = ledger_amounts(ledger, RECENT, USECS_PER_SEC),
		.runs_out = new_array(TimestampTz, ledger_lines(ledger)),
	};

	for (int line = 0; line < ledger_lines(ledger); line++)
	{
		burn.rate[line] = (burn.rate[line] + cut_part * cut[line]) / lookback;
		burn.remaining[line] = burn.granted[line] - burn.used[line] - burn.committed[line];
		burn.runs_out[line] =
			buckets->count == 0
				? DT_NOEND
				: time_of_running_out(buckets->period.end, burn.remaining[line], burn.rate[line]);
	}
	return burn;
}
