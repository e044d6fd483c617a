/* Three quantiles of a job's start, and how they are scored against the truth. */
#ifndef FAIRSHARE_SIM_NODES_BAND_H
#define FAIRSHARE_SIM_NODES_BAND_H

#include <math.h>

#include "common/compat.h"

enum
{
	P10,
	P50,
	P90,
	QUANTILES
};

/* In a run's seconds. Infinite where there is none. */
typedef struct Band
{
	double at[QUANTILES];
} Band;

#define NO_BAND ((Band){{INFINITY, INFINITY, INFINITY}})

static inline bool
band_exists(const Band *band)
{
	return isfinite(band->at[P10]);
}

static inline void
band_no_sooner_than(Band *band, const Band *other)
{
	for (int quantile = 0; quantile < QUANTILES; quantile++)
		band->at[quantile] = fmax(band->at[quantile], other->at[quantile]);
}

static inline void
band_put_in_order(Band *band)
{
	for (int quantile = 1; quantile < QUANTILES; quantile++)
		band->at[quantile] = fmax(band->at[quantile], band->at[quantile - 1]);
}

static inline double
quantile_probability(int quantile)
{
	return 0.1 + 0.4 * quantile;
}

/* The mean pinball loss, in the logarithms of one more than the seconds. Both a miss and a needless width add to it. */
static inline double
band_loss(const Band *band, double truth)
{
	double sum = 0;

	for (int quantile = 0; quantile < QUANTILES; quantile++)
	{
		double error = log((1 + truth) / (1 + band->at[quantile]));

		sum += error * (quantile_probability(quantile) - (error < 0));
	}
	return sum / QUANTILES;
}

#endif
