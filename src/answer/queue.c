/* fairshare_queue: every waiting job, why it waits, and when it starts. */
#include "answer/answers.h"

#include "catalog/pg_type.h"

#include "answer/output/aside.h"
#include "answer/output/frame.h"
#include "answer/verdicts.h"
#include "page/schedule_pages.h"
#include "sim/nodes/words.h"

/* The text names so many of a job's nodes. */
#define NODES_SHOWN 3

/* The rows of a plan that the question shows. */
typedef struct ShownPlan
{
	const Waiting *waiting;
	Site *site;
	Verdicts verdicts;
	VECTOR(const PlanRow *) rows;
	Forecast forecast; /* by row of the whole plan; without jobs if it is left out */
	NameTable own_ids; /* under a share: those of its jobs */
} ShownPlan;

#define for_each_row(row, shown)                                                                   \
	for (const PlanRow *const *(row) = (shown)->rows.items;                                        \
		 (row) < (shown)->rows.items + (shown)->rows.count; (row)++)

static const char *
share_of(const ShownPlan *shown, const PlanRow *row)
{
	return stored_part(shown->site->set, row->job->stored, SHARED_SHARE);
}

/* A job is shown under each partition that it names, or else under the one that it is planned in. */
static bool
is_chosen(const ShownPlan *shown, const PlanRow *row)
{
	const Question *question = shown->waiting->scheduling->question;
	const CommonDetails *details = row->job->details;
	JobRecord job = {.partition = span_of(row->partition), .qos = span_of(details->qos)};
	bool is_selected = job_is_selected(question, &job);

	for (int i = 0; i < details->partitions.count && !is_selected; i++)
	{
		job.partition = span_of(details->partitions.items[i]);
		is_selected = job_is_selected(question, &job);
	}
	return is_selected && share_is_shown(&shown->waiting->shown, span_of(share_of(shown, row)));
}

/* Under a share, it does not tell whose job is ahead or awaited, nor what is used of a limit that others count towards. */
static const char *
detail_of(const ShownPlan *shown, const PlanRow *row)
{
	const Shown *shares = &shown->waiting->shown;
	const Verdict *verdict = verdict_of(&shown->verdicts, row);

	if (shares->tree == NULL)
		return plan_detail(shown->site, row, row->detail);
	if (verdict->holdback != NOT_HELD_BACK && verdict->stuck_behind == NULL)
		return plan_detail(NULL, row, row->detail);
	if (verdict->stuck_behind)
		return "It waits for a job that will not start until someone acts.";
	if (row->reason == REASON_PRIORITY)
		return plan_detail(NULL, row, psprintf("It is behind other jobs. %s", row->room));
	if (row->reason == REASON_DEPENDENCY)
		return "It waits for other jobs, or is not eligible yet.";
	if (row->reason == REASON_LIMIT && !share_is_shown(shares, span_of(row->limited_share)))
		return "It is stopped by a limit of a QOS, or of a share further up.";
	return plan_detail(NULL, row, row->detail);
}

static void
find_own_ids(ShownPlan *shown)
{
	const JobSet *set = shown->site->set;
	const Shown *shares = &shown->waiting->shown;
	const JobPlan *plan = &shown->verdicts.plan;

	name_table_init(&shown->own_ids, 0);
	for (const StoredJob *job = set->stored->jobs; job < set->stored->jobs + set->stored->count;
		 job++)
		if (job->ended > shown->site->origin &&
			share_is_shown(shares, span_of(stored_part(set, job, SHARED_SHARE))))
			name_table_enter(&shown->own_ids, span_of(stored_id(set, job)));
	for (const PlanRow *row = plan->rows; row < plan->rows + plan->count; row++)
		if (share_is_shown(shares, span_of(share_of(shown, row))))
			name_table_enter(&shown->own_ids, span_of(row->job->id));
}

/* Of some ids with commas, those that may be named; or NULL. */
static const char *
ids_shown(const ShownPlan *shown, const char *ids)
{
	const char *own = NULL;

	if (shown->waiting->shown.tree == NULL)
		return ids;
	for (Span rest = span_of(ids); rest.data;)
	{
		const NameEntry *id = name_table_find(&shown->own_ids, span_split(&rest, ','));

		if (id)
			own = own ? psprintf("%s,%s", own, id->name) : id->name;
	}
	return own;
}

