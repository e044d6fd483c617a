/*
 * What a waiting job asks of nodes, and what they offer it.
 *
 * A node's partitions become labels such as partition:gpu, so that the pool's index answers for them.
 */
#ifndef FAIRSHARE_RESOURCE_JOB_ASK_H
#define FAIRSHARE_RESOURCE_JOB_ASK_H

#include "resource/pool.h"

#define PARTITION_LABEL "partition:"

/* The label of a node whose partitions are not told. */
#define NO_PARTITION PARTITION_LABEL "*"

typedef struct JobAsk
{
	Resources request; /* with all its features, and without what no node has, such as licences */
	VECTOR(const char *) partitions; /* it may run in any one */
	int64 max_nodes;				 /* over which it may spread its tasks; 0 if it may not */
	int64 task_cpus;				 /* in thousandths */
	bool memory_per_cpu;
} JobAsk;

extern const char *partition_label(const char *partition);

/* The reverse; NULL for a label that names no partition. */
extern const char *partition_of_label(const char *label);

/* A node's resources, with its partitions among the labels. */
extern Resources node_offer(const Resources *value, Strings partitions);

/* `partition` may list several, with commas. It and the job's `details` may be NULL. */
extern JobAsk job_ask(const Resources *request, Span partition, const JsonNode *details);

/* What goes with each GPU of a job; 0 for nothing. */
typedef struct PerGpu
{
	int64 cpus;
	int64 mebibytes;
} PerGpu;

/* With at least those cpus, and just that memory. A job whose cpus go with its GPUs does not spread. */
extern Resources request_with_gpus(const Resources *request, PerGpu each, bool memory_per_cpu);

/* The least that it takes of one node, as a request that fits only offers of its partitions. */
extern Resources job_least_request(const JobAsk *job);

/* The same without its partitions, and with the number of nodes that it needs. */
extern Demand job_least_demand(const JobAsk *job);

/* Of a job that may spread. */
extern int64 job_task_count(const JobAsk *job);

#endif
