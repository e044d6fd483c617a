/* The waiting jobs: what stops them, and when they start. */
#include "page/schedule_pages.h"

#include "common/name_table.h"

#define MOST_JOBS 1000
#define MOST_GROUPS 20

typedef struct QueueReason
{
	const char *name; /* as schedule_plan gives it */
	const char *words;
	bool needs_someone; /* waiting alone will not start it, whatever the job */
} QueueReason;

static const QueueReason reasons[] = {
	{"", "can start now"},
	{"resources", "first in line, for lack of room"},
	{"priority", "behind other jobs"},
	{"limit", "stopped by a limit"},
	{"array_limit", "held back by its array's throttle"},
	{"dependency", "waiting for other jobs"},
	{"begin_time", "not to begin yet"},
	{"licence", "waiting for a licence"},
	{"reservation", "kept out by a reservation or maintenance"},
	{"unknown", "held back by something else"},
	{"held", "held", true},
	{"partition", "refused by its partition", true},
	{"no_node", "too large for any node that is up", true},
};

#define REASONS ((int) lengthof(reasons))

/* The place of the first reason, which is none. */
#define STARTS_NOW 0

/* A time that is further ahead is written with its year. */
#define NEAR_FUTURE (300 * SECS_PER_DAY)

/* The waiting jobs of one partition or share. */
typedef struct GroupCount
{
	const char *name;
	int jobs;
	int starting;
	TimestampTz next; /* the earliest planned start of those that do not start now */
} GroupCount;

typedef struct QueueTotals
{
	int jobs;
	int by_reason[REASONS];
	int stuck; /* until someone acts */
	bool has_forecast;
	TimestampTz last; /* of the planned starts */
	int unplanned;
} QueueTotals;

/* A job, or all the tasks of an array. */
typedef struct JobOrArray
{
	const char *name;
	const JsonNode *row; /* the first that does not start now, or else the first */
	int tasks;
	int starting;
} JobOrArray;

typedef VECTOR(JobOrArray) JobsOrArrays;

static int
reason_of(const JsonNode *row)
{
	const char *name = row_text(row, "reason", MUST_BE_THERE);

	for (int i = 0; i < REASONS; i++)
		if (strcmp(name ? name : "", reasons[i].name) == 0)
			return i;
	json_fail(row, "\"%s\" is no reason of a plan", name);
}

static bool
starts_now(const JsonNode *row)
{
	return reason_of(row) == STARTS_NOW;
}

/* The rows of schedule_plan lack that column. */
static bool
needs_action(const JsonNode *row)
{
	const JsonNode *told = row_column(row, "needs_action", MAY_BE_ABSENT);

	return told ? json_boolean(told) : reasons[reason_of(row)].needs_someone;
}

static bool
has_forecast(const JsonNode *row)
{
	const char *basis = row_text(row, "basis", MAY_BE_ABSENT);

	return basis && strcmp(basis, "limits") != 0 && row_time(row, "p50") != NO_TIME;
}

static QueueTotals
count_queue(const JsonNode *rows)
{
	QueueTotals queue = {.last = DT_NOBEGIN};

	rows_foreach(row, rows)
	{
		int reason = reason_of(row);
		TimestampTz planned = row_time(row, "planned_start");

		queue.jobs++;
		queue.by_reason[reason]++;
		queue.stuck += needs_action(row);
		queue.has_forecast |= has_forecast(row);
		if (planned == NO_TIME)
			queue.unplanned++;
		else if (reason != STARTS_NOW)
			queue.last = Max(queue.last, planned);
	}
	return queue;
}

static void
say_queue(const QueueTotals *queue, const Frame *frame, Sentences *summary)
{
	const char *when = frame->at == NO_TIME ? "present" : frame_moment(frame, frame->at);
	int commonest = STARTS_NOW + 1;

	if (queue->jobs == 0)
	{
		say(summary, "At %s, no job waits.", when);
		return;
	}
	say(summary, "At %s, %s wait%s, of which %s can start now.", when,
		count_words(queue->jobs, "job"), queue->jobs == 1 ? "s" : "",
		queue->by_reason[STARTS_NOW] > 0 ? number_words(queue->by_reason[STARTS_NOW]) : "none");
	if (queue->stuck > 0)
		say(summary, "%s cannot start until someone acts.", count_words(queue->stuck, "job"));
	for (int i = commonest + 1; i < REASONS; i++)
		if (queue->by_reason[i] > queue->by_reason[commonest])
			commonest = i;
	if (queue->by_reason[commonest] > 0)
		say(summary, "The most common reason to wait, for %s, is \"%s\".",
			number_words(queue->by_reason[commonest]), reasons[commonest].words);
	if (queue->last == DT_NOBEGIN)
		return;

	const char *lacking = "";

	if (queue->unplanned > 0)
		lacking = psprintf("; there is none for %s", count_words(queue->unplanned, "job"));
	say(summary, "If all jobs run to their time limits, the last planned start is at %s%s.",
		minute_words(queue->last, frame->zone), lacking);
}