static JobForecast
forecast_of(const ShownPlan *shown, const PlanRow *row)
{
	if (shown->forecast.jobs == NULL)
		return (JobForecast){NO_BAND};
	return shown->forecast.jobs[row - shown->verdicts.plan.rows];
}

static void
emit_truth(const Reply *reply, bool truth)
{
	if (reply->form == AS_CSV)
		rows_text(reply->rows, truth ? "true" : "false");
	else
		rows_put(reply->rows, BoolGetDatum(truth), true);
}

static void
emit_row(const Reply *reply, const ShownPlan *shown, const PlanRow *row)
{
	Rows *rows = reply->rows;
	const Site *site = shown->site;
	const Verdict *verdict = verdict_of(&shown->verdicts, row);
	JobForecast forecast = forecast_of(shown, row);
	MemoryContext caller = MemoryContextSwitchTo(rows->context);

	rows_text(rows, row->job->id);
	rows_text(rows, share_of(shown, row));
	rows_text(rows, row->partition);
	rows_put(rows, Int64GetDatum(row->priority), row->priority != NO_PRIORITY);
	emit_truth(reply, row->starts_now);
	rows_text(rows, plan_nodes(site, row, PG_INT32_MAX));
	rows_text(rows, reason_names[row->reason]);
	rows_text(rows, detail_of(shown, row));
	rows_time(rows, site_time(site, plan_start(row)));
	for (int quantile = 0; quantile < QUANTILES; quantile++)
		rows_time(rows, forecast_time(site, &forecast, quantile));
	rows_text(rows, basis_names[forecast.basis]);
	rows_time(rows, site_time(site, plan_end(row)));
	rows_text(rows, verdict->word ? verdict->word->reason : NULL);
	rows_time(rows, verdict->word ? verdict->word->start : NO_TIME);
	emit_truth(reply, row->is_stuck);
	rows_text(rows, row->ahead ? ids_shown(shown, row->ahead->id) : NULL);
	rows_text(rows, ids_shown(shown, row->victims));
	MemoryContextSwitchTo(caller);
	rows_emit(rows);
}

/* The most common first. NULL if all start now. */
static const char *
reasons_in_words(int *counts)
{
	const char *words = NULL;

	for (;;)
	{
		Reason most = REASON_HELD;

		for (Reason reason = REASON_HELD; reason <= REASON_PRIORITY; reason++)
			if (counts[reason] > counts[most] ||
				(counts[reason] == counts[most] &&
				 strcmp(reason_names[reason], reason_names[most]) < 0))
				most = reason;
		if (counts[most] == 0)
			return words;
		words = psprintf("%s%s %s %d", words ? words : "Reasons", words ? "," : ":",
						 reason_names[most], counts[most]);
		counts[most] = 0;
	}
}

static void
print_exceptions(Reply *reply, const ShownPlan *shown)
{
	FewNames stuck = {0}, held = {0}, doubted = {0};

	for_each_row(row, shown)
	{
		const Verdict *verdict = verdict_of(&shown->verdicts, *row);

		if ((*row)->is_stuck)
			few_add(&stuck, (*row)->job->id);
		else if (verdict->holdback != NOT_HELD_BACK)
			few_add(&held, (*row)->job->id);
		else if (verdict->is_doubted)
			few_add(&doubted, (*row)->job->id);
	}
	if (stuck.count > 0)
		print_sentence(reply,
					   psprintf("Will not start until someone acts: %s.", few_in_words(stuck)));
	if (held.count > 0)
		print_sentence(reply,
					   psprintf("Held back by what the plan cannot see: %s.", few_in_words(held)));
	if (doubted.count > 0)
		print_sentence(
			reply, psprintf("Waiting for over an hour, and perhaps held by something unknown: %s.",
							few_in_words(doubted)));
}

