/*
 * What a job asks for in one partition. That may be more than its request: cpus and memory go with
 * its GPUs, by its own figures or the partition's defaults, and it may keep its nodes for its
 * owner.
 */
#ifndef FAIRSHARE_SIM_NODES_PARTITION_ASK_H
#define FAIRSHARE_SIM_NODES_PARTITION_ASK_H

#include "sim/nodes/node_job.h"

/* Its request, with the cpus and memory that its GPUs bring in that partition. This allocates. */
extern Resources partition_request(const NodeJob *job, const Partition *partition);

/* ask_make of that, with its tenant. `request` is the job's own. */
extern NodeAsk partition_ask(const Site *site, const NodeJob *job, const Resources *request,
							 Conditions conditions, MemoryContext context);

/* Whether any job or partition keeps nodes for one owner. */
extern bool site_has_tenants(const Site *site);

#endif
