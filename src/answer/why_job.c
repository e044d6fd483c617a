/* What stops one waiting job, when it starts and what would start it now, in sentences. */
#include "answer/why.h"

#include "answer/output/aside.h"
#include "answer/slurm_reasons.h"
#include "sim/nodes/postpone.h"
#include "sim/nodes/remedies.h"
#include "sim/nodes/words.h"

/* A job that can start now is told of a forecast that is so much later. */
#define NOTABLE_DELAY (5 * SECS_PER_MINUTE)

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

static const JobForecast *
forecast_of(Telling *telling, const PlanRow *row)
{
	if (telling->forecast.jobs == NULL)
		telling->forecast = verdicts_forecast(&telling->verdicts);
	return &telling->forecast.jobs[row - telling->verdicts.plan.rows];
}

static const char *
basis_in_words(const JobForecast *job)
{
	if (job->basis == BY_AGE)
		return "That rests only on how long it has waited, since too few past jobs have waited as long.";
	if (job->basis == BY_WAITS)
		return "That rests only on how long like jobs have waited here.";
	if (job->is_floored)
		return "That rests mostly on a simulation of the queue, since past waits say little of a case like this.";
	if (!job->has_precedents && job->weight < 1)
		return "Too few past jobs have waited as long, so that rests on a simulation of the queue, and on its wait so far.";
	return psprintf("That rests %s.", blend_in_words(job->weight));
}

static const char *
opening_of(const PlanRow *row, const JobForecast *job)
{
	if (row->starts_now && job->has_precedents)
		return "But jobs here often wait beside free room. Going by past jobs";
	if (row->starts_now)
		return "But it has not started so far. By a rough guess";
	return job->basis == BY_AGE ? "By a rough guess" : "Going by past jobs";
}

/* Of several jobs, only the first is told that there is no forecast, or what it rests on. */
static const char *
forecast_in_words(Telling *telling, const PlanRow *row)
{
	if (!wants_forecast(telling->reply->question))
		return "";

	const Site *site = telling->verdicts.site;
	const JobForecast *job = forecast_of(telling, row);
	const char *basis = job->basis == BY_LIMITS
							? "There are too few past jobs for a better forecast."
							: basis_in_words(job);
	bool is_new = telling->basis_told == NULL || strcmp(basis, telling->basis_told) != 0;

	if (row->starts_now && (job->basis != BY_HISTORY || job->band.at[P50] < NOTABLE_DELAY))
		return "";
	if (forecast_time(site, job, P90) == NO_TIME)
		return "";
	telling->basis_told = basis;
	basis = is_new ? psprintf(" %s", basis) : "";
	if (job->basis == BY_LIMITS)
		return basis;
	if (job->band.at[P90] - job->band.at[P10] < SECS_PER_MINUTE)
		return psprintf(" %s, it will start around %s.%s", opening_of(row, job),
						time_as(forecast_time(site, job, P50), ZONED_MINUTE), basis);
	return psprintf(" %s, it will start around %s, and 8 times in 10 between %s and %s.%s",
					opening_of(row, job), time_as(forecast_time(site, job, P50), MINUTE_ALONE),
					time_as(forecast_time(site, job, P10), MINUTE_ALONE),
					time_as(forecast_time(site, job, P90), ZONED_MINUTE), basis);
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
		return psprintf("%s%s", shortening_in_words(row), forecast_in_words(telling, row));
	if (row->is_stuck)
		return " It has no planned start. Waiting will not start it: someone has to act.";
	if (awaits_unknown_reservation(site, row))
		return " It has no planned start and no forecast, since neither the scheduler nor a list of reservations says when that wait is over.";
	if (start == NO_TIME)
		return psprintf(" It has no planned start.%s", forecast_in_words(telling, row));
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