static void
print_summary(Reply *reply, const ShownPlan *shown)
{
	const char *selection = selection_in_words(reply->question, (JobGroup){OPTIONS});
	int counts[REASON_PRIORITY + 1] = {0}, jobs = shown->rows.count;
	bool some_start_later = false;

	for_each_row(row, shown)
	{
		counts[(*row)->reason]++;
		some_start_later |= !(*row)->starts_now && plan_start(*row) != NEVER;
	}
	if (selection)
		print_sentence(reply, psprintf("Only %s.", selection));
	print_sentence(
		reply,
		psprintf("At %s, %d %s%s.", time_as(reply->question->now, ZONED_MINUTE), jobs,
				 jobs == 1 ? "job waits" : "jobs wait",
				 jobs > 0 ? psprintf(", of which %d can start now", counts[REASON_NONE]) : ""));

	const char *reasons = reasons_in_words(counts);

	if (reasons)
		print_sentence(reply, psprintf("%s.", reasons));
	print_exceptions(reply, shown);
	if (some_start_later)
		print_sentence(reply, "A planned start holds if all jobs run to their time limits.");
}

/* Returns whether any job has a band. */
static bool
print_basis(Reply *reply, const ShownPlan *shown)
{
	int counts[BY_HISTORY + 1] = {0}, unprecedented = 0;

	for_each_row(row, shown)
	{
		JobForecast job = forecast_of(shown, *row);

		counts[job.basis] +=
			band_exists(&job.band) && (job.basis != BY_LIMITS || !(*row)->starts_now);
		unprecedented += job.basis == BY_HISTORY && band_exists(&job.band) &&
						 (job.is_floored || !job.has_precedents);
	}

	bool has_bands = counts[BY_AGE] + counts[BY_WAITS] + counts[BY_HISTORY] > 0;

	if (counts[BY_LIMITS] > 0)
		print_sentence(
			reply,
			"There are too few past jobs to learn from, so the forecast is only that of the limits.");
	if (has_bands)
		print_sentence(reply, "By the forecast, 8 in 10 should start between p10 and p90.");
	if (counts[BY_HISTORY] > unprecedented)
		print_sentence(reply, psprintf("It rests %s.", blend_in_words(shown->forecast.weight)));
	if (unprecedented > 0)
		print_sentence(
			reply,
			psprintf(
				"For %s, past waits say little, so it rests on a simulation of the queue and on the wait so far.",
				count_in_words(unprecedented, "job")));
	if (counts[BY_WAITS] > 0)
		print_sentence(
			reply,
			psprintf(
				"For %s without a planned start, it rests only on how long like jobs have waited.",
				count_in_words(counts[BY_WAITS], "job")));
	if (counts[BY_AGE] > 0)
		print_sentence(
			reply,
			psprintf("For %s without a planned start, it is a rough guess from the wait so far.",
					 count_in_words(counts[BY_AGE], "job")));
	return has_bands;
}

/* A time of today needs no date. */
static const char *
short_time(TimestampTz time, TimestampTz now)
{
	if (time == NO_TIME)
		return NULL;
	if (strcmp(time_as(time, "YYYY-MM-DD"), time_as(now, "YYYY-MM-DD")) == 0)
		return time_as(time, "HH24:MI");
	return time_as(time, time < now + 300 * USECS_PER_DAY ? "Mon DD HH24:MI" : "YYYY-MM-DD");
}

static void
emit_line(Rows *rows, const ShownPlan *shown, const PlanRow *row)
{
	const Site *site = shown->site;
	JobForecast forecast = forecast_of(shown, row);
	MemoryContext caller = MemoryContextSwitchTo(rows->context);

	rows_text(rows, row->job->id);
	rows_text(rows, share_of(shown, row));
	rows_text(rows, row->partition);
	rows_text(rows, reason_names[row->reason]);
	rows_text(rows,
			  row->starts_now ? "now" : short_time(site_time(site, plan_start(row)), site->origin));
	for (int quantile = 0; quantile < QUANTILES; quantile++)
		rows_text(rows, forecast_has_band(&forecast)
							? short_time(forecast_time(site, &forecast, quantile), site->origin)
							: NULL);
	rows_text(rows, plan_nodes(site, row, NODES_SHOWN));
	rows_float(rows, row->priority != NO_PRIORITY ? (double) row->priority : NAN);
	MemoryContextSwitchTo(caller);
	rows_emit(rows);
}

