/* What stops one waiting job, when it starts and what would start it now, in sentences. */
#include "answer/why.h"

#include "answer/slurm_reasons.h"
#include "sim/nodes/remedies.h"
#include "sim/nodes/words.h"

const char *
standing_in_words(const Telling *telling, const PlanRow *row, const char *subject)
{
	const Site *site = telling->verdicts.site;

	if (row->starts_now && !verdict_of(&telling->verdicts, row)->is_doubted)
		return psprintf("%s can start now on %s, at the scheduler's next pass.%s", subject,
						plan_nodes(site, row, PG_INT32_MAX),
						row->preemption ? psprintf(" %s", row->preemption) : "");
	return psprintf("%s is waiting. %s", subject, plan_detail(site, row, row->detail));
}

static const char *
forecast_in_words(Telling *telling, const PlanRow *row)
{
	Site *site = telling->verdicts.site;
	TimestampTz starts[QUANTILES];

	if (!wants_forecast(telling->reply->question))
		return "";
	if (telling->forecast.starts && !telling->forecast.from_history)
		return ""; /* that has been said */
	if (telling->forecast.starts == NULL)
		telling->forecast = forecast_make(site);
	for (int quantile = 0; quantile < QUANTILES; quantile++)
		starts[quantile] =
			site_time(site, telling->forecast.starts[row - telling->verdicts.plan.rows][quantile]);
	if (!telling->forecast.from_history)
		return " There are too few past jobs for a better forecast.";
	if (starts[P50] == NO_TIME)
		return "";
	return psprintf(
		" Going by past jobs, it will start around %s, and %s.", time_as(starts[P50], MINUTE_ALONE),
		starts[P90] == NO_TIME
			? psprintf("9 times in 10 after %s", time_as(starts[P10], ZONED_MINUTE))
			: psprintf("8 times in 10 between %s and %s", time_as(starts[P10], MINUTE_ALONE),
					   time_as(starts[P90], ZONED_MINUTE)));
}

static const char *
shortening_in_words(const PlanRow *row)
{
	const NodeJob *job = row->job;

	if (job->details->time_min == 0 || job->preempted_by || job->time_limit == NO_DURATION ||
		job->job.runtime >= job->time_limit)
		return "";
	return psprintf(" To fit in, its time limit is cut from %s to %s, which its least time allows.",
					duration_in_words(job->time_limit), duration_in_words(job->job.runtime));
}

const char *
start_in_words(Telling *telling, const PlanRow *row)
{
	const Site *site = telling->verdicts.site;
	const Verdict *verdict = verdict_of(&telling->verdicts, row);
	TimestampTz start = site_time(site, plan_start(row));

	if (row->starts_now)
		return shortening_in_words(row);
	if (verdict->needs_action)
		return " It has no planned start. Waiting will not start it: someone has to act.";
	if (start == NO_TIME)
		return " It has no planned start.";
	return psprintf(" If %sall jobs run to their time limits, it starts at %s on %s.%s%s",
					verdict->holdback == NOT_HELD_BACK ? "" : "nothing holds it by then, and ",
					time_as(start, ZONED_MINUTE), plan_nodes(site, row, PG_INT32_MAX),
					shortening_in_words(row), forecast_in_words(telling, row));
}

/* Where the scheduler's word holds the job back, the detail has quoted it. */
const char *
scheduler_in_words(const Telling *telling, const PlanRow *row)
{
	const Verdict *verdict = verdict_of(&telling->verdicts, row);

	if (verdict->word == NULL || verdict->holdback == HELD_FOR_CAUSE ||
		verdict->holdback == HELD_DESPITE_ROOM)
		return "";
	return psprintf(" %s", word_in_sentences(&telling->verdicts, row));
}

const char *
preemption_in_words(const Telling *telling, const PlanRow *row)
{
	TimestampTz time = waiting_preemption(telling->verdicts.waiting, row->job->id);

	if (time == NO_TIME)
		return "";
	return psprintf(
		" It was pre-empted at %s, to make room for another job, and went back into the queue.",
		time_as(time, ZONED_MINUTE));
}

/* What a job asks for has no bearing on a hold, a dependency, a begin time or a throttle. */
static void
tell_remedy(const Telling *telling, const PlanRow *row)
{
	Site *site = telling->verdicts.site;
	const Verdict *verdict = verdict_of(&telling->verdicts, row);

	if (verdict->holdback == HELD_FOR_CAUSE && row->job->details->reservation == NULL &&
		slurm_reason(verdict->word->reason).claim == CLAIMS_RESERVED)
		reply_line(
			telling->reply,
			"It can start once the maintenance is over, or with a time limit that ends before that begins.");
	if (row->reason <= REASON_BEGIN_TIME || row->reason == REASON_ARRAY_LIMIT ||
		site->held_until[row->job->stored - site->set->stored->jobs] != 0)
		return;

	Remedies remedies = remedies_find(site, row->job->id);

	reply_line(
		telling->reply,
		remedies.count > 0
			? remedies.items[0].detail
			: "No shorter time limit, smaller request or other partition would start it now.");
}

static void
tell_part(const Telling *telling, const char *part)
{
	if (*part)
		reply_line(telling->reply, part + 1);
}

void
tell_of_waiting_job(Telling *telling, const PlanRow *row)
{
	Site *site = telling->verdicts.site;
	const char *share = stored_part(site->set, row->job->stored, SHARED_SHARE);
	const char *job = psprintf("Job %s%s%s", row->job->id, share ? " of " : "", share ? share : "");

	reply_line(telling->reply, standing_in_words(telling, row, job));
	tell_part(telling, preemption_in_words(telling, row));
	if (row->starts_now)
		tell_part(telling, priority_doubts(row->job));
	else if (row->reason != REASON_HELD)
		tell_priority(telling->reply, site, row);
	tell_part(telling, start_in_words(telling, row));
	tell_part(telling, scheduler_in_words(telling, row));
	tell_part(telling, unmodelled_in_words(telling, row));
	tell_remedy(telling, row);
}
