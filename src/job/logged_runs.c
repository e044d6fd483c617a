#include "job/logged_runs.h"

#include "job/earlier_runs.h"
#include "job/merge.h"

typedef VECTOR(LoggedRun) LoggedRuns;

static int
compare_clusters(const JobRecord *a, const JobRecord *b)
{
	if (a->cluster.length != b->cluster.length || a->cluster.length == 0)
		return three_way(a->cluster.length, b->cluster.length);
	return memcmp(a->cluster.data, b->cluster.data, a->cluster.length);
}

int
compare_run_keys(const JobRecord *a, const JobRecord *b)
{
	int order = compare_clusters(a, b);

	if (order != 0)
		return order;
	if (a->started != b->started)
		return three_way(a->started, b->started);
	return three_way(a->submitted, b->submitted);
}

static int
compare_runs(const void *left, const void *right, void *unused)
{
	const JobRecord *a = &((const LoggedRun *) left)->job, *b = &((const LoggedRun *) right)->job;
	int order = compare_run_keys(a, b);

	return order != 0 ? order : three_way(a->line, b->line);
}

static int
compare_submissions(const JobRecord *a, const JobRecord *b)
{
	int order = compare_clusters(a, b);

	return order != 0 ? order : three_way(a->submitted, b->submitted);
}

static int
compare_by_job(const void *a, const void *b, void *unused)
{
	int order = compare_submissions(a, b);

	return order != 0 ? order : compare_run_keys(a, b);
}

/* A time of its run. */
static TimestampTz
moment_of(const JobRecord *event)
{
	return event->started != NO_TIME ? event->started : event->ended;
}

static int
compare_events(const void *a, const void *b, void *unused)
{
	int order = compare_clusters(a, b);

	return order != 0 ? order : three_way(moment_of(a), moment_of(b));
}

/* Of those that are known. */
static TimestampTz
later(TimestampTz a, TimestampTz b)
{
	return a == NO_TIME || b == NO_TIME ? Min(a, b) : Max(a, b);
}

static void
take_events(LoggedRun *run, const LoggedRun *other)
{
	for (int i = 0; i < other->events.count; i++)
		*vector_push(run->events) = other->events.items[i];
}

/* The record of its end says all. Of those from before, the largest is the one of its start. */
static void
join_run(LoggedRun *run, const LoggedRun *other)
{
	bool is_open = run->job.marks & MARK_OPEN, other_is_open = other->job.marks & MARK_OPEN;
	bool other_is_lesser = other->job.amount < run->job.amount || (other->job.marks & MARK_CUT);

	if (!is_open && !other_is_open)
		run->job = job_merge(&run->job, &other->job);
	else if (is_open && (!other_is_open || !other_is_lesser))
		run->job = other->job;
	run->seen = later(run->seen, other->seen);
	take_events(run, other);
}

static void
find_successors(LoggedRuns *runs)
{
	for (int i = 0; i < runs->count; i++)
		runs->items[i].has_successor =
			i + 1 < runs->count &&
			compare_submissions(&runs->items[i].job, &runs->items[i + 1].job) == 0;
}

static void
join_runs(LoggedRuns *runs)
{
	int kept = 0;

	if (runs->count > 1)
		qsort_interruptible(runs->items, runs->count, sizeof(LoggedRun), compare_runs, NULL);
	for (int i = 0; i < runs->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (kept > 0 && compare_run_keys(&runs->items[kept - 1].job, &runs->items[i].job) == 0)
			join_run(&runs->items[kept - 1], &runs->items[i]);
		else
			runs->items[kept++] = runs->items[i];
	}
	runs->count = kept;
	find_successors(runs);
}

/* A job may start again in the second in which it was stopped. */
static bool
may_stop_at(const LoggedRun *run, TimestampTz at)
{
	if (!run->has_successor)
		return false;
	if (!(run->job.marks & MARK_OPEN))
		return run->job.ended == at;
	for (int i = 0; i < run->events.count; i++)
		if (event_ends_run(&run->events.items[i]) && run->events.items[i].at != at)
			return false;
	return true;
}

/* The run is the last that began by the event's moment. */
static bool
is_event_of(const JobRecord *event, const JobRecord *run)
{
	if (compare_clusters(run, event) != 0)
		return false;
	return event->started != NO_TIME ? event->started == run->started : event->ended <= run->ended;
}

