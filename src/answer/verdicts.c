#include "answer/verdicts.h"

#include "answer/holds.h"
#include "answer/output/aside.h"
#include "answer/slurm_reasons.h"
#include "common/progress.h"
#include "sim/nodes/words.h"

/* A text that is none of Slurm's may be another scheduler's. */
static const char *
speaker_of(const Verdicts *verdicts, const SchedulerWord *word)
{
	return verdicts->waiting->scheduling->has_site || word->reason == NULL ||
				   slurm_reason(word->reason).meaning
			   ? "Slurm"
			   : "The scheduler";
}

static const char *
reason_in_words(const SchedulerWord *word)
{
	const char *meaning = slurm_reason(word->reason).meaning;

	return meaning ? psprintf("\"%s\": %s", word->reason, meaning)
				   : psprintf("\"%s\"", word->reason);
}

const char *
word_in_sentences(const Verdicts *verdicts, const PlanRow *row)
{
	const SchedulerWord *word = verdict_of(verdicts, row)->word;

	if (word == NULL)
		return "";

	const char *speaker = speaker_of(verdicts, word);
	const char *start = time_as(word->start, ZONED_MINUTE);
	const char *estimate = "";

	if (start)
		estimate = psprintf("%s%s %s it to start at %s.", word->reason ? " " : "", speaker,
							row->starts_now ? "expected" : "expects", start);
	if (word->reason == NULL)
		return estimate;
	if (word->is_recorded)
		return psprintf("The accounting's last reason, which may have passed, is %s.%s",
						reason_in_words(word), estimate);
	if (row->starts_now)
		return psprintf("%s's reason, which the plan takes to be out of date, is %s.%s", speaker,
						reason_in_words(word), estimate);
	return psprintf("%s's reason is %s.%s", speaker, reason_in_words(word), estimate);
}

static const char *
wait_in_words(const Verdicts *verdicts, const PlanRow *row)
{
	int64 seconds = seconds_waited(verdicts->waiting, row->job->stored);

	return duration_in_words(seconds - seconds % SECS_PER_MINUTE);
}

static void
explain_holdback(const Verdicts *verdicts, PlanRow *row)
{
	const Verdict *verdict = verdict_of(verdicts, row);
	SlurmReason said = {CLAIMS_NOTHING, REASON_UNKNOWN};

	if (verdict->holdback != HELD_FOR_LONG && verdict->word->reason)
		said = slurm_reason(verdict->word->reason);
	row->reason = said.reason;
	row->has_idle_room = verdict->holdback == HELD_FOR_LONG && plan_start(row) == NEVER;
	if (verdict->holdback == HELD_FOR_LONG)
		row->detail = psprintf(
			"It has waited %s, and the room that it needs has not just come free. So something unknown holds it: a rule, a limit or a reservation that the input does not show.",
			wait_in_words(verdicts, row));
	else if (verdict->holdback == HELD_DESPITE_ROOM)
		row->detail = psprintf("%s The plan finds room for it, so something unknown holds it.",
							   word_in_sentences(verdicts, row));
	else if (said.reason == REASON_DEPENDENCY)
		row->detail = psprintf("%s So it can never start.", word_in_sentences(verdicts, row));
	else
		row->detail = psprintf("%s The plan cannot see that cause, and takes the scheduler's word.",
							   word_in_sentences(verdicts, row));
}

/* Nodes that are down for a maintenance come back by themselves. */
static bool
is_expected(const Verdicts *verdicts, const PlanRow *row, const SchedulerWord *word)
{
	if (word == NULL || word->is_recorded || word->reason == NULL ||
		(row->reason != REASON_NO_NODE && row->reason != REASON_PARTITION))
		return false;

	ReasonClaim claim = slurm_reason(word->reason).claim;

	return (claim == CLAIMS_RESERVED && row->reason == REASON_NO_NODE) ||
		   (claim == CLAIMS_ROOM && word->start != NO_TIME && word->start > verdicts->site->origin);
}

static void
judge_row(const Verdicts *verdicts, PlanRow *row)
{
	const JobSet *set = verdicts->site->set;
	const Hold *hold = &verdicts->holds[row->job->stored - set->stored->jobs];
	Verdict *verdict = &verdicts->items[row - verdicts->plan.rows];

	*verdict = (Verdict){waiting_word(verdicts->waiting, set, row->job->stored), hold->holdback,
						 hold->is_doubted && row->starts_now};
	if (verdict->holdback != NOT_HELD_BACK)
		explain_holdback(verdicts, row);
	else if (is_expected(verdicts, row, verdict->word))
	{
		verdict->is_expected = true;
		row->detail = psprintf("%s But Slurm means to start it, so that should pass.", row->detail);
	}
	else if (verdict->is_doubted)
		row->detail = psprintf(
			"There is room for it, but it has waited %s. Unless that room has just come free, something unknown holds it.",
			wait_in_words(verdicts, row));
	else if (hold->before.detail)
	{
		row->reason = hold->before.reason;
		row->detail = hold->before.detail;
		row->room = hold->before.room;
		row->limited_share = hold->before.limited_share;
	}
}

static void
plan_and_judge(Verdicts *verdicts)
{
	QueueState state = queue_state_of(verdicts->site);

	verdicts->plan = plan_make(&state, true);
	verdicts->items = new_array(Verdict, verdicts->plan.count);
	for (int i = 0; i < verdicts->plan.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		judge_row(verdicts, &verdicts->plan.rows[i]);
	}
	verdicts_find_stuck(verdicts);
}

Verdicts
verdicts_make(const Waiting *waiting)
{
	Verdicts verdicts = {waiting, waiting_site(waiting)};

	progress_stage("planning");
	progress_at(0, 1);
	verdicts.holds = holds_find(waiting, verdicts.site);
	plan_and_judge(&verdicts);
	verdicts.usual_plan = verdicts.plan;
	return verdicts;
}

void
verdicts_reach(Verdicts *verdicts, int position)
{
	if (verdicts->plan.rows[position].is_planned || verdicts->plan.rows[position].is_stuck)
		return;

	Settings *settings = &verdicts->site->settings;
	int64 usual = settings->planned;

	settings->planned = position + 1;
	plan_and_judge(verdicts);
	settings->planned = usual;
}

Forecast
verdicts_forecast(const Verdicts *verdicts)
{
	progress_stage("forecasting");
	progress_expect(verdicts->site->settings.draws + (int64) TRUST_MOMENTS * TRUST_DRAWS);
	return forecast_make(verdicts->site, &verdicts->usual_plan, NULL);
}

const char *
blend_in_words(double weight)
{
	const char *simulation = "on a simulation of the queue",
			   *waits = "on how long like jobs have waited here";

	if (weight == 0)
		return psprintf("%s, since a simulation of the queue has lately done no better", waits);
	if (weight == 1)
		return psprintf("%s, which has lately done well here", simulation);
	return psprintf("%.0f%% %s, and %.0f%% %s", 100 * weight, simulation, 100 * (1 - weight),
					waits);
}
