/* Forecasts tried on the past, where the true starts are known. */
#include "sim/nodes/forecast.h"

#include "common/progress.h"
#include "sim/nodes/chance.h"

typedef VECTOR(double) Errors;

typedef struct Tally
{
	Errors of_forecasts;
	Errors of_limits;
	int64 with_band; /* a forecast by the limits has none */
	int64 within_band;
	int64 not_forecast;
	double loss;
} Tally;

/* From the first submission to the last start. */
static Period
span_of_jobs(const ScheduleJobs *set, Period during)
{
	TimestampTz last = DT_NOBEGIN;

	for (int i = 0; i < set->count; i++)
		if (set->jobs[i].started != NO_TIME)
			last = Max(last, set->jobs[i].started);
	if (last == DT_NOBEGIN)
		return (Period){0};
	return (Period){Max(during.start, set->jobs[0].submitted), Min(during.end, last)};
}

/* Returns whether any of its jobs is known to have started. */
static bool
add_forecast(Tally *tally, const Site *site, const JobPlan *plan, const Forecast *forecast)
{
	int64 before = tally->of_forecasts.count + tally->not_forecast;

	for (int i = 0; i < plan->count; i++)
	{
		const PlanRow *row = &plan->rows[i];
		const JobForecast *job = &forecast->jobs[i];

		if (row->job->stored->started == NO_TIME)
			continue;
		if (!band_exists(&job->band))
		{
			tally->not_forecast++;
			continue;
		}

		double truth = (double) site_second_before(site, row->job->stored->started);

		*vector_push(tally->of_forecasts) = fabs(job->band.at[P50] - truth);
		if (plan_start(row) != NEVER)
			*vector_push(tally->of_limits) = fabs((double) plan_start(row) - truth);
		if (!forecast_has_band(job))
			continue;
		tally->with_band++;
		tally->within_band += job->band.at[P10] <= truth && truth <= job->band.at[P90];
		tally->loss += band_loss(&job->band, truth);
	}
	return tally->of_forecasts.count + tally->not_forecast > before;
}

static int
compare_errors(const void *a, const void *b, void *unused)
{
	return three_way(*(const double *) a, *(const double *) b);
}

static double
median(Errors *errors)
{
	if (errors->count == 0)
		return NAN;
	qsort_interruptible(errors->items, errors->count, sizeof(double), compare_errors, NULL);
	return (errors->items[(errors->count - 1) / 2] + errors->items[errors->count / 2]) / 2;
}

/* The plans keep quiet, or each moment would repeat them. But this spoils them all. */
static void
warn_of_unknown_sizes(Site *site, Period span)
{
	const JobSet *set = site->set;

	for (int i = 0; i < set->stored->count; i++)
	{
		const StoredJob *job = &set->stored->jobs[i];
		bool ran = job->started != NO_TIME && job->started < span.end &&
				   (job->ended == NO_TIME || job->ended > span.start);

		if (ran && stored_part(set, job, SHARED_REQUEST) == NULL &&
			stored_details(set, job)->nodes.count == 0)
			site_note(site, ODD_NO_SIZE, stored_id(set, job));
	}
	site_warn(site);
}

/* One moment falls at random in each of so many equal parts of the period. */
Backtest
backtest_run(Site *present, Period during)
{
	Period span = span_of_jobs(present->set->stored, during);
	int64 parts = present->settings.moments, moments = 0;
	Site *site = site_for_past(present);
	Trust *trust = trust_new(present);
	MemoryContext scratch = scratch_context();
	Tally tally = {0};

	warn_of_unknown_sizes(present, span);
	progress_stage("forecasting at past moments");
	for (int64 part = 0; part < parts && span.start < span.end; part++)
	{
		double place = ((double) part + chance(site->settings.seed, -1 - part)) / (double) parts;

		progress_at(part, parts);
		site_move(site, span.start + (int64) (place * seconds_between(span.start, span.end)) *
										 USECS_PER_SEC);

		MemoryContext caller = MemoryContextSwitchTo(scratch);
		QueueState state = queue_state_of(site);
		JobPlan plan = plan_make(&state, true);
		Forecast forecast = forecast_make(site, &plan, trust);

		MemoryContextSwitchTo(caller);
		moments += add_forecast(&tally, site, &plan, &forecast);
		MemoryContextReset(scratch);
	}

	double with_band = tally.with_band > 0 ? (double) tally.with_band : NAN;

	return (Backtest){.moments = moments,
					  .forecasts = tally.of_forecasts.count,
					  .without_band = tally.of_forecasts.count - tally.with_band,
					  .not_forecast = tally.not_forecast,
					  .median_error = median(&tally.of_forecasts),
					  .limits_median_error = median(&tally.of_limits),
					  .within_band =
						  (double) tally.within_band / (with_band + (double) tally.not_forecast),
					  .loss = tally.loss / with_band};
}
