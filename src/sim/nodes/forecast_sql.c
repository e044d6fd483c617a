/* Forecasts in SQL, and their test on the past. */
#include "sim/nodes/schedule_sql.h"

#include "sim/nodes/forecast.h"

PG_FUNCTION_INFO_V1(schedule_forecast);
Datum
schedule_forecast(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	Site *site = argument_site_at(fcinfo);

	if (site == NULL)
		return (Datum) 0;

	QueueState state = queue_state_of(site);
	JobPlan plan = plan_make(&state, true);
	Forecast forecast = forecast_make(site, &plan, NULL);

	for (int i = 0; i < plan.count; i++)
	{
		rows_text(rows, plan.rows[i].job->id);
		for (int quantile = 0; quantile < QUANTILES; quantile++)
			rows_time(rows, forecast_time(site, &forecast.jobs[i], quantile));
		rows_text(rows, basis_names[forecast.jobs[i].basis]);
		rows_emit(rows);
	}
	return (Datum) 0;
}

static void
rows_seconds(Rows *rows, double seconds)
{
	rows_duration(rows, seconds < 1e12 ? (int64) (seconds * USECS_PER_SEC) : NO_DURATION);
}

PG_FUNCTION_INFO_V1(schedule_backtest);
Datum
schedule_backtest(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (!arguments_given(fcinfo, 3))
		return (Datum) 0;

	Backtest backtest = backtest_run(argument_site(fcinfo, argument_tree(fcinfo, 3), NULL, 0),
									 argument_period(fcinfo, 2));

	if (backtest.not_forecast > 0)
		ereport(WARNING, errcode(ERRCODE_WARNING),
				errmsg("no forecast could be made for " INT64_FORMAT " of " INT64_FORMAT
					   " waiting jobs, which count as outside the band",
					   backtest.not_forecast, backtest.forecasts + backtest.not_forecast),
				errdetail("They seemed unable to start, though they did."));
	rows_bigint(rows, backtest.moments);
	rows_bigint(rows, backtest.forecasts);
	rows_seconds(rows, backtest.median_error);
	rows_seconds(rows, backtest.limits_median_error);
	rows_float(rows, backtest.within_band);
	rows_emit(rows);
	return (Datum) 0;
}
