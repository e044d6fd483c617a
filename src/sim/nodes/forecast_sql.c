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

	Forecast forecast = forecast_make(site);

	for (int i = 0; i < forecast.plan.count; i++)
	{
		rows_text(rows, forecast.plan.rows[i].job->id);
		for (int each = 0; each < QUANTILES; each++)
			rows_time(rows, site_time(site, forecast.starts[i][each]));
		rows_text(rows, forecast.from_history ? "history" : "limits");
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

	rows_bigint(rows, backtest.moments);
	rows_bigint(rows, backtest.forecasts);
	rows_seconds(rows, backtest.median_error);
	rows_seconds(rows, backtest.limits_median_error);
	rows_float(rows, backtest.within_band);
	rows_emit(rows);
	return (Datum) 0;
}
