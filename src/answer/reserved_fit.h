/* Whether a job that names advance reservations could ever run in one of them. */
#ifndef FAIRSHARE_ANSWER_RESERVED_FIT_H
#define FAIRSHARE_ANSWER_RESERVED_FIT_H

#include "answer/input/nodes.h"
#include "resource/job_fit.h"

typedef struct ReservedPools ReservedPools;

/* NULL if the site's reservations are not known. */
extern ReservedPools *reserved_pools_new(Question *question, const Machines *machines);

/* `usual` is its fit on all nodes, which holds where a reservation does not bind it. `names` has commas. */
extern JobFit reserved_fit(ReservedPools *pools, Span names, const JobAsk *ask, JobFit usual);

#endif
