/* What a node has left, and how much of that Slurm's output can tell. */
#ifndef FAIRSHARE_READ_SLURM_NODE_USAGE_H
#define FAIRSHARE_READ_SLURM_NODE_USAGE_H

#include "resource/resources.h"

/* As an amount that is in use, or left. */
#define UNKNOWN_AMOUNT (-1)

typedef struct NodeUsage
{
	int64 cpus;
	int64 memory;
	Resources generic;		  /* GPUs and further resources */
	const Resources *tracked; /* those of them whose use is recorded; NULL for all */
	Span gres;				  /* the node's list, which marks what is never used up */
	Span gres_used;			  /* may tell the shards of each GPU */
} NodeUsage;

/* No amount is below nothing. It has the same further resources as the total, in the same places. */
extern Resources node_left(const Resources *total, const NodeUsage *usage);

#endif
