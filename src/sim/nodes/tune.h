/* The weights under which a replay gives shares their targets. docs/tune.md has the method. */
#ifndef FAIRSHARE_SIM_NODES_TUNE_H
#define FAIRSHARE_SIM_NODES_TUNE_H

#include "sim/nodes/site.h"

/* Percents are of all that is delivered in the period. */
typedef struct TunedShare
{
	double weight;
	double target; /* NaN for none */
	double delivered;
	const char *limited_by; /* these two are NULL unless it misses its target */
	const char *detail;
} TunedShare;

/* By share of the site's tree. */
extern TunedShare *tune_weights(Site *site, const ShareUsage *targets, Period during);

#endif
