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
history_begin(const ShareTree *tree, const void *timeline, double capacity, int top)
{
	History history = {ledger_new(tree, HISTORY_COLUMNS), timeline_open(timeline),
					   .capacity = capacity, .bucket = -1};

	history.lines = new_array(int, history.timeline.count);
	for (int i = 0; i < history.timeline.count; i++)
		history.lines[i] = ledger_line(history.ledger, history.timeline.shares[i].share);
	history.first = top == NO_SHARE ? 0 : top;
	history.end = top == NO_SHARE ? ledger_lines(history.ledger) : tree->nodes[top].end;
	history.used = new_array(double, history.end);
	return history;
}

static void
advance_shares(History *history)
{
	for (int i = 0; i < history->timeline.count; i++)
	{
		int line = history->lines[i];
		ShareSteps *steps = &history->timeline.shares[i];

		if (steps->bucket != history->bucket)
			continue;
		if (line >= history->first && line < history->end)
			steps_advance(steps, &ledger_sums(history->ledger, line)[OWN]);
		else
			steps_advance(steps, &history->others);
	}
}

/* Children come after their parents. */
static void
roll_up(const History *history, ExactSum *total)
{
	const Ledger *ledger = history->ledger;

	exact_merge(total, &history->others);
	for (int line = history->end - 1; line >= history->first; line--)
	{
		ExactSum *sums = ledger_sums(ledger, line);
		int parent = ledger_parent(ledger, line);

		CHECK_FOR_INTERRUPTS();
		exact_merge(&sums[WITH_BELOW], &sums[OWN]);
		exact_merge(parent >= history->first ? &ledger_sums(ledger, parent)[WITH_BELOW] : total,
					&sums[WITH_BELOW]);
		history->used[line] = exact_quotient(&sums[WITH_BELOW], USECS_PER_SEC);
		exact_clear(&sums[WITH_BELOW]);
	}
}

bool
history_next(History *history)
{
	ExactSum total = {0};

	CHECK_FOR_INTERRUPTS();
	if (++history->bucket >= history->timeline.buckets.count)
		return false;

	advance_shares(history);
	roll_up(history, &total);

	double seconds =
		(double) bucket_length(&history->timeline.buckets, history->bucket) / USECS_PER_SEC;

	if (isnan(history->capacity))
		history->whole = exact_quotient(&total, USECS_PER_SEC);
	else
		history->whole = float8_mul(history->capacity, seconds);
	exact_clear(&total);
	return true;
}