/* An event whose run is not among them tells nothing that could be counted. */
static void
give_events(LoggedRuns *runs, JobRecords *events)
{
	int next = 0;

	if (events->count > 1)
		qsort_interruptible(events->items, events->count, sizeof(JobRecord), compare_events, NULL);
	for (int i = 0; i < events->count; i++)
	{
		const JobRecord *record = &events->items[i];
		RunEvent event = event_of_record(record);

		CHECK_FOR_INTERRUPTS();
		while (next < runs->count && compare_events(&runs->items[next].job, record, NULL) <= 0)
			next++;
		if (next == 0)
			continue;

		LoggedRun *run = &runs->items[next - 1];

		if (event_ends_run(&event) && event.at == run->job.started && next > 1 &&
			may_stop_at(run - 1, event.at))
			run--;
		if (is_event_of(record, &run->job))
			*vector_push(run->events) = event;
	}
}

/* The records of a start and of its end may differ about when it was. */
static bool
is_start_of(const LoggedRun *open, const LoggedRun *closed)
{
	const JobRecord *start = &open->job, *end = &closed->job;

	if (!(start->marks & MARK_OPEN) || (end->marks & MARK_OPEN) || end->ended == NO_TIME ||
		compare_clusters(start, end) != 0)
		return false;
	if (start->started >= end->started)
		return start->started < end->ended;
	return end->started - start->started <= RUN_OVERHEAD && run_stop(open) == NULL;
}

static void
join_shifted_starts(LoggedRuns *runs)
{
	int kept = 0;

	for (int i = 0; i < runs->count; i++)
	{
		LoggedRun *run = &runs->items[i];

		CHECK_FOR_INTERRUPTS();
		if (kept > 0 && is_start_of(run, &runs->items[kept - 1]))
			take_events(&runs->items[kept - 1], run);
		else if (i + 1 < runs->count && is_start_of(run, run + 1))
			take_events(run + 1, run);
		else
			runs->items[kept++] = *run;
	}
	runs->count = kept;
	find_successors(runs);
}

/* A rerun joins the queue when the last phase before it ends, whose submission is not the job's. */
static void
follow_last_phase(const JobRecords *rows, JobRecord *rerun)
{
	const JobRecord *before = &rows->items[rows->count - 1];

	if (before->submitted != rerun->submitted && before->ended <= rerun->started)
		rerun->eligible = later(rerun->eligible, before->ended);
}

/* Some of the rows are sums of earlier runs, which shrink by their job's other rows. */
static JobRecords
settle_sums(JobRecords *rows)
{
	JobRecords all = {0};

	qsort_interruptible(rows->items, rows->count, sizeof(JobRecord), compare_by_job, NULL);
	for (int next = 0; next < rows->count;)
	{
		const JobRecord *first = &rows->items[next];
		JobRecords sums = {0}, runs = {0};

		for (; next < rows->count && compare_submissions(&rows->items[next], first) == 0; next++)
		{
			JobRecords *own = is_sum_of_runs(run_details(&rows->items[next])) ? &sums : &runs;

			CHECK_FOR_INTERRUPTS();
			*vector_push(*own) = rows->items[next];
		}
		if (sums.count > 0)
			earlier_runs_add(&sums, &runs);
		for (int i = 0; i < runs.count; i++)
			*vector_push(all) = runs.items[i];
	}
	return all;
}

JobRecords
logged_runs(const JobRecords *rows, TimestampTz log_end)
{
	JobRecords events = {0}, result = {0};
	LoggedRuns runs = {0};

	for (int i = 0; i < rows->count; i++)
	{
		const JobRecord *row = &rows->items[i];
		const JsonNode *details = run_details(row);

		CHECK_FOR_INTERRUPTS();
		if (row->marks & MARK_EVENT)
			*vector_push(events) = *row;
		else if (is_sum_of_runs(details))
			*vector_push(result) = *row;
		else if (details == NULL || json_member(details, "continues") == NULL)
			*vector_push(runs) = run_of_row(row, details);
	}

	bool has_sums = result.count > 0;

	join_runs(&runs);
	give_events(&runs, &events);
	join_shifted_starts(&runs);
	for (int i = 0; i < runs.count; i++)
	{
		LoggedRun *run = &runs.items[i];

		run->seen = later(run->seen, log_end);
		if (i > 0 && run[-1].has_successor)
			follow_last_phase(&result, &run->job);
		run_add_phases(run, &result);
	}
	return has_sums ? settle_sums(&result) : result;
}
