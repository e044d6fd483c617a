/* When waiting jobs will start, by running the future many times with drawn runtimes and arrivals. */
#ifndef FAIRSHARE_SIM_NODES_FORECAST_H
#define FAIRSHARE_SIM_NODES_FORECAST_H

#include "sim/nodes/plan.h"

enum
{
	P10,
	P50,
	P90,
	QUANTILES
};

typedef struct Forecast
{
	JobPlan plan;				/* by the time limits, without its reasons */
	int64 (*starts)[QUANTILES]; /* by row of the plan; NEVER where there is none */
	bool from_history;
} Forecast;

extern Forecast forecast_make(Site *site);

/* How the forecasts at some moments of the past compare with what happened. Errors are in seconds. */
typedef struct Backtest
{
	int64 moments; /* at which a job waited whose start is known */
	int64 forecasts;
	double median_error; /* these are NaN without forecasts */
	double limits_median_error;
	double within_band; /* and this too if none had a band */
} Backtest;

/* This moves the site's origin (backtest.c). */
extern Backtest backtest_run(Site *site, Period during);

#endif