static const char *
text_or_empty(const JsonNode *row, const char *name)
{
	const char *text = row_text(row, name, MAY_BE_ABSENT);

	return text ? text : "";
}

/* 13_4 and 13[4] are tasks of the array 13. No data for an id of another form. */
static Span
array_of(const char *id)
{
	Span rest = span_of(id), array = span_take_digits(&rest);

	if (array.length > 0 && (span_skip(&rest, "_") || span_skip(&rest, "[")) &&
		span_take_digits(&rest).length > 0)
		return array;
	return (Span){0};
}

/* An array stands where its first task does. `is_wanted` chooses the rows, or is NULL for all. */
static JobsOrArrays
fold_arrays(const JsonNode *rows, bool (*is_wanted)(const JsonNode *row))
{
	JobsOrArrays jobs = {0};
	NameTable arrays; /* each with its position, from 1 */

	name_table_init(&arrays, sizeof(int));
	rows_foreach(row, rows)
	{
		if (is_wanted && !is_wanted(row))
			continue;

		const char *id = text_or_empty(row, "job_id");
		Span array = array_of(id);
		int position = jobs.count;

		if (array.data)
		{
			int *kept = name_payload(&arrays, name_table_enter(&arrays, array));

			if (*kept == 0)
				*kept = position + 1;
			position = *kept - 1;
		}
		if (position == jobs.count || jobs.items == NULL)
			*vector_push(jobs) = (JobOrArray){id, row};

		JobOrArray *job = &jobs.items[position];

		job->tasks++;
		if (job->tasks == 2)
			job->name = span_copy(array);
		job->starting += starts_now(row);
		if (starts_now(job->row) && !starts_now(row))
			job->row = row;
	}
	return jobs;
}

static void
write_stuck(StringInfo out, const JsonNode *rows)
{
	JobsOrArrays jobs = fold_arrays(rows, needs_action);
	Sentences items = {0};

	html_heading(out, NULL, "Jobs that need attention", NULL);
	for (const JobOrArray *job = jobs.items; job < jobs.items + jobs.count; job++)
	{
		const char *share = row_text(job->row, "share", MAY_BE_ABSENT);
		const char *whose = share ? psprintf(" of %s", share) : "";
		const char *detail = text_or_empty(job->row, "detail");

		if (job->tasks > 1)
			say(&items, "Array %s%s, with %s: %s", job->name, whose,
				count_words(job->tasks, "task"), detail);
		else
			say(&items, "Job %s%s: %s", job->name, whose, detail);
	}
	html_list(out, &items);
}

static void
write_reasons(StringInfo out, const QueueTotals *queue)
{
	PageTable *table = table_new(NULL);

	html_heading(out, NULL, "Why they wait", NULL);
	for (int i = 0; i < REASONS; i++)
	{
		double part = (double) queue->by_reason[i] / queue->jobs;

		if (queue->by_reason[i] == 0)
			continue;
		table_row(table, "leaf");
		table_name(table, "Reason", reasons[i].words, 0, NULL, NULL);
		table_gauge(table, "Jobs",
					(Gauge){number_words(queue->by_reason[i]), percent_words(part),
							reasons[i].needs_someone ? ORANGE : BLUE, part});
	}
	table_write(out, table);
}

static const char *
time_words(const Frame *frame, TimestampTz time)
{
	if (time == NO_TIME)
		return "";

	struct pg_tm wall = wall_time(time, frame->zone);

	if (frame->at == NO_TIME || seconds_between(frame->at, time) > NEAR_FUTURE)
		return minute_words(time, frame->zone);
	return psprintf("%d %.3s %02d:%02d", wall.tm_mday, month_name(wall.tm_mon), wall.tm_hour,
					wall.tm_min);
}

static int
compare_counts(const void *left, const void *right, void *unused)
{
	const GroupCount *a = left, *b = right;

	return a->jobs != b->jobs ? three_way(b->jobs, a->jobs) : strcmp(a->name, b->name);
}

/* With one value in that column there is nothing to compare. */
static void
write_counts(StringInfo out, const Frame *frame, const JsonNode *rows, const char *column,
			 const char *heading)
{
	VECTOR(GroupCount) counts = {0};
	PageTable *table = table_new(NULL);
	NameTable by_name;

	name_table_init(&by_name, sizeof(GroupCount));
	rows_foreach(row, rows)
	{
		const char *name = text_or_empty(row, column);
		GroupCount *count = name_payload(&by_name, name_table_enter(&by_name, span_of(name)));

		if (count->jobs == 0)
			*count = (GroupCount){*name ? name : "(none)", .next = NO_TIME};
		count->jobs++;
		if (starts_now(row))
			count->starting++;
		else
			count->next = Min(count->next, row_time(row, "planned_start"));
	}
	for (int id = 0; id < by_name.entries.count; id++)
		*vector_push(counts) = *(GroupCount *) name_payload(&by_name, by_name.entries.items[id]);
	if (counts.count < 2)
		return;
	qsort_interruptible(counts.items, counts.count, sizeof(GroupCount), compare_counts, NULL);
	html_heading(out, NULL, psprintf("By %s", column), NULL);
	for (const GroupCount *count = counts.items;
		 count < counts.items + Min(counts.count, MOST_GROUPS); count++)
	{
		table_row(table, "leaf");
		table_name(table, heading, count->name, 0, NULL, NULL);
		table_figure(table, "Jobs", number_words(count->jobs));
		table_figure(table, "Can start now", number_words(count->starting));
		table_figure(table, "Next planned start", time_words(frame, count->next));
	}
	table_write(out, table);
	if (counts.count > MOST_GROUPS)
		html_note(out, psprintf("Not in this table: %s with fewer jobs.",
								count_words(counts.count - MOST_GROUPS, column)));
}