/* Without past jobs to learn from, the forecast would repeat the planned start. */
static void
print_text(Reply *reply, const ShownPlan *shown)
{
	static const TextColumn plain[] = {{"job"},	   {"share"},	{"partition"}, {"priority"},
									   {"reason"}, {"planned"}, {"nodes"},	   {NULL}};
	static const TextColumn with_forecast[] = {{"job"},	   {"share"},	{"partition"}, {"priority"},
											   {"reason"}, {"planned"}, {"p10"},	   {"p50"},
											   {"p90"},	   {"nodes"},	{NULL}};

	print_summary(reply, shown);
	if (shown->rows.count == 0)
		return;

	bool has_bands = print_basis(reply, shown);

	reply_other_rows(reply, "job share partition reason planned p10 p50 p90 nodes", "priority");
	for_each_row(row, shown)
		emit_line(reply->rows, shown, *row);
	print_sentence(reply, "");
	print_table(reply, NULL, has_bands ? with_forecast : plain);
	print_sentence(reply, "fairshare why JOB tells more of one job.");
}

/* The sums come without labels, so that there is a series when nothing waits. */
static void
print_metrics(Reply *reply, const ShownPlan *shown)
{
	static const Described sums[] = {{"jobs", "Waiting jobs and array tasks."},
									 {"starting_jobs", "Those of them that can start now."},
									 {NULL}};
	static const Described labels[] = {{"reason", "reason"}, {"partition", "partition"}, {NULL}};
	static const Described gauges[] = {
		{"waiting_jobs", "Waiting jobs by their reason, which is none if they can start now."},
		{NULL}};
	static const Metrics metrics = {"fairshare_queue_", labels, gauges};
	NameTable counts;
	int starting = 0;

	name_table_init(&counts, sizeof(double));
	for_each_row(row, shown)
	{
		CHECK_FOR_INTERRUPTS();
		starting += (*row)->starts_now;
		pair_count(&counts, (*row)->starts_now ? "none" : reason_names[(*row)->reason],
				   (*row)->partition, 1);
	}
	print_sums(reply, metrics.prefix, sums, (double[]){shown->rows.count, starting});
	rows_of_pairs(reply, &counts, &metrics);
}

static void
print_page(Reply *reply)
{
	Frame frame = frame_of(reply->question, "Waiting jobs", NULL, 0);
	StringInfoData json;

	initStringInfo(&json);
	write_json(&json, &(Reply){.rows = reply->rows});
	queue_page_write(&reply->text, &frame, given_rows(json_parse_argument(json.data, "plan")));
}

/* The CSV has true and false, where a boolean prints t and f. */
static void
spell_out(const Rows *rows, const char *column)
{
	TupleDescInitEntry(rows->result->setDesc, (AttrNumber) (rows_column(rows, column) + 1), column,
					   TEXTOID, -1, 0);
}

/* Filters only choose the rows: the plan is of all jobs. */
static void
give_queue(Reply *reply)
{
	ShownPlan shown = {waiting_open(reply->question, false)};
	const JobPlan *plan = &shown.verdicts.plan;

	shown.verdicts = verdicts_make(shown.waiting);
	shown.site = shown.verdicts.site;
	if (plan->count == 0)
		jobs_refuse_log(shown.waiting->scheduling->jobs, "so no job is known to wait");
	for (const PlanRow *row = plan->rows; row < plan->rows + plan->count; row++)
	{
		CHECK_FOR_INTERRUPTS();
		if (is_chosen(&shown, row))
			*vector_push(shown.rows) = row;
	}
	if (reply->form == AS_PROMETHEUS)
		return print_metrics(reply, &shown);

	if (shown.rows.count > 0 && wants_forecast(reply->question))
		shown.forecast = verdicts_forecast(&shown.verdicts);
	if (reply->form == AS_TEXT)
		return print_text(reply, &shown);
	if (reply->form == AS_CSV)
	{
		spell_out(reply->rows, "starts_now");
		spell_out(reply->rows, "needs_action");
	}
	if (shown.waiting->shown.tree)
		find_own_ids(&shown);
	for_each_row(row, &shown)
		emit_row(reply, &shown, *row);
	if (reply->form == AS_HTML)
		print_page(reply);
}

const Answer queue_answer = {"fairshare_queue", QUEUE, .prepare = waiting_needs,
							 .give = give_queue};

ANSWER_FUNCTION(fairshare_queue, queue_answer);
