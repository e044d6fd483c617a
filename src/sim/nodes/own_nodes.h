/* A limit on nodes counts each node once, so a job at that limit can still join those that are counted. */
#ifndef FAIRSHARE_SIM_NODES_OWN_NODES_H
#define FAIRSHARE_SIM_NODES_OWN_NODES_H

#include "sim/nodes/node_job.h"
#include "sim/nodes/search.h"

/* As search_now, but under such a limit the nodes that are counted come first. */
extern Allotment *search_own_first(Search *search, const Nodes *nodes,
								   const PartitionChoice *choice, int64 duration,
								   const uint64 *withdrawn);

/* For a choice that would exceed such a limit on new nodes: what it exceeds on those that it could have now. */
extern Breach breach_on_own_nodes(Search *search, const Nodes *nodes,
								  const PartitionChoice *choice);

#endif
