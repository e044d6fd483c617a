/* Why the nodes that are up can never hold a job. */
#ifndef FAIRSHARE_SCHEDULE_NO_NODE_H
#define FAIRSHARE_SCHEDULE_NO_NODE_H

#include "schedule/node_job.h"

typedef struct NoNodeCache NoNodeCache;

extern NoNodeCache *no_node_cache(const Site *site);
extern const char *no_node_in_words(NoNodeCache *cache, const NodeJob *job, const Choice *choice);

#endif
