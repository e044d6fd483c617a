/* Forecasts tried on the past, where the true starts are known. */
#include "sim/nodes/forecast.h"

#include "sim/nodes/chance.h"

typedef VECTOR(double) Errors;

typedef struct Tally
{
	Errors of_forecasts;
	Errors of_limits;
	int64 with_band; /* a forecast by the limits has none */
	int64 within_band;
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

static void
add_forecast(Tally *tally, const Site *site, const Forecast *forecast)
{
	for (int i = 0; i < forecast->plan.count; i++)
	{
		const PlanRow *row = &forecast->plan.rows[i];
		const int64 *starts = forecast->starts[i];

		if (row->job->stored->started == NO_TIME || starts[P90] == NEVER)
			continue;

		int64 truth = site_second_before(site, row->job->stored->started);

		*vector_push(tally->of_forecasts) = fabs((double) (starts[P50] - truth));
		*vector_push(tally->of_limits) = fabs((double) (plan_start(row) - truth));
		tally->with_band += forecast->from_history;
		tally->within_band +=
			forecast->from_history && starts[P10] <= truth && truth <= starts[P90];
	}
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
backtest_run(Site *site, Period during)
{
	Period span = span_of_jobs(site->set->stored, during);
	int64 parts = site->settings.moments, moments = 0;
	MemoryContext scratch = scratch_context();
	Tally tally = {0};

	warn_of_unknown_sizes(site, span);
	licences_leave_present(site->licences);
	for (int64 part = 0; part < parts && span.start < span.end; part++)
	{
		double place = ((double) part + chance(site->settings.seed, -1 - part)) / (double) parts;
		int before = tally.of_forecasts.count;

		site_move(site, span.start + (int64) (place * seconds_between(span.start, span.end)) *
										 USECS_PER_SEC);

		MemoryContext caller = MemoryContextSwitchTo(scratch);
		Forecast forecast = forecast_make(site);

		MemoryContextSwitchTo(caller);
		add_forecast(&tally, site, &forecast);
		moments += tally.of_forecasts.count > before;
		MemoryContextReset(scratch);
	}

	double within_band =
		tally.with_band > 0 ? (double) tally.within_band / (double) tally.with_band : NAN;

	return (Backtest){moments, tally.of_forecasts.count, median(&tally.of_forecasts),
					  median(&tally.of_limits), within_band};
}
