/* What Slurm says of a partition, as scontrol spells it. */
#ifndef FAIRSHARE_READ_SLURM_PARTITION_FACTS_H
#define FAIRSHARE_READ_SLURM_PARTITION_FACTS_H

#include "read/site_records.h"

enum
{
	NAME,
	STATE,
	IS_DEFAULT,
	NODES,
	BILLING,
	TRES,
	CPUS,
	NODE_COUNT,
	QOS,
	MAX_TIME,
	DEFAULT_TIME,
	TIER,
	JOB_FACTOR,
	MIN_NODES,
	MAX_NODES,
	MAX_CPUS_PER_NODE,
	MAX_CPUS_PER_SOCKET,
	TOPOLOGY,
	DEFAULT_MEMORY_PER_CPU,
	DEFAULT_MEMORY_PER_NODE,
	MAX_MEMORY_PER_CPU,
	MAX_MEMORY_PER_NODE,
	ALLOWED_ACCOUNTS,
	DENIED_ACCOUNTS,
	ALLOWED_QOS,
	DENIED_QOS,
	ALLOWED_GROUPS,
	OVERSUBSCRIBE,
	LEAST_LOADED,
	EXCLUSIVE_USER,
	EXCLUSIVE,
	PREEMPT_MODE,
	GRACE_TIME,
	JOB_DEFAULTS,
	FACTS,
};

/* A fact that is not told has no data. The record has copies of the texts (partitions.c). */
extern PartitionRecord partition_describe(const Span *facts);

#endif
