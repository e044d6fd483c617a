/* The waiting jobs: what stops them, and when they start. */
#include "page/schedule_pages.h"

#include "common/name_table.h"
#include "page/table.h"
#include "page/words.h"

#define MOST_JOBS 1000
#define MOST_GROUPS 20

typedef struct Reason
{
	const char *name; /* as schedule_plan gives it */
	const char *words;
	bool needs_someone; /* waiting alone will not start it, whatever the job */
} Reason;

static const Reason reasons[] = {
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

typedef struct Count
{
	const char *name;
	int jobs;
	int starting;
	TimestampTz next; /* the earliest planned start of those that do not start now */
} Count;

typedef struct Queue
{
	int jobs;
	int by_reason[REASONS];
	int stuck;
	bool has_forecast;
	TimestampTz last; /* of the planned starts */
	int unplanned;
} Queue;

/* A job, or all the tasks of an array. */
typedef struct Fold
{
	const char *name;
	const JsonNode *row; /* the first that does not start now, or else the first */
	int tasks;
	int starting;
} Fold;

typedef VECTOR(Fold) Folds;

static int
reason_of(const JsonNode *row)
{
	const char *name = row_text(row, "reason", true);

	for (int i = 0; i < REASONS; i++)
		if (strcmp(name ? name : "", reasons[i].name) == 0)
			return i;
	json_fail(row, "\"%s\" is no reason of a plan", name);
}

/* The rows of schedule_plan lack that column. */
static bool
needs_action(const JsonNode *row)
{
	const JsonNode *told = row_column(row, "needs_action", false);

	return told ? json_boolean(told) : reasons[reason_of(row)].needs_someone;
}

static bool
has_forecast(const JsonNode *row)
{
	const char *basis = row_text(row, "basis", false);

	return basis && strcmp(basis, "limits") != 0 && row_time(row, "p50") != NO_TIME;
}

static Queue
count_queue(const JsonNode *rows)
{
	Queue queue = {.last = DT_NOBEGIN};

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
		else if (reason > 0)
			queue.last = Max(queue.last, planned);
	}
	return queue;
}

static void
say_queue(const Queue *queue, const Frame *frame, Sentences *summary)
{
	const char *when = frame->at == NO_TIME ? "present" : frame_moment(frame, frame->at);
	int commonest = 1;

	if (queue->jobs == 0)
	{
		say(summary, "At %s, no job waits.", when);
		return;
	}
	say(summary, "At %s, %s wait%s, of which %s can start now.", when,
		count_words(queue->jobs, "job"), queue->jobs == 1 ? "s" : "",
		queue->by_reason[0] > 0 ? number_words(queue->by_reason[0]) : "none");
	if (queue->stuck > 0)
		say(summary, "%s cannot start until someone acts.", count_words(queue->stuck, "job"));
	for (int i = 2; i < REASONS; i++)
		if (queue->by_reason[i] > queue->by_reason[commonest])
			commonest = i;
	if (queue->by_reason[commonest] > 0)
		say(summary, "The most common reason to wait, for %s, is \"%s\".",
			number_words(queue->by_reason[commonest]), reasons[commonest].words);
	if (queue->last != DT_NOBEGIN)
		say(summary, "If all jobs run to their time limits, the last planned start is at %s%s.",
			minute_words(queue->last, frame->zone),
			queue->unplanned > 0
				? psprintf("; there is none for %s", count_words(queue->unplanned, "job"))
				: "");
}

static const char *
text_or_empty(const JsonNode *row, const char *name)
{
	const char *text = row_text(row, name, false);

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

/* An array stands where its first task does. */
static Folds
fold_arrays(const JsonNode *rows, bool only_stuck)
{
	Folds folds = {0};
	NameTable arrays; /* each with its position, from 1 */

	name_table_init(&arrays, sizeof(int));
	rows_foreach(row, rows)
	{
		if (only_stuck && !needs_action(row))
			continue;

		const char *id = text_or_empty(row, "job_id");
		Span array = array_of(id);
		int position = folds.count;

		if (array.data)
		{
			int *kept = name_payload(&arrays, name_table_enter(&arrays, array));

			if (*kept == 0)
				*kept = position + 1;
			position = *kept - 1;
		}
		if (position == folds.count || folds.items == NULL)
			*vector_push(folds) = (Fold){id, row};

		Fold *fold = &folds.items[position];

		if (++fold->tasks == 2)
			fold->name = span_copy(array);
		fold->starting += reason_of(row) == 0;
		if (reason_of(fold->row) == 0 && reason_of(row) > 0)
			fold->row = row;
	}
	return folds;
}

static void
write_stuck(StringInfo out, const JsonNode *rows)
{
	Folds folds = fold_arrays(rows, true);
	Sentences items = {0};

	html_heading(out, NULL, "Jobs that need attention", NULL);
	for (const Fold *fold = folds.items; fold < folds.items + folds.count; fold++)
	{
		const char *share = row_text(fold->row, "share", false);

		say(&items, "%s %s%s%s: %s", fold->tasks > 1 ? "Array" : "Job", fold->name,
			share ? psprintf(" of %s", share) : "",
			fold->tasks > 1 ? psprintf(", with %s", count_words(fold->tasks, "task")) : "",
			text_or_empty(fold->row, "detail"));
	}
	html_list(out, &items);
}

static void
write_reasons(StringInfo out, const Queue *queue)
{
	Table *table = table_new(NULL);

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
							reasons[i].needs_someone ? "c4" : "c0", part});
	}
	table_write(out, table);
}

