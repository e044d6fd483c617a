/*
 * A job's details: what it has beyond its request, read from JSON and written back.
 * docs/scheduling.md lists them.
 */
#ifndef FAIRSHARE_SIM_NODES_DETAILS_H
#define FAIRSHARE_SIM_NODES_DETAILS_H

#include "common/times.h"
#include "resource/resources.h"

/* For a time that the details do not mention. One that they give as null is NO_TIME. */
#define UNTOLD DT_NOBEGIN

#define NO_PRIORITY (-1)

/* Those that differ from job to job. */
typedef struct OwnDetails
{
	TimestampTz eligible; /* since when nothing but room has held it back */
	TimestampTz accruing; /* since when its age counts in its priority */
	TimestampTz not_before;
	int64 priority;
	int64 nice;
} OwnDetails;

/* What a running job holds on one node. */
typedef struct NodeHolding
{
	const char *node;
	const void *resources; /* stored; NULL if not told */
} NodeHolding;

/* Those that many jobs have alike. What is not told is 0, false or NULL. */
typedef struct CommonDetails
{
	Strings partitions;
	const char *qos;
	const char *reservation;
	const char *licences;	/* as Slurm lists them */
	const char *after_kind; /* of a dependency that is not on the end of the jobs in `after` */
	bool after_any;			/* the end of one of them is enough */
	bool held;
	bool exclusive;
	bool span; /* its cpus may spread over nodes */
	bool memory_per_cpu;
	bool no_requeue;
	bool exclusive_user;
	bool exclusive_mcs;
	int64 tasks;	/* of an array that this job stands for */
	int64 throttle; /* how many of its array may run at once */
	int64 max_nodes;
	int64 cpus_per_task;
	int64 cpus_per_gpu;
	int64 memory_per_gpu; /* MiB */
	int64 time_min;		  /* seconds */
	Strings after;		  /* an empty list has items, and an absent one none */
	Strings labels;
	Strings required_nodes;
	Strings excluded_nodes;
	VECTOR(NodeHolding) nodes;
} CommonDetails;

/* `details` may be NULL. Text is copied, and an unknown key is an error. */
extern CommonDetails details_read(const JsonNode *details, OwnDetails *own);

/* As members of an object that is open. Equal details give equal text. */
extern void details_write_common(StringInfo out, const CommonDetails *details);
extern void details_write_own(StringInfo out, const OwnDetails *details);

#endif
