/* When waiting jobs start in many runs of the future, each with drawn runtimes and arrivals. */
#ifndef FAIRSHARE_SIM_NODES_DRAWS_H
#define FAIRSHARE_SIM_NODES_DRAWS_H

#include "sim/nodes/band.h"
#include "sim/nodes/queue_state.h"
#include "sim/nodes/runtimes.h"

typedef struct Simulated
{
	Band band;
	bool is_too_early[QUANTILES]; /* the arrivals had run out by then */
} Simulated;

/* Those of a state's waiting jobs that are followed, by their positions. The others are left out. */
typedef VECTOR(int) Followed;

/* One for each that is followed. The state is not used up. */
extern Simulated *draws_run(const QueueState *state, const Runtimes *runtimes, Followed followed,
							int64 draws);

/* Where the simulation has no quantile, or only a bound, that of the past waits stands in. */
extern Band draws_blend(const Simulated *simulated, const Band *empirical, double weight);

#endif