static const char *
time_words(const Frame *frame, TimestampTz time)
{
	if (time == NO_TIME)
		return "";

	struct pg_tm wall = wall_time(time, frame->zone);

	if (frame->at == NO_TIME || seconds_between(frame->at, time) > 300 * SECS_PER_DAY)
		return minute_words(time, frame->zone);
	return psprintf("%d %.3s %02d:%02d", wall.tm_mday, month_name(wall.tm_mon), wall.tm_hour,
					wall.tm_min);
}

static int
compare_counts(const void *left, const void *right, void *unused)
{
	const Count *a = left, *b = right;

	return a->jobs != b->jobs ? three_way(b->jobs, a->jobs) : strcmp(a->name, b->name);
}

/* With one value in that column there is nothing to compare. */
static void
write_counts(StringInfo out, const Frame *frame, const JsonNode *rows, const char *column,
			 const char *heading)
{
	VECTOR(Count) counts = {0};
	Table *table = table_new(NULL);
	NameTable by_name;

	name_table_init(&by_name, sizeof(Count));
	rows_foreach(row, rows)
	{
		const char *name = text_or_empty(row, column);
		Count *count = name_payload(&by_name, name_table_enter(&by_name, span_of(name)));

		if (count->jobs == 0)
			*count = (Count){*name ? name : "(none)", .next = NO_TIME};
		count->jobs++;
		if (reason_of(row) == 0)
			count->starting++;
		else
			count->next = Min(count->next, row_time(row, "planned_start"));
	}
	for (int id = 0; id < by_name.entries.count; id++)
		*vector_push(counts) = *(Count *) name_payload(&by_name, by_name.entries.items[id]);
	if (counts.count < 2)
		return;
	qsort_interruptible(counts.items, counts.count, sizeof(Count), compare_counts, NULL);
	html_heading(out, NULL, psprintf("By %s", column), NULL);
	for (const Count *count = counts.items; count < counts.items + Min(counts.count, MOST_GROUPS);
		 count++)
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
band_words(const Frame *frame, const JsonNode *row)
{
	TimestampTz early = row_time(row, "p10"), likely = row_time(row, "p50"),
				late = row_time(row, "p90");

	if (!has_forecast(row))
		return "";

	const char *basis = row_text(row, "basis", true);

	return psprintf("%s (%s to %s)%s", time_words(frame, likely), time_words(frame, early),
					late == NO_TIME ? "much later" : time_words(frame, late),
					strcmp(basis, "waits") == 0 ? ", by past waits alone"
					: strcmp(basis, "age") == 0 ? ", a rough guess from its wait so far"
												: "");
}

static const char *
why_words(const Fold *fold)
{
	const char *detail = text_or_empty(fold->row, "detail");

	if (fold->tasks == 1)
		return detail;
	if (fold->starting == fold->tasks)
		return psprintf("All %s can start now. %s", count_words(fold->tasks, "task"), detail);
	return psprintf("Of its %s, %s can start now. The next is %s. %s",
					count_words(fold->tasks, "task"),
					fold->starting > 0 ? number_words(fold->starting) : "none",
					text_or_empty(fold->row, "job_id"), detail);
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
write_jobs(StringInfo out, const Frame *frame, const JsonNode *rows, const Queue *queue)
{
	Table *table = table_new("wordy");
	Folds folds = fold_arrays(rows, false);
	int count = 0;

	html_heading(
		out, NULL, "The jobs",
		psprintf(
			"In the order of the queue, with one row for an array. A planned start holds if all jobs run to their time limits.%s",
			queue->has_forecast
				? " The forecast blends a simulation with how long like jobs have waited here: 8 in 10 should start within its band."
				: ""));
	for (const Fold *fold = folds.items; fold < folds.items + Min(folds.count, MOST_JOBS); fold++)
	{
		const JsonNode *row = fold->row;
		const char *why = psprintf("%s%s", why_words(fold), scheduler_words(frame, row));
		bool starts_now = reason_of(row) == 0;
		const char *partition = row_text(row, "partition", false);

		table_row(table, "branch");
		table_name(table, "Job", fold->name, 0, NULL,
				   psprintf("%s%s", text_or_empty(row, "share"),
							partition ? psprintf(" in %s", partition) : ""));
		table_figure(table, "Priority", number_words(row_number(row, "priority", false)));
		table_figure(table, "Planned start",
					 starts_now ? "now" : time_words(frame, row_time(row, "planned_start")));
		table_text(table, "Forecast", band_words(frame, row));
		table_text(table, "Why it waits", span_copy(span_trim(span_of(why))));
		count += fold->tasks;
	}
	table_write(out, table);
	if (queue->jobs > count)
		html_note(out, psprintf("Not in this table: the last %s.",
								count_words(queue->jobs - count, "job")));
}

void
queue_page_write(StringInfo out, const Frame *frame, const JsonNode *rows)
{
	Queue queue = count_queue(rows);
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
