/*
 * When waiting jobs will start. Nothing after the site's origin is read, and one seed gives one
 * result.
 *
 *   1. The future is run many times, with drawn runtimes and arrivals (draws.h).
 *   2. The site's own past waits give a second band (past_waits.h).
 *   3. The two are blended, by how well each has lately done (trust.h).
 *   4. Known rules come last: like jobs start in turn, and none before it may (postpone.h).
 */
#ifndef FAIRSHARE_SIM_NODES_FORECAST_H
#define FAIRSHARE_SIM_NODES_FORECAST_H

#include "sim/nodes/band.h"
#include "sim/nodes/plan.h"
#include "sim/nodes/runtimes.h"
#include "sim/nodes/trust.h"

/* What a job's forecast rests on. */
typedef enum Basis
{
	NO_BASIS,
	BY_LIMITS,	/* the plan, since too few jobs have ended */
	BY_AGE,		/* its own wait so far: it has no planned start, and too few have waited as long */
	BY_WAITS,	/* past waits alone, since it has no planned start */
	BY_HISTORY, /* both the simulation and the waits */
} Basis;

/* NULL for NO_BASIS. */
extern const char *const basis_names[];

typedef struct JobForecast
{
	Band band; /* none if waiting will not start it */
	Basis basis;
	double weight;		 /* of the simulation, BY_HISTORY */
	bool has_precedents; /* past jobs have waited as long as it has so far */
	bool is_floored;	 /* the blend was sooner than the simulation allows */
} JobForecast;

typedef struct Forecast
{
	JobForecast *jobs; /* by row of the plan */
	double weight;	   /* of the simulation, in those BY_HISTORY */
} Forecast;

/* The plan is one that explains. `trust` may be NULL. */
extern Forecast forecast_make(Site *site, const JobPlan *plan, Trust *trust);

/* NO_TIME if it has none. */
static inline TimestampTz
forecast_time(const Site *site, const JobForecast *job, int quantile)
{
	return site_time(site, job->band.at[quantile] < 1e15 ? (int64) job->band.at[quantile] : NEVER);
}

/* By the limits, all three are the planned start. */
static inline bool
forecast_has_band(const JobForecast *job)
{
	return job->basis > BY_LIMITS && band_exists(&job->band);
}

/* For a job that waiting will not start. Its basis is that of the others. */
static inline JobForecast
forecast_of_none(const Runtimes *runtimes)
{
	return (JobForecast){NO_BAND, runtimes ? BY_HISTORY : BY_LIMITS};
}

/* How the forecasts at some moments of the past compare with what happened (backtest.c). Errors are in seconds. */
typedef struct Backtest
{
	int64 moments; /* at which a job waited whose start is known */
	int64 forecasts;
	int64 without_band;	 /* of those */
	int64 not_forecast;	 /* such jobs that seemed unable to start */
	double median_error; /* these are NaN without forecasts */
	double limits_median_error;
	double within_band; /* and these too if none had a band */
	double loss;
} Backtest;

extern Backtest backtest_run(Site *site, Period during);

#endif
