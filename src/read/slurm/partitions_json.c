/* Partitions from the JSON of scontrol and of slurmrestd. */
#include "read/slurm/partitions.h"

#include "read/slurm/json_values.h"
#include "read/slurm/partition_facts.h"

/* Slurm keeps these flags in the numbers themselves. */
#define MEMORY_IS_PER_CPU (UINT64CONST(1) << 63)
#define SHARING_IS_FORCED 0x8000

/* Since 23.02, and before. */
static const char *const paths[FACTS][2] = {
	[NAME] = {"name"},
	[STATE] = {"partition.state", "state"},
	[NODES] = {"nodes.configured", "nodes"},
	[BILLING] = {"tres.billing_weights", "billing_weights"},
	[TRES] = {"tres.configured", "tres"},
	[CPUS] = {"cpus.total", "total_cpus"},
	[NODE_COUNT] = {"nodes.total", "total_nodes"},
	[QOS] = {"qos.assigned", "qos"},
	[MAX_TIME] = {"maximums.time", "max_time_limit"},
	[DEFAULT_TIME] = {"defaults.time", "default_time_limit"},
	[TIER] = {"priority.tier", "priority_tier"},
	[JOB_FACTOR] = {"priority.job_factor", "priority_job_factor"},
	[MIN_NODES] = {"minimums.nodes", "min nodes per job"},
	[MAX_NODES] = {"maximums.nodes", "maximum_nodes_per_job"},
	[MAX_CPUS_PER_NODE] = {"maximums.cpus_per_node", "maximum_cpus_per_node"},
	[MAX_CPUS_PER_SOCKET] = {"maximums.cpus_per_socket"},
	[TOPOLOGY] = {"topology"},
	[DEFAULT_MEMORY_PER_CPU] = {"defaults.partition_memory_per_cpu"},
	[DEFAULT_MEMORY_PER_NODE] = {"defaults.partition_memory_per_node"},
	[MAX_MEMORY_PER_CPU] = {"maximums.partition_memory_per_cpu"},
	[MAX_MEMORY_PER_NODE] = {"maximums.partition_memory_per_node"},
	[ALLOWED_ACCOUNTS] = {"accounts.allowed", "allowed_accounts"},
	[DENIED_ACCOUNTS] = {"accounts.deny", "denied_accounts"},
	[ALLOWED_QOS] = {"qos.allowed", "allowed_qos"},
	[DENIED_QOS] = {"qos.deny", "denied_qos"},
	[ALLOWED_GROUPS] = {"groups.allowed", "allowed_groups"},
	[OVERSUBSCRIBE] = {"partition.oversubscribe"},
	[JOB_DEFAULTS] = {"defaults.job"},
	[EXCLUSIVE] = {"partition.exclusive"},
	[PREEMPT_MODE] = {"preempt_mode", "preemption_mode"},
	[GRACE_TIME] = {"grace_time", "preemption_grace_time"},
};

static Span
fact_at(const JsonNode *record, const char *path)
{
	return path && json_at(record, path) ? slurm_json_text(record, path) : (Span){0};
}

/* One number for both kinds, with or without a sign. It has more digits than a float keeps. */
static void
read_flagged_memory(const JsonNode *node, Span *per_cpu, Span *per_node)
{
	if (node && node->kind == JSON_OBJECT)
		node = json_at(node, "number");
	if (node == NULL || node->kind != JSON_NUMBER || per_cpu->data || per_node->data)
		return;

	uint64 number = strtoull(node->text, NULL, 10);

	/* These two mean none, and no limit. */
	if (number >= PG_UINT64_MAX - 1)
		return;

	Span *fact = number & MEMORY_IS_PER_CPU ? per_cpu : per_node;

	*fact = span_of(psprintf(UINT64_FORMAT, number & ~MEMORY_IS_PER_CPU));
}

static void
read_memory(const JsonNode *record, Span *facts)
{
	bool nested = json_at(record, "maximums") != NULL;

	if (json_member(record, "default_memory_per_node"))
	{
		facts[DEFAULT_MEMORY_PER_CPU] = fact_at(record, "default_memory_per_cpu");
		facts[DEFAULT_MEMORY_PER_NODE] = fact_at(record, "default_memory_per_node");
		facts[MAX_MEMORY_PER_CPU] = fact_at(record, "maximum_memory_per_cpu");
		facts[MAX_MEMORY_PER_NODE] = fact_at(record, "maximum_memory_per_node");
		return;
	}
	read_flagged_memory(
		json_at(record, nested ? "defaults.memory_per_cpu" : "default_memory_per_cpu"),
		&facts[DEFAULT_MEMORY_PER_CPU], &facts[DEFAULT_MEMORY_PER_NODE]);
	read_flagged_memory(
		json_at(record, nested ? "maximums.memory_per_cpu" : "maximum_memory_per_node"),
		&facts[MAX_MEMORY_PER_CPU], &facts[MAX_MEMORY_PER_NODE]);
}

static Span
read_oversubscribe(const JsonNode *record)
{
	int64 jobs = slurm_json_number(record, "maximums.oversubscribe.jobs");
	bool forced = slurm_json_has(record, "maximums.oversubscribe.flags", "force");

	if (jobs == SLURM_UNSET)
		jobs = slurm_json_number(record, "maximums.shares");
	if (jobs < 0 || jobs > PG_UINT16_MAX)
		return (Span){0};
	if (forced || jobs >= SHARING_IS_FORCED)
		return span_of(psprintf("FORCE:%d", (int) jobs % SHARING_IS_FORCED));
	if (jobs > 1)
		return span_of(psprintf("YES:%d", (int) jobs));
	return span_of(jobs == 0 ? "EXCLUSIVE" : "NO");
}

static PartitionRecord
read_partition(const JsonNode *record)
{
	bool nested = json_at(record, "maximums") != NULL;
	Span facts[FACTS];

	for (int fact = 0; fact < FACTS; fact++)
	{
		facts[fact] = fact_at(record, paths[fact][0]);
		if (facts[fact].data == NULL && !nested)
			facts[fact] = fact_at(record, paths[fact][1]);
	}

	/* 21.08 prints the default memory in place of a default time. */
	if (span_equal(facts[DEFAULT_TIME], slurm_json_text(record, "default_memory_per_cpu")))
		facts[DEFAULT_TIME] = (Span){0};
	if (json_at(record, "flags"))
		facts[IS_DEFAULT] = span_of(slurm_json_has(record, "flags", "default") ? "YES" : "NO");
	if (facts[OVERSUBSCRIBE].length == 0)
		facts[OVERSUBSCRIBE] = read_oversubscribe(record);
	read_memory(record, facts);
	return partition_describe(facts);
}

PartitionRecords
partitions_read_json(Reader *reader)
{
	SlurmRecords records = {reader, "partitions"};
	PartitionRecords partitions = {0};

	for (const JsonNode *record; (record = slurm_json_next(&records)) != NULL;)
		*vector_push(partitions) = read_partition(record);
	return partitions;
}

bool
partitions_recognize_json(Subject subject, const JsonRecord *record)
{
	return slurm_json_is_of(record, "partitions", "maximums") &&
		   (record->node == NULL || json_at(record->node, "nodes"));
}
