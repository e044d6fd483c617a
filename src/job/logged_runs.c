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

static TimestampTz
later(TimestampTz a, TimestampTz b)
{
	return a == NO_TIME || b == NO_TIME ? Min(a, b) : Max(a, b);
}

/* The record of its end says all. Of those from before, the largest is the one of its start. */
static void
join_run(LoggedRun *run, const LoggedRun *other)
{
	bool is_open = run->job.marks & MARK_OPEN, other_is_open = other->job.marks & MARK_OPEN;

	if (!is_open && !other_is_open)
		run->job = job_merge(&run->job, &other->job);
	else if (is_open && !(other_is_open &&
						  (other->job.amount < run->job.amount || (other->job.marks & MARK_CUT))))
		run->job = other->job;
	run->seen = later(run->seen, other->seen);
	for (int i = 0; i < other->events.count; i++)
		*vector_push(run->events) = other->events.items[i];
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
	for (int i = 0; i + 1 < kept; i++)
		runs->items[i].has_successor =
			compare_submissions(&runs->items[i].job, &runs->items[i + 1].job) == 0;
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
		if (compare_clusters(&run->job, record) == 0 &&
			(record->started == NO_TIME ? event.at <= run->job.ended
										: record->started == run->job.started))
			*vector_push(run->events) = event;
	}
}

/* A rerun joins the queue when the last phase before it ends, whose submission is not the job's. */
static void
follow_last_phase(const JobRecords *rows, JobRecord *rerun)
{
	const JobRecord *before = &rows->items[rows->count - 1];

	if (before->submitted != rerun->submitted && before->ended <= rerun->started)
		rerun->eligible = later(rerun->eligible, before->ended);
}

/* Move the records of one job from `place` on. */
static JobRecords
take_job(const JobRecords *records, int *place, const JobRecord *job)
{
	JobRecords own = {0};

	while (*place < records->count && compare_submissions(&records->items[*place], job) == 0)
		*vector_push(own) = records->items[(*place)++];
	return own;
}

static JobRecords
with_earlier_runs(JobRecords *rows, JobRecords *sums)
{
	JobRecords all = {0};
	int next_row = 0;

	if (rows->count > 1)
		qsort_interruptible(rows->items, rows->count, sizeof(JobRecord), compare_by_job, NULL);
	qsort_interruptible(sums->items, sums->count, sizeof(JobRecord), compare_by_job, NULL);
	for (int next_sum = 0; next_sum < sums->count;)
	{
		const JobRecord *job = &sums->items[next_sum];

		while (next_row < rows->count && compare_submissions(&rows->items[next_row], job) < 0)
			*vector_push(all) = rows->items[next_row++];

		JobRecords own_sums = take_job(sums, &next_sum, job);
		JobRecords own_rows = take_job(rows, &next_row, job);

		earlier_runs_add(&own_sums, &own_rows);
		for (int i = 0; i < own_rows.count; i++)
			*vector_push(all) = own_rows.items[i];
	}
	while (next_row < rows->count)
		*vector_push(all) = rows->items[next_row++];
	return all;
}

JobRecords
logged_runs(const JobRecords *rows, TimestampTz log_end)
{
	JobRecords events = {0}, sums = {0}, result = {0};
	LoggedRuns runs = {0};

	for (const JobRecord *row = rows->items; row < rows->items + rows->count; row++)
	{
		const JsonNode *details = run_details(row);

		CHECK_FOR_INTERRUPTS();
		if (row->marks & MARK_EVENT)
			*vector_push(events) = *row;
		else if (is_sum_of_runs(details))
			*vector_push(sums) = *row;
		else if (details == NULL || json_member(details, "continues") == NULL)
			*vector_push(runs) = run_of_row(row, details);
	}
	join_runs(&runs);
	give_events(&runs, &events);
	for (int i = 0; i < runs.count; i++)
	{
		LoggedRun *run = &runs.items[i];

		run->seen = later(run->seen, log_end);
		if (i > 0 && run[-1].has_successor)
			follow_last_phase(&result, &run->job);
		run_add_phases(run, &result);
	}
	return sums.count > 0 ? with_earlier_runs(&result, &sums) : result;
}
