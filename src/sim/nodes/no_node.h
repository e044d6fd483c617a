/* Why the nodes that are up can never hold a job. */
#ifndef FAIRSHARE_SIM_NODES_NO_NODE_H
#define FAIRSHARE_SIM_NODES_NO_NODE_H

#include "sim/nodes/node_job.h"

typedef struct NoNodeCache NoNodeCache;

extern NoNodeCache *no_node_cache(const Site *site);
extern const char *no_node_in_words(NoNodeCache *cache, const NodeJob *job,
									const PartitionChoice *choice);

#endif
