#include "sim/nodes/forecast.h"

#include "sim/nodes/draws.h"
#include "sim/nodes/past_waits.h"
#include "sim/nodes/postpone.h"

const char *const basis_names[] = {
	[BY_LIMITS] = "limits", [BY_AGE] = "age", [BY_WAITS] = "waits", [BY_HISTORY] = "history"};

typedef struct Forecaster
{
	QueueState state;
	const Runtimes *runtimes; /* NULL if too few jobs have ended */
	PastWaits *waits;
	Postponing *postponing;
	const Simulated *next; /* of the rows that are drawn */
	double weight;
} Forecaster;

static bool
has_planned_start(const PlanRow *row)
{
	return plan_start(row) != NEVER;
}

static bool
is_drawn(const PlanRow *row)
{
	return has_planned_start(row) && !row->starts_now;
}

/* One that starts now, or has long had room, is simulated to start at once. */
static bool
is_simulated(const PlanRow *row)
{
	return has_planned_start(row) || row->has_idle_room;
}

static bool
is_held_by_rule(const PlanRow *row)
{
	return row->reason == REASON_DEPENDENCY || row->reason == REASON_ARRAY_LIMIT ||
		   row->reason == REASON_LIMIT || row->reason == REASON_LICENCE ||
		   row->reason == REASON_RESERVATION;
}

/* Its wait begins with its begin time, or once the jobs that it depends on have ended. */
static Outlook
outlook_of(const Forecaster *forecaster, const PlanRow *row)
{
	const Site *site = forecaster->state.site;
	const StoredJob *job = row->job->stored;
	bool begins_later = job->own.not_before > site->origin && job->own.not_before != NO_TIME;
	bool awaits_jobs = row->reason == REASON_DEPENDENCY && row->job->stuck == REASON_NONE;
	Outlook outlook = past_waits_outlook(forecaster->waits, job, !begins_later && !awaits_jobs);

	postpone_waits(forecaster->postponing, row, &outlook.band);
	for (int quantile = 0; begins_later && quantile < QUANTILES; quantile++)
		outlook.band.at[quantile] += (double) site_second_after(site, job->own.not_before);
	return outlook;
}

/*
 * Past waits cannot make a job sooner than a known rule allows, nor speak of a wait that is longer than all of them. And
 * a simulation deserves no great trust for a job that has long had room.
 */
static JobForecast
by_history(Forecaster *forecaster, const PlanRow *row, const Outlook *outlook)
{
	static const Simulated at_once;
	const Simulated *simulated = is_drawn(row) ? forecaster->next++ : &at_once;
	double weight =
		row->has_idle_room ? fmin(forecaster->weight, USUAL_WEIGHT) : forecaster->weight;
	JobForecast job = {draws_blend(simulated, &outlook->band, weight), BY_HISTORY, weight,
					   outlook->precedents > 0};

	if (!is_held_by_rule(row) && simulated->band.at[P50] <= outlook->longest)
		return job;
	for (int quantile = 0; quantile < QUANTILES; quantile++)
	{
		double floor = simulated->band.at[quantile];

		if (!isfinite(floor) || floor <= job.band.at[quantile])
			continue;
		job.band.at[quantile] = floor;
		job.is_floored = true;
	}
	return job;
}

static JobForecast
forecast_row(Forecaster *forecaster, const PlanRow *row)
{
	double start = (double) plan_start(row);

	if (row->is_stuck)
		return forecast_of_none(forecaster->runtimes);
	if (forecaster->runtimes == NULL && has_planned_start(row))
		return (JobForecast){{{start, start, start}}, BY_LIMITS};

	Outlook outlook = outlook_of(forecaster, row);

	if (forecaster->runtimes && is_simulated(row))
		return by_history(forecaster, row, &outlook);
	return (JobForecast){outlook.band, outlook.precedents > 0 ? BY_WAITS : BY_AGE};
}

static void
simulate(Forecaster *forecaster, const JobPlan *plan, Trust *trust)
{
	const Site *site = forecaster->state.site;
	Followed followed = {0};
	bool needs_weight = false;

	for (const PlanRow *row = plan->rows; row < plan->rows + plan->count; row++)
	{
		needs_weight |= is_simulated(row);
		if (is_drawn(row))
			*vector_push(followed) = row->job->number;
	}
	forecaster->next =
		draws_run(&forecaster->state, forecaster->runtimes, followed, site->settings.draws);
	if (needs_weight && isnan(forecaster->weight))
		forecaster->weight = trust_at(trust ? trust : trust_new(site), site->origin);
}

/* Jobs that differ only in their ids, as far as planning has reached. */
typedef struct Series
{
	int count;
	JobForecast first;
	JobForecast last;
	int beyond; /* how many have come after those */
} Series;

/* The series goes on at the pace that it had. */
static void
continue_series(Series *series, JobForecast *job)
{
	JobForecast next = series->last;

	series->beyond++;

	double steps = (double) series->beyond / Max(series->count - 1, 1);

	for (int quantile = 0; quantile < QUANTILES; quantile++)
		next.band.at[quantile] +=
			steps * fmax(series->last.band.at[quantile] - series->first.band.at[quantile], 0);
	if (next.basis != BY_LIMITS)
		band_no_sooner_than(&job->band, &next.band);
	if (next.band.at[P50] < job->band.at[P50])
		return;
	if (next.basis != BY_LIMITS)
		next.band = job->band;
	*job = next;
}

/* Such jobs start in turn, and those that planning did not reach come last. */
static void
follow_like_jobs(const Forecast *forecast, const JobPlan *plan)
{
	NameTable all;

	name_table_init(&all, sizeof(Series));
	for (int i = 0; i < plan->count; i++)
	{
		const PlanRow *row = &plan->rows[i];
		const StoredJob *stored = row->job->stored;
		const int64 key[] = {stored->shared[SHARED_SHARE], stored->shared[SHARED_REQUEST],
							 stored->shared[SHARED_DETAILS], stored->time_limit};
		JobForecast *job = &forecast->jobs[i];

		CHECK_FOR_INTERRUPTS();
		if (row->reason == REASON_BEGIN_TIME || (row->is_planned && !is_drawn(row)) ||
			row->is_stuck)
			continue;

		Series *series =
			name_payload(&all, name_table_enter(&all, (Span){(const char *) key, sizeof(key)}));

		if (!row->is_planned)
		{
			if (series->count > 0)
				continue_series(series, job);
			continue;
		}
		if (series->count++ == 0)
			series->first = *job;
		else if (job->basis == BY_HISTORY)
			band_no_sooner_than(&job->band, &series->last.band);
		series->last = *job;
	}
}

Forecast
forecast_make(Site *site, const JobPlan *plan, Trust *trust)
{
	Forecast forecast = {new_array(JobForecast, plan->count)};

	if (plan->count == 0)
		return forecast;

	Forecaster forecaster = {queue_state_of(site), runtimes_learn(site), past_waits_new(site),
							 .weight = site->settings.simulation_weight};

	if (forecaster.runtimes)
		simulate(&forecaster, plan, trust);
	forecaster.postponing = postponing_new(&forecaster.state, forecaster.runtimes);
	for (int i = 0; i < plan->count; i++)
		forecast.jobs[i] = forecast_row(&forecaster, &plan->rows[i]);
	follow_like_jobs(&forecast, plan);
	postpone_all(forecaster.postponing, &forecast, plan);
	forecast.weight = forecaster.weight;
	return forecast;
}
