/* fairshare_backtest: how good the queue's forecasts would have been in the past. */
#include "answer/answers.h"

#include "answer/output/aside.h"
#include "answer/waiting.h"
#include "sim/nodes/forecast.h"
#include "sim/nodes/runtimes.h"

static const Described gauges[] = {
	{"moments", "Past moments at which a job was waiting."},
	{"forecasts", "Forecasts that were set against a true start."},
	{"median_error", "Median error of p50, in seconds."},
	{"limits_median_error", "Median error of the start that time limits give, in seconds."},
	{"within_band", "Fraction of true starts between p10 and p90."},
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
	during = (Period){Max(during.start, waiting->past.start), Min(during.end, waiting->past.end)};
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

static const char *
clock_text(double seconds)
{
	double whole = rint(seconds);

	return psprintf("%02.0f:%02.0f:%02.0f", floor(whole / SECS_PER_HOUR),
					fmod(floor(whole / SECS_PER_MINUTE), MINS_PER_HOUR),
					fmod(whole, SECS_PER_MINUTE));
}

static void
print_text(Reply *reply, const Backtest *backtest, Period during)
{
	if (backtest->forecasts == 0)
		return print_sentence(
			reply,
			"No job that has started since was waiting, and fitted the nodes, at the moments that were tried.");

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
				   question->options.by_command ? "--backtest" : "a backtest");
	scheduling_needs(question, true);
	if (pile && pile_inputs(pile).count > 0)
		question->needs.required = 0;
}

static void
give_backtest(Reply *reply)
{
	const Waiting *waiting = waiting_open(reply->question);
	Period during = period_of_starts(reply->question, waiting);
	Rows *rows = reply->rows;

	give_caveats(reply->question, waiting, during);

	Backtest backtest =
		backtest_run(scheduling_site(waiting->scheduling, waiting->set, NULL, 0), during);

	rows_bigint(rows, backtest.moments);
	rows_bigint(rows, backtest.forecasts);
	rows_float(rows, backtest.median_error);
	rows_float(rows, backtest.limits_median_error);
	rows_float(rows, backtest.within_band);
	rows_emit(rows);
	reply->metrics = &metrics;
	if (reply->form == AS_TEXT)
		print_text(reply, &backtest, during);
}

const Answer backtest_answer = {"fairshare_backtest", QUEUE, OPTION_BACKTEST, prepare_backtest,
								give_backtest};

ANSWER_FUNCTION(fairshare_backtest, backtest_answer);
