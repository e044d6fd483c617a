#include "read/slurm/partitions.h"

#include "common/json_text.h"
#include "read/slurm/gres.h"
#include "read/hostlist.h"
#include "read/slurm/pairs.h"
#include "read/slurm/partition_facts.h"
#include "read/slurm/site_values.h"

/* Each stands at its role's place. */
static const Heading keys[] = {
	{"PartitionName", NAME},
	{"State", STATE},
	{"Default", IS_DEFAULT},
	{"Nodes", NODES},
	{"TRESBillingWeights", BILLING},
	{"TRES", TRES},
	{"TotalCPUs", CPUS},
	{"TotalNodes", NODE_COUNT},
	{"QoS", QOS},
	{"MaxTime", MAX_TIME},
	{"DefaultTime", DEFAULT_TIME},
	{"PriorityTier", TIER},
	{"PriorityJobFactor", JOB_FACTOR},
	{"MinNodes", MIN_NODES},
	{"MaxNodes", MAX_NODES},
	{"MaxCPUsPerNode", MAX_CPUS_PER_NODE},
	{"MaxCPUsPerSocket", MAX_CPUS_PER_SOCKET},
	{"Topology", TOPOLOGY},
	{"DefMemPerCPU", DEFAULT_MEMORY_PER_CPU},
	{"DefMemPerNode", DEFAULT_MEMORY_PER_NODE},
	{"MaxMemPerCPU", MAX_MEMORY_PER_CPU},
	{"MaxMemPerNode", MAX_MEMORY_PER_NODE},
	{"AllowAccounts", ALLOWED_ACCOUNTS},
	{"DenyAccounts", DENIED_ACCOUNTS},
	{"AllowQos", ALLOWED_QOS},
	{"DenyQos", DENIED_QOS},
	{"AllowGroups", ALLOWED_GROUPS},
	{"OverSubscribe", OVERSUBSCRIBE},
	{"LLN", LEAST_LOADED},
	{"ExclusiveUser", EXCLUSIVE_USER},
	{"Exclusive", EXCLUSIVE},
	{"PreemptMode", PREEMPT_MODE},
	{"GraceTime", GRACE_TIME},
	{"JobDefaults", JOB_DEFAULTS},
	{NULL},
};

static Span
text_of(const Span *facts, int fact)
{
	return slurm_is_unset(facts[fact]) ? (Span){0} : span_of(span_copy(facts[fact]));
}

static int64
count_of(const Span *facts, int fact)
{
	return site_count(keys[fact].name, facts[fact]);
}

/* Slurm has 0 for no limit. */
static int64
size_of(const Span *facts, int fact)
{
	int64 mebibytes = count_of(facts, fact);

	if (mebibytes > PG_INT64_MAX / MEBIBYTE)
		refuse_value(keys[fact].name, facts[fact], "a size of memory");
	return mebibytes > 0 ? mebibytes * MEBIBYTE : NO_COUNT;
}

static Strings
names_of(const Span *facts, int fact)
{
	return span_is(facts[fact], "ALL") ? (Strings){0} : site_names(facts[fact]);
}

/* The list is checked here, where its line is known. */
static Span
read_nodes(Span list)
{
	if (list.data == NULL || span_is(list, "ALL"))
		return (Span){0};

	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);

	hostlist_expand(list);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return span_of(span_copy(list));
}

/* Before 22.05 there are only the counts of cpus and nodes. */
static Span
read_total(const Span *facts)
{
	Span tres = facts[TRES];

	if (slurm_is_unset(tres) && count_of(facts, CPUS) == NO_COUNT)
		return (Span){0};
	if (slurm_is_unset(tres))
		tres = span_of(psprintf("cpu=" INT64_FORMAT ",node=" INT64_FORMAT, count_of(facts, CPUS),
								Max(count_of(facts, NODE_COUNT), 0)));

	Resources total = tres_parse(tres);

	return resources_text(&total);
}

/* What was OverSubscribe=EXCLUSIVE is a setting of its own since 26.05. */
static Span
read_sharing(const Span *facts)
{
	if (span_is(facts[EXCLUSIVE], "NODE") || span_is(facts[EXCLUSIVE], "TOPO"))
		return span_of("EXCLUSIVE");
	return text_of(facts, OVERSUBSCRIBE);
}

