/*
 * How long jobs will run. A runtime is the job's limit times the part of its limit that a past job
 * used.
 *
 * That precedent is mostly one of the owner's latest, and likelier if it is recent and had the
 * same limit and request. A running job draws only from those that it has not outlived. In one
 * draw, an owner's jobs with one limit are mostly all short or all long.
 */
#ifndef FAIRSHARE_SIM_NODES_RUNTIMES_H
#define FAIRSHARE_SIM_NODES_RUNTIMES_H

#include "sim/nodes/node_job.h"

/* With fewer finished jobs, nothing is learned. */
#define LEAST_HISTORY 50

/* It learns from no more than so many, the latest. */
#define MOST_HISTORY 100000

typedef struct Runtimes Runtimes;

/* From the jobs that had ended by the site's origin. NULL if those are too few. */
extern Runtimes *runtimes_learn(const Site *site);

/* Of the jobs that it has learned from, in seconds. */
extern int64 runtimes_mean(const Runtimes *runtimes);

/* The rest of a job's run, in the draw that `key` names. It may pass the job's limit. */
extern int32 runtimes_draw(const Runtimes *runtimes, const NodeJob *job, int64 elapsed, uint64 key);

/* The rest of its run with that probability or less. Without `runtimes`, the rest of its limit, or 0 if it has none. */
extern double runtimes_quantile(const Runtimes *runtimes, const NodeJob *job, int64 elapsed,
								double probability);

#endif
