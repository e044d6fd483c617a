/* The jobs that are yet to come, copied from the same hours of the site's own past. */
#ifndef FAIRSHARE_SIM_NODES_ARRIVALS_H
#define FAIRSHARE_SIM_NODES_ARRIVALS_H

#include "sim/nodes/run.h"
#include "sim/nodes/runtimes.h"

/* Submit those of one draw, numbered from `number`, until that second or until the run stops. */
extern void arrivals_submit(Run *run, const Runtimes *runtimes, int number, int64 until,
							uint64 key);

#endif
