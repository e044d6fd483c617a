/*
 * The weights under which a replay gives shares their targets. After each replay, every tuned
 * share's weight is multiplied by a power of what it wanted over what it got, against its
 * siblings. The best weights of a few replays are kept.
 */
#ifndef FAIRSHARE_SIM_NODES_TUNE_H
#define FAIRSHARE_SIM_NODES_TUNE_H

#include "sim/nodes/rerun.h"

/* Percents are of all that is delivered in the period. */
typedef struct TunedShare
{
	double weight;
	double target;	  /* NaN for none */
	double delivered; /* NaN if there was no replay, and the demand leaves it open */
	double submitted; /* it may be over 100 */
	double at_least;  /* these two are by the demand alone */
	double at_most;
	const char *limited_by; /* these two are NULL unless it misses its target */
	const char *detail;
} TunedShare;

typedef struct Tuning
{
	TunedShare *shares; /* by share of the site's tree */
	int replays;
	Unstarted unstarted;
} Tuning;

typedef enum TuneFlag
{
	STARTS_ARE_REAL = 1 << 0, /* the jobs' starts are those that really were */
	ALWAYS_REPLAY = 1 << 1,	  /* once, even if the demand rules a target out */
} TuneFlag;

extern Tuning tune_weights(Site *site, const ShareUsage *targets, Period during, int flags);

#endif
