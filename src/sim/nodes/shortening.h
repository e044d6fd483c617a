/* A job with a `time_min` is backfilled for that long, and then gets as much of its limit as fits. */
#ifndef FAIRSHARE_SIM_NODES_SHORTENING_H
#define FAIRSHARE_SIM_NODES_SHORTENING_H

#include "sim/nodes/run.h"

/* As run_start, on allotments that fit for the choice's least time. Its duration becomes what the job gets. */
extern bool run_start_shortened(Run *run, NodeJob *job, PartitionChoice *choice,
								Allotment *allotments, bool backfilled);

#endif
