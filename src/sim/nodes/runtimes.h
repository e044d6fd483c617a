/* How long jobs will run, by how much of their limits others have used. docs/forecast.md has the method. */
#ifndef FAIRSHARE_SIM_NODES_RUNTIMES_H
#define FAIRSHARE_SIM_NODES_RUNTIMES_H

#include "sim/nodes/node_job.h"

/* With fewer finished jobs, nothing is learned. */
#define LEAST_HISTORY 50

typedef struct Runtimes Runtimes;

/* From the jobs that had ended by the site's origin. NULL if those are too few. */
extern Runtimes *runtimes_learn(const Site *site);

/* The rest of a job's run, in the draw that `key` names. It may pass the job's limit. */
extern int32 runtimes_draw(const Runtimes *runtimes, const NodeJob *job, int64 elapsed, uint64 key);

#endif