static const char *
basis_words(const char *basis)
{
	if (strcmp(basis, "waits") == 0)
		return ", by past waits alone";
	if (strcmp(basis, "age") == 0)
		return ", a rough guess from its wait so far";
	return "";
}

static const char *
band_words(const Frame *frame, const JsonNode *row)
{
	TimestampTz early = row_time(row, "p10");
	TimestampTz likely = row_time(row, "p50");
	TimestampTz late = row_time(row, "p90");

	if (!has_forecast(row))
		return "";
	return psprintf("%s (%s to %s)%s", time_words(frame, likely), time_words(frame, early),
					late == NO_TIME ? "much later" : time_words(frame, late),
					basis_words(text_or_empty(row, "basis")));
}

static const char *
why_words(const JobOrArray *job)
{
	const char *detail = text_or_empty(job->row, "detail");

	if (job->tasks == 1)
		return detail;
	if (job->starting == job->tasks)
		return psprintf("All %s can start now. %s", count_words(job->tasks, "task"), detail);
	return psprintf("Of its %s, %s can start now. The next is %s. %s",
					count_words(job->tasks, "task"),
					job->starting > 0 ? number_words(job->starting) : "none",
					text_or_empty(job->row, "job_id"), detail);
}

/* Where that holds the job back, the detail has it already. */
static const char *
scheduler_words(const Frame *frame, const JsonNode *row)
{
	const char *reason = text_or_empty(row, "scheduler_reason");
	const char *start = time_words(frame, row_time(row, "scheduler_start"));

	if (*reason && strstr(text_or_empty(row, "detail"), psprintf("\"%s\"", reason)))
		return "";
	return psprintf("%s%s", *reason ? psprintf(" The scheduler says \"%s\".", reason) : "",
					*start ? psprintf(" The scheduler expects it at %s.", start) : "");
}

static void
write_jobs(StringInfo out, const Frame *frame, const JsonNode *rows, const QueueTotals *queue)
{
	PageTable *table = table_new("wordy");
	JobsOrArrays jobs = fold_arrays(rows, NULL);
	const char *note =
		"In the order of the queue, with one row for an array. A planned start holds if all jobs run to their time limits.";
	int count = 0;

	if (queue->has_forecast)
		note = psprintf(
			"%s The forecast blends a simulation with how long like jobs have waited here: 8 in 10 should start within its band.",
			note);
	html_heading(out, NULL, "The jobs", note);
	for (const JobOrArray *job = jobs.items; job < jobs.items + Min(jobs.count, MOST_JOBS); job++)
	{
		const JsonNode *row = job->row;
		const char *why = psprintf("%s%s", why_words(job), scheduler_words(frame, row));
		const char *partition = row_text(row, "partition", MAY_BE_ABSENT);

		table_row(table, "branch");
		table_name(table, "Job", job->name, 0, NULL,
				   psprintf("%s%s", text_or_empty(row, "share"),
							partition ? psprintf(" in %s", partition) : ""));
		table_figure(table, "Priority", number_words(row_number(row, "priority", MAY_BE_ABSENT)));
		table_figure(table, "Planned start",
					 starts_now(row) ? "now" : time_words(frame, row_time(row, "planned_start")));
		table_text(table, "Forecast", band_words(frame, row));
		table_text(table, "Why it waits", span_copy(span_trim(span_of(why))));
		count += job->tasks;
	}
	table_write(out, table);
	if (queue->jobs > count)
		html_note(out, psprintf("Not in this table: the last %s.",
								count_words(queue->jobs - count, "job")));
}

void
queue_page_write(StringInfo out, const Frame *frame, const JsonNode *rows)
{
	QueueTotals queue = count_queue(rows);
	Sentences summary = {0}, origin = {0};

	say_queue(&queue, frame, &summary);
	say(&origin, "Each task of an array counts as a job. Times are in %s.", frame->zone_name);
	frame_say_origin(frame, &origin);
	page_begin(out, frame, &summary, &origin);
	if (queue.stuck > 0)
		write_stuck(out, rows);
	if (queue.jobs > 0)
	{
		write_reasons(out, &queue);
		write_counts(out, frame, rows, "partition", "Partition");
		write_counts(out, frame, rows, "share", "Share");
		write_jobs(out, frame, rows, &queue);
	}
	page_end(out, frame);
}
