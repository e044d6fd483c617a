#include "time/history.h"

#include "utils/float.h"

/* The columns of a history's ledger. */
enum
{
	OWN,
	WITH_BELOW,
	HISTORY_COLUMNS
};

History
history_begin(const ShareTree *tree, const void *timeline, double capacity)
{
	History history = {ledger_new(tree, HISTORY_COLUMNS), timeline_open(timeline),
					   .capacity = capacity, .bucket = -1};

	history.lines = new_array(int, history.timeline.count);
	for (int i = 0; i < history.timeline.count; i++)
		history.lines[i] = ledger_line(history.ledger, history.timeline.shares[i].share);
	return history;
}

bool
history_next(History *history)
{
	Ledger *ledger = history->ledger;

	CHECK_FOR_INTERRUPTS();
	if (++history->bucket >= history->timeline.buckets.count)
		return false;

	for (int i = 0; i < history->timeline.count; i++)
		if (history->timeline.shares[i].bucket == history->bucket)
			steps_advance(&history->timeline.shares[i],
						  &ledger_sums(ledger, history->lines[i])[OWN]);
	for (int line = 0; line < ledger_lines(ledger); line++)
	{
		ExactSum *sums = ledger_sums(ledger, line);

		exact_clear(&sums[WITH_BELOW]);
		exact_merge(&sums[WITH_BELOW], &sums[OWN]);
	}
	ledger_roll_up(ledger, WITH_BELOW);

	if (history->used)
		pfree(history->used);
	history->used = ledger_amounts(ledger, WITH_BELOW, USECS_PER_SEC);
	history->whole =
		isnan(history->capacity)
			? ledger_total(ledger, WITH_BELOW, USECS_PER_SEC)
			: float8_mul(history->capacity,
						 (double) bucket_length(&history->timeline.buckets, history->bucket) /
							 USECS_PER_SEC);
	return true;
}
