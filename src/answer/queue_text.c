/* The queue for people to read. */
#include "answer/queue.h"

#include "answer/output/aside.h"
#include "sim/nodes/postpone.h"
#include "sim/nodes/words.h"

/* The text names so many of a job's nodes. */
#define NODES_SHOWN 3

/* A time that is further ahead needs its year. */
#define NEAR_FUTURE (300 * USECS_PER_DAY)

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
		if (words)
			words = psprintf("%s, %s %d", words, reason_names[most], counts[most]);
		else
			words = psprintf("Reasons: %s %d", reason_names[most], counts[most]);
		counts[most] = 0;
	}
}

static void
print_exceptions(Reply *reply, const ShownPlan *shown)
{
	FewNames stuck = {0}, reserved = {0}, held = {0}, doubted = {0};

	for_each_row(row, shown)
	{
		const Verdict *verdict = verdict_of(&shown->verdicts, *row);

		if ((*row)->is_stuck)
			few_add(&stuck, (*row)->job->id);
		else if (awaits_unknown_reservation(shown->site, *row))
			few_add(&reserved, (*row)->job->id);
		else if (verdict->holdback != NOT_HELD_BACK)
			few_add(&held, (*row)->job->id);
		else if (verdict->is_doubted)
			few_add(&doubted, (*row)->job->id);
	}
	if (stuck.count > 0)
		print_sentence(reply,
					   psprintf("Will not start until someone acts: %s.", few_in_words(stuck)));
	if (reserved.count > 0)
		print_sentence(
			reply,
			psprintf(
				"Without a forecast, since nothing says when the maintenance or reservation that they wait for is over: %s.",
				few_in_words(reserved)));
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
		JobForecast job = forecast_of_row(shown, *row);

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
	if (strcmp(time_as(time, DAY_ALONE), time_as(now, DAY_ALONE)) == 0)
		return time_as(time, "HH24:MI");
	return time_as(time, time < now + NEAR_FUTURE ? "Mon DD HH24:MI" : DAY_ALONE);
}

static void
emit_line(Rows *rows, const ShownPlan *shown, const PlanRow *row)
{
	const Site *site = shown->site;
	JobForecast forecast = forecast_of_row(shown, row);
	MemoryContext caller = MemoryContextSwitchTo(rows->context);

	rows_text(rows, row->job->id);
	rows_text(rows, share_of_row(shown, row));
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
void
print_queue(Reply *reply, const ShownPlan *shown)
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
