/* fairshare_backtest: how good the queue's forecasts would have been in the past. */
#include "answer/answers.h"

#include "answer/asked.h"
#include "answer/output/aside.h"
#include "answer/waiting.h"
#include "sim/nodes/forecast.h"
#include "sim/nodes/words.h"

#define LEAST_MOMENTS 50
#define MOST_MOMENTS 400
#define MOMENTS_PER_DAY 4
#define JOBS_TO_AFFORD 100000 /* the moments, times the jobs of a day */

static const Described gauges[] = {
	{"moments", "Past moments at which a job was waiting."},
	{"forecasts", "Forecasts that were set against a true start."},
	{"median_error", "Median error of p50, in seconds."},
	{"limits_median_error", "Median error of the start that time limits give, in seconds."},
	{"within_band", "Fraction of true starts between p10 and p90."},
	{"not_forecast", "Waiting jobs that seemed unable to start, and count as outside the band."},
	{"loss", "Mean pinball loss of the three quantiles, in the logarithm of seconds."},
	{NULL},
};

static const Metrics metrics = {"fairshare_backtest_", no_labels, gauges};

/* From the first submission to the last start, within the period. */
static Period
period_of_starts(const Question *question, const Waiting *waiting)
{
	const ScheduleJobs *set = waiting->set;
	Period during = {DT_NOEND, DT_NOBEGIN};

	for (const StoredJob *job = set->jobs; job < set->jobs + set->count; job++)
		if (job->started <= question->now)
			during = (Period){Min(during.start, job->submitted), Max(during.end, job->started)};
	if (option_given(question, OPTION_PERIOD))
		during = (Period){Max(during.start, question->needs.window.start),
						  Min(during.end, question->needs.window.end)};
	if (during.start >= during.end)
		refuse("no job was submitted and started %sby %s, so there is nothing to try forecasts on",
			   option_given(question, OPTION_PERIOD) ? "in the period and " : "",
			   timestamptz_to_str(question->now));
	return during;
}

static void
give_caveats(Question *question, const Waiting *waiting, Period during)
{
	const ScheduleJobs *set = waiting->set;
	int ended = 0;

	for (const StoredJob *job = set->jobs; job < set->jobs + set->count; job++)
		ended += job->started != NO_TIME && job->ended <= during.end;
	if (ended < LEAST_HISTORY)
		caveat(
			question,
			"fewer than %d jobs had ended, so each forecast is only that of the limits, and has no band",
			LEAST_HISTORY);
	for_each_machine(machine, waiting->scheduling->machines)
		if (machine->total && machine_is_down(machine, DT_NOEND))
			return caveat(question,
						  "the nodes that are down now are taken to have been down all along");
}

/* The jobs of one moment share their luck, so a quiet site needs more moments than a busy one, and can afford them. */
static int64
moments_for(const ScheduleJobs *set, Period during)
{
	int jobs = stored_count_until(set, during.end) - stored_count_until(set, during.start);
	double days = seconds_between(during.start, during.end) / SECS_PER_DAY;
	double moments = fmin(days * MOMENTS_PER_DAY, JOBS_TO_AFFORD * days / Max(jobs, 1));

	return (int64) fmin(fmax(moments, LEAST_MOMENTS), MOST_MOMENTS);
}

static const char *
clock_text(double seconds)
{
	double whole = rint(seconds);

	if (isnan(seconds))
		return "not known, for lack of a planned start";
	return psprintf("%02.0f:%02.0f:%02.0f", floor(whole / SECS_PER_HOUR),
					fmod(floor(whole / SECS_PER_MINUTE), MINS_PER_HOUR),
					fmod(whole, SECS_PER_MINUTE));
}

static void
print_figures(Reply *reply, const Backtest *backtest, Period during)
{
	appendStringInfo(&reply->text,
					 INT64_FORMAT " forecasts at " INT64_FORMAT
								  " moments from %s to %s, against the true starts:\n\n"
								  "  median error of the forecast     %s\n"
								  "  median error by the time limits  %s\n"
								  "  starts between p10 and p90       %s\n",
					 backtest->forecasts, backtest->moments, time_as(during.start, MINUTE_ALONE),
					 time_as(during.end, ZONED_MINUTE), clock_text(backtest->median_error),
					 clock_text(backtest->limits_median_error),
					 isnan(backtest->within_band)
						 ? "not known, for lack of a band"
						 : psprintf("%.0f%% (80%% is right)", 100 * backtest->within_band));
	if (backtest->without_band > 0 && backtest->without_band < backtest->forecasts)
		appendStringInfo(&reply->text,
						 "\nThat leaves out %s by the limits alone, which had no band.\n",
						 count_in_words(backtest->without_band, "early forecast"));
}

static void
print_text(Reply *reply, const Backtest *backtest, Period during)
{
	if (backtest->moments == 0)
		return print_sentence(
			reply, "No job that has started since was waiting at the moments that were tried.");
	if (backtest->forecasts > 0)
		print_figures(reply, backtest, during);
	if (backtest->not_forecast == 0)
		return;
	if (backtest->forecasts > 0)
		print_sentence(reply, "");
	print_sentence(
		reply,
		psprintf(
			"No forecast could be made for " INT64_FORMAT " of " INT64_FORMAT
			" waiting jobs, which count as outside the band. They seemed unable to start, as one does that fits no node.",
			backtest->not_forecast, backtest->forecasts + backtest->not_forecast));
}

/* A snapshot of the past alone will do. */
static void
prepare_backtest(Question *question)
{
	static const OptionId filters[] = {OPTION_PARTITION, OPTION_QOS, OPTION_UNDER};
	const Pile *pile = question->files->pile;

	if (option_is(question, OPTION_FORMAT, "html"))
		refuse("a backtest has no page");
	option_only_for(question, OPTION_FORECAST, "the queue, and not for a backtest");
	for (size_t i = 0; i < lengthof(filters); i++)
		if (option_given(question, filters[i]))
			refuse("%s is not for %s, which is of all jobs", option_name(question, filters[i]),
				   spelt_for(question, "--backtest", "a backtest"));
	scheduling_needs(question, FILE_QUEUE);
	if (pile && pile_inputs(pile).count > 0)
		question->needs.required = 0;
}

static void
give_backtest(Reply *reply)
{
	const Waiting *waiting = waiting_open(reply->question, PLAN_IN_PERIOD);
	Period during = period_of_starts(reply->question, waiting);
	Rows *rows = reply->rows;

	give_caveats(reply->question, waiting, during);

	Site *site = scheduling_site(waiting->scheduling, waiting->set, NULL, 0);

	site->settings.moments = moments_for(waiting->set, during);

	Backtest backtest = backtest_run(site, during);

	rows_bigint(rows, backtest.moments);
	rows_bigint(rows, backtest.forecasts);
	rows_float(rows, backtest.median_error);
	rows_float(rows, backtest.limits_median_error);
	rows_float(rows, backtest.within_band);
	rows_bigint(rows, backtest.not_forecast);
	rows_float(rows, backtest.loss);
	rows_emit(rows);
	reply->metrics = &metrics;
	if (reply->form == AS_TEXT)
		print_text(reply, &backtest, during);
}

static const OptionId of_queue[] = {OPTION_PARTITION, OPTION_QOS, OPTION_FORECAST, 0};

const Answer backtest_answer = {"fairshare_backtest", QUEUE,		 OPTION_BACKTEST,
								prepare_backtest,	  give_backtest, .refused = of_queue};

ANSWER_FUNCTION(fairshare_backtest, backtest_answer);