PartitionRecord
partition_describe(const Span *facts)
{
	if (facts[NAME].length == 0)
		refuse_file("a partition has no name");

	return (PartitionRecord){
		.name = span_of(span_copy(facts[NAME])),
		.state = text_of(facts, STATE),
		.tells_default = facts[IS_DEFAULT].length > 0,
		.is_default = span_is(facts[IS_DEFAULT], "YES"),
		.nodes = read_nodes(facts[NODES]),
		.billing = text_of(facts, BILLING),
		.total = read_total(facts),
		.qos = text_of(facts, QOS),
		.time_limit = site_duration(keys[MAX_TIME].name, facts[MAX_TIME], SECS_PER_MINUTE),
		.default_time =
			site_duration(keys[DEFAULT_TIME].name, facts[DEFAULT_TIME], SECS_PER_MINUTE),
		.priority_tier = count_of(facts, TIER),
		.priority_job_factor = count_of(facts, JOB_FACTOR),
		.min_nodes = count_of(facts, MIN_NODES),
		.max_nodes = count_of(facts, MAX_NODES),
		.max_cpus_per_node = count_of(facts, MAX_CPUS_PER_NODE),
		.max_cpus_per_socket = count_of(facts, MAX_CPUS_PER_SOCKET),
		.topology = text_of(facts, TOPOLOGY),
		.default_memory = {size_of(facts, DEFAULT_MEMORY_PER_CPU),
						   size_of(facts, DEFAULT_MEMORY_PER_NODE)},
		.max_memory = {size_of(facts, MAX_MEMORY_PER_CPU), size_of(facts, MAX_MEMORY_PER_NODE)},
		.accounts = {names_of(facts, ALLOWED_ACCOUNTS), names_of(facts, DENIED_ACCOUNTS)},
		.qos_access = {names_of(facts, ALLOWED_QOS), names_of(facts, DENIED_QOS)},
		.allowed_groups = names_of(facts, ALLOWED_GROUPS),
		.job_defaults = text_of(facts, JOB_DEFAULTS),
		.least_loaded = span_is(facts[LEAST_LOADED], "YES"),
		.exclusive_user =
			span_is(facts[EXCLUSIVE_USER], "YES") || span_is(facts[EXCLUSIVE], "USER"),
		.oversubscribe = read_sharing(facts),
		.preempt_mode = site_preempt_mode(facts[PREEMPT_MODE]),
		.tells_preempt_mode = facts[PREEMPT_MODE].length > 0,
		.grace_seconds = count_of(facts, GRACE_TIME),
	};
}

static void
write_count(StringInfo json, const char *key, int64 count)
{
	if (count != NO_COUNT)
		json_write_integer(json, key, count);
}

Span
partition_details(const PartitionRecord *partition)
{
	StringInfoData json;

	json_object_begin(&json);
	write_count(&json, "priority_tier", partition->priority_tier);
	write_count(&json, "priority_job_factor", partition->priority_job_factor);
	json_write_duration(&json, "default_time", partition->default_time);
	write_count(&json, "min_nodes", partition->min_nodes);
	write_count(&json, "max_nodes", partition->max_nodes);
	write_count(&json, "max_cpus_per_node", partition->max_cpus_per_node);
	write_count(&json, "default_memory_per_cpu", partition->default_memory.per_cpu);
	write_count(&json, "default_memory_per_node", partition->default_memory.per_node);
	write_count(&json, "max_memory_per_cpu", partition->max_memory.per_cpu);
	write_count(&json, "max_memory_per_node", partition->max_memory.per_node);
	json_write_names(&json, "allowed_accounts", partition->accounts.allowed);
	json_write_names(&json, "denied_accounts", partition->accounts.denied);
	json_write_names(&json, "allowed_qos", partition->qos_access.allowed);
	json_write_names(&json, "denied_qos", partition->qos_access.denied);
	json_write_names(&json, "allowed_groups", partition->allowed_groups);
	json_write_names(&json, "preempt_mode", partition->preempt_mode);
	if (partition->qos.length > 0)
		json_write_span(&json, "qos", partition->qos);
	if (partition->oversubscribe.length > 0)
		json_write_span(&json, "oversubscribe", partition->oversubscribe);
	return json_object_finish(&json);
}

PartitionRecords
partitions_read(Reader *reader)
{
	PartitionRecords partitions = {0};
	PairReader pairs = {&reader->lines, keys, FACTS};

	for (Span facts[FACTS]; pairs_next(&pairs, facts);)
		*vector_push(partitions) = partition_describe(facts);
	if (partitions.count == 0)
		refuse_file("no line begins with PartitionName=");
	return partitions;
}

bool
partitions_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	return span_skip(&line, "PartitionName=");
}
