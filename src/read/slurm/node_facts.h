/* From what Slurm says of a node to what the node has, and has free. */
#ifndef FAIRSHARE_READ_SLURM_NODE_FACTS_H
#define FAIRSHARE_READ_SLURM_NODE_FACTS_H

#include "read/reader.h"

/* What may be told of it. */
enum
{
	NAME,
	STATE,
	FULL_STATE,
	PARTITIONS,
	CPUS,
	USABLE_CPUS,
	USED_CPUS,
	CPU_STATES,
	MEMORY,
	RESERVED_MEMORY,
	USED_MEMORY,
	SCRATCH,
	GRES,
	USED_GRES,
	TRES,
	USED_TRES,
	FEATURES,
	WEIGHT,
	REASON,
	REASON_TIME,
	FACTS,
};

/* Its state, total, available and details. A fact that is not told is empty. */
extern void node_describe(NodeRecord *node, Span *facts, pg_tz *zone);

#endif
