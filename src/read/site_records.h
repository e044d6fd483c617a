/*
 * How a cluster is set up: its partitions, its QOS and its settings. Text is UTF-8. What is not set,
 * not told or without limit is an empty span or list, NO_COUNT, NO_DURATION or NaN.
 */
#ifndef FAIRSHARE_READ_SITE_RECORDS_H
#define FAIRSHARE_READ_SITE_RECORDS_H

#include "common/memory.h"
#include "job/record.h"

/* In bytes. At most one is set. */
typedef struct MemoryRule
{
	int64 per_cpu;
	int64 per_node;
} MemoryRule;

/* Names in byte order. With none allowed, all are that are not denied. */
typedef struct Access
{
	Strings allowed;
	Strings denied;
} Access;

typedef struct PartitionRecord
{
	Span name;
	Span state; /* UP, DOWN, DRAIN or INACTIVE */
	bool tells_default;
	bool is_default;
	Span nodes;	  /* a valid list for hostlist_expand; it has no data if they are not told */
	Span billing; /* TRESBillingWeights */
	Span total;	  /* resources, as text */
	Span qos;	  /* the partition's own, whose limits hold for all its jobs */
	int64 time_limit;
	int64 default_time;
	int64 priority_tier;
	int64 priority_job_factor;
	int64 min_nodes;
	int64 max_nodes;
	int64 max_cpus_per_node;
	int64 max_cpus_per_socket;
	Span topology;
	MemoryRule default_memory;
	MemoryRule max_memory;
	Span job_defaults; /* such as DefCpuPerGPU=4,DefMemPerGPU=8192 */
	Access accounts;
	Access qos_access;
	Strings allowed_groups;
	bool least_loaded; /* LLN */
	bool exclusive_user;
	Span oversubscribe;	  /* NO, EXCLUSIVE, YES:4 or FORCE:4 */
	Strings preempt_mode; /* in upper case; none for OFF */
	bool tells_preempt_mode;
	int64 grace_seconds;
} PartitionRecord;

typedef VECTOR(PartitionRecord) PartitionRecords;

typedef struct QosRecord
{
	Span name;
	int64 priority;
	double usage_factor;
	double usage_threshold;
	double limit_factor;
	Span limits;		  /* JSON, like a share's */
	Strings flags;		  /* as sacctmgr lists them, such as DenyOnLimit */
	Strings preempts;	  /* the QOS whose jobs give way */
	Strings preempt_mode; /* none for the cluster's */
	int64 preempt_exempt_time;
	int64 grace_time;
} QosRecord;

typedef VECTOR(QosRecord) QosRecords;

typedef struct SettingRecord
{
	Span name;
	Span value;
} SettingRecord;

typedef VECTOR(SettingRecord) SettingRecords;

#endif
