#include "sim/nodes/waits.h"

#include "job/identity.h"
#include "sim/nodes/order_statistics.h"

WaitBook
wait_book_new(const ShareTree *tree)
{
	return (WaitBook){ledger_new(tree ? tree : share_tree_build(share_tree_builder()), 1)};
}

static QueuedRun
stored_run(const StoredJob *job)
{
	const OwnDetails *own = &job->own;

	return (QueuedRun){job->submitted,
					   TIMESTAMP_NOT_FINITE(own->eligible) ? own->not_before : own->eligible,
					   job->started, job->ended};
}

static QueuedRun
queued_run(const JobSet *set, const StoredJob *job)
{
	QueuedRun run = stored_run(job);

	if (job > set->stored->jobs && strcmp(stored_id(set, job - 1), stored_id(set, job)) == 0)
	{
		QueuedRun before = stored_run(job - 1);

		run.queued = run_queued_after(&run, &before);
	}
	return run;
}

static bool
has_any_qos(const CommonDetails *details, Strings wanted)
{
	for (Span rest = span_of(details->qos); rest.data;)
	{
		Span name = span_split(&rest, ',');

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < wanted.count; i++)
			if (span_is(name, wanted.items[i]))
				return true;
	}
	return false;
}

static bool
is_among(const char *name, Strings list)
{
	CHECK_FOR_INTERRUPTS();
	for (int i = 0; name && i < list.count; i++)
		if (strcmp(name, list.items[i]) == 0)
			return true;
	return false;
}

static bool
passes_filter(const CommonDetails *details, const WaitFilter *filter)
{
	if (filter->qos.items && !has_any_qos(details, filter->qos))
		return false;
	for (int i = 0; i < details->partitions.count; i++)
		if (is_among(details->partitions.items[i], filter->partitions))
			return true;
	return filter->partitions.items == NULL;
}

void
wait_book_add_set(WaitBook *book, const JobSet *set, Period period, const WaitFilter *filter)
{
	const ScheduleJobs *stored = set->stored;
	bool *passes = new_array(bool, stored->shared_counts[SHARED_DETAILS]);

	for (int i = 0; i < stored->shared_counts[SHARED_DETAILS]; i++)
		passes[i] = passes_filter(&set->details[i], filter);
	for (const StoredJob *job = stored->jobs; job < stored->jobs + stored->count; job++)
	{
		QueuedRun run = queued_run(set, job);
		int64 wait = run_wait(&run, period);

		CHECK_FOR_INTERRUPTS();
		if (!passes[job->shared[SHARED_DETAILS]] ||
			(wait == NO_DURATION && !run_is_waiting(&run, period)))
			continue;

		int line = ledger_line(book->ledger, set->shared[SHARED_SHARE][job->shared[SHARED_SHARE]]);
		int64 tasks = job->started == NO_TIME ? waiting_tasks(span_of(stored_id(set, job)),
															  stored_details(set, job)->tasks)
											  : 1;

		if (wait != NO_DURATION)
			*vector_push(book->waits) = (Wait){wait, line};
		else
			exact_add(ledger_sums(book->ledger, line), (double) tasks);
	}
}

/* The waits in order of their lines, so that a subtree's are a range. */
typedef struct LaidOut
{
	int64 *waits;
	int *starts;  /* by line, and one past the last */
	int128 *sums; /* of the waits before each of those starts */
} LaidOut;

static LaidOut
lay_out(const WaitBook *book, int lines)
{
	LaidOut out = {new_array(int64, book->waits.count), new_array(int, lines + 1),
				   new_array(int128, lines + 1)};
	int *placed = new_array(int, lines);

	for (int i = 0; i < book->waits.count; i++)
	{
		out.starts[book->waits.items[i].line + 1]++;
		out.sums[book->waits.items[i].line + 1] += book->waits.items[i].length;
	}
	for (int line = 0; line < lines; line++)
	{
		out.starts[line + 1] += out.starts[line];
		out.sums[line + 1] += out.sums[line];
	}
	for (int i = 0; i < book->waits.count; i++)
	{
		const Wait *wait = &book->waits.items[i];

		CHECK_FOR_INTERRUPTS();
		out.waits[out.starts[wait->line] + placed[wait->line]++] = wait->length;
	}
	return out;
}

/* Of the lines from `first` to before `end`. A percentile is the least wait that so many stay within. */
static void
ask_for_figures(WaitFigures *figures, const LaidOut *out, int first, int end, RankQueries *queries)
{
	int from = out->starts[first], to = out->starts[end], jobs = to - from;

	*figures = (WaitFigures){jobs, NO_DURATION, NO_DURATION, NO_DURATION, NO_DURATION};
	if (jobs == 0)
		return;
	figures->mean = (int64) ((out->sums[end] - out->sums[first] + jobs / 2) / jobs);
	*vector_push(*queries) = (RankQuery){from, to, jobs - 1 - jobs / 2, &figures->median};
	*vector_push(*queries) = (RankQuery){from, to, jobs - 1 - jobs / 20, &figures->p95};
	*vector_push(*queries) = (RankQuery){from, to, jobs - 1, &figures->longest};
}

WaitFigures *
wait_book_figures(WaitBook *book)
{
	const ShareTree *tree = book->ledger->tree;
	int lines = ledger_lines(book->ledger);
	WaitFigures *figures = new_array(WaitFigures, lines + 1);
	LaidOut out = lay_out(book, lines);
	RankQueries queries = {0};

	ledger_roll_up(book->ledger, 0);

	const double *waiting = ledger_amounts(book->ledger, 0, 1);

	for (int line = 0; line < lines; line++)
	{
		int end = line < tree->count ? tree->nodes[line].end : line + 1;

		CHECK_FOR_INTERRUPTS();
		ask_for_figures(&figures[line], &out, line, end, &queries);
		figures[line].waiting = (int64) waiting[line];
	}
	ask_for_figures(&figures[lines], &out, 0, lines, &queries);
	figures[lines].waiting = (int64) ledger_total(book->ledger, 0, 1);
	answer_rank_queries(out.waits, book->waits.count, &queries);
	return figures;
}
