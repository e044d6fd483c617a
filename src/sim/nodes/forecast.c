#include "sim/nodes/forecast.h"

#include "sim/nodes/draws.h"
#include "sim/nodes/past_waits.h"

const char *const basis_names[] = {
	[BY_LIMITS] = "limits", [BY_AGE] = "age", [BY_WAITS] = "waits", [BY_HISTORY] = "history"};

static bool
has_planned_start(const PlanRow *row)
{
	return plan_start(row) != NEVER;
}

/* The simulation knows how such a rule works, and what it does not know can only make the job later. */
static bool
is_held_by_rule(const PlanRow *row)
{
	return row->reason == REASON_DEPENDENCY || row->reason == REASON_ARRAY_LIMIT ||
		   row->reason == REASON_LIMIT || row->reason == REASON_LICENCE;
}

/* Its wait begins with its begin time, or once the jobs that it depends on have ended. */
static JobForecast
by_past_waits(const Site *site, PastWaits *waits, const PlanRow *row)
{
	const StoredJob *job = row->job->stored;
	bool begins_later = job->own.not_before > site->origin && job->own.not_before != NO_TIME;
	bool awaits_jobs = row->reason == REASON_DEPENDENCY && row->job->stuck == REASON_NONE;
	Outlook outlook = past_waits_outlook(waits, job, !begins_later && !awaits_jobs);

	for (int quantile = 0; begins_later && quantile < QUANTILES; quantile++)
		outlook.band.at[quantile] += (double) site_second_after(site, job->own.not_before);
	return (JobForecast){outlook.band, outlook.precedents > 0 ? BY_WAITS : BY_AGE};
}

static JobForecast
by_limits(const PlanRow *row)
{
	double start = (double) plan_start(row);

	return (JobForecast){{{start, start, start}}, BY_LIMITS};
}

static void
blend_with_draws(Forecast *forecast, const JobPlan *plan, const Moment *moment,
				 const Runtimes *runtimes, Trust *trust)
{
	static const Simulated at_once;
	const Site *site = moment->site;
	Followed followed = {0};

	for (const PlanRow *row = plan->rows; row < plan->rows + plan->count; row++)
		if (has_planned_start(row) && !row->starts_now)
			*vector_push(followed) = row->job->number;

	const Simulated *next = draws_run(moment, runtimes, followed, site->settings.draws);

	for (int i = 0; i < plan->count; i++)
	{
		JobForecast *job = &forecast->jobs[i];

		if (!has_planned_start(&plan->rows[i]))
			continue;
		if (isnan(forecast->weight))
			forecast->weight = trust_at(trust ? trust : trust_new(site), site->origin);

		const Simulated *simulated = plan->rows[i].starts_now ? &at_once : next++;
		Band band = draws_blend(simulated, &job->band, forecast->weight);

		for (int quantile = 0; quantile < QUANTILES && is_held_by_rule(&plan->rows[i]); quantile++)
			if (isfinite(simulated->band.at[quantile]))
				band.at[quantile] = fmax(band.at[quantile], simulated->band.at[quantile]);
		*job = (JobForecast){band, BY_HISTORY};
	}
}

/* A job that planning did not reach starts no sooner than the last before it that is its like in all but its id. */
static void
follow_like_jobs(const Forecast *forecast, const JobPlan *plan)
{
	NameTable last;

	name_table_init(&last, sizeof(Band));
	for (int i = 0; i < plan->count; i++)
	{
		const PlanRow *row = &plan->rows[i];
		const StoredJob *job = row->job->stored;
		const int64 key[] = {job->shared[SHARED_SHARE], job->shared[SHARED_REQUEST],
							 job->shared[SHARED_DETAILS], job->time_limit};

		CHECK_FOR_INTERRUPTS();
		if (row->is_stuck || row->reason == REASON_BEGIN_TIME)
			continue;

		Band *before =
			name_payload(&last, name_table_enter(&last, (Span){(const char *) key, sizeof(key)}));

		if (!row->is_planned)
			band_no_sooner_than(&forecast->jobs[i].band, before);
		*before = forecast->jobs[i].band;
	}
}

Forecast
forecast_make(Site *site, const JobPlan *plan, Trust *trust)
{
	Forecast forecast = {new_array(JobForecast, plan->count), site->settings.simulation_weight};

	if (plan->count == 0)
		return forecast;

	Moment moment = moment_of(site);
	const Runtimes *runtimes = runtimes_learn(site);
	PastWaits *waits = past_waits_new(site);

	for (int i = 0; i < plan->count; i++)
		if (plan->rows[i].is_stuck)
			forecast.jobs[i] = forecast_of_none(runtimes);
		else if (runtimes == NULL && has_planned_start(&plan->rows[i]))
			forecast.jobs[i] = by_limits(&plan->rows[i]);
		else
			forecast.jobs[i] = by_past_waits(site, waits, &plan->rows[i]);
	if (runtimes)
		blend_with_draws(&forecast, plan, &moment, runtimes, trust);
	follow_like_jobs(&forecast, plan);
	forecast_postpone(&forecast, plan, &moment, runtimes);
	return forecast;
}
