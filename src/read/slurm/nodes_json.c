/* Nodes from JSON: a record for each, or sinfo's groups of them since 23.02. */
#include "read/slurm/nodes.h"

#include "read/slurm/json_values.h"
#include "read/slurm/node_list.h"

static const char *const node_paths[FACTS] = {
	[NAME] = "name",
	[PARTITIONS] = "partitions",
	[CPUS] = "cpus",
	[USABLE_CPUS] = "effective_cpus",
	[USED_CPUS] = "alloc_cpus",
	[MEMORY] = "real_memory",
	[RESERVED_MEMORY] = "specialized_memory",
	[USED_MEMORY] = "alloc_memory",
	[SCRATCH] = "temporary_disk",
	[GRES] = "gres",
	[USED_GRES] = "gres_used",
	[TRES] = "tres",
	[USED_TRES] = "tres_used",
	[FEATURES] = "features",
	[WEIGHT] = "weight",
	[REASON] = "reason",
	[REASON_TIME] = "reason_changed_at",
};

static const char *const group_paths[FACTS] = {
	[PARTITIONS] = "partition.name",
	[CPUS] = "cpus.maximum",
	[USED_CPUS] = "cpus.allocated",
	[MEMORY] = "memory.maximum",
	[USED_MEMORY] = "memory.allocated",
	[SCRATCH] = "disk.maximum",
	[GRES] = "gres.total",
	[USED_GRES] = "gres.used",
	[FEATURES] = "features.total",
	[WEIGHT] = "weight.maximum",
	[REASON] = "reason.description",
	[REASON_TIME] = "reason.time",
};

/* As scontrol prints it. Up to 22.05 the flags stand apart. */
static Span
read_state(const JsonNode *node, const char *path)
{
	Span state = slurm_json_text(node, path), flags = slurm_json_text(node, "state_flags");
	char *text = span_copy(flags.length > 0 ? span_join(state, ',', flags) : state);

	for (char *comma = text; (comma = strchr(comma, ',')) != NULL;)
		*comma = '+';
	return span_of(text);
}

static void
read_facts(const JsonNode *node, const char *const *paths, const char *state, Span *facts)
{
	for (int fact = 0; fact < FACTS; fact++)
		facts[fact] = paths[fact] ? slurm_json_text(node, paths[fact]) : span_of("");
	facts[STATE] = read_state(node, state);
}

static bool
varies(const JsonNode *group, const char *key)
{
	const JsonNode *range = json_at(group, key);

	return slurm_json_number(range, "minimum") != slurm_json_number(range, "maximum");
}

/* Of a group's cpus in use only the sum is told, and its other figures may be those of one node. */
static void
keep_common_facts(const JsonNode *group, Span *facts)
{
	int64 used = slurm_json_number(group, "cpus.allocated");

	if (varies(group, "cpus") || varies(group, "memory") || varies(group, "disk"))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("sinfo lists nodes of different sizes together"),
				errhint("Use scontrol --json show nodes."));
	if (varies(group, "weight"))
		facts[WEIGHT] = span_of("");
	if (used == 0)
		return;
	facts[USED_CPUS] = used == slurm_json_number(group, "cpus.total") ? facts[CPUS] : span_of("");
	facts[USED_MEMORY] = facts[USED_GRES] = span_of("");
}

static void
add_group(NodeList *list, const JsonNode *group)
{
	const JsonNode *members = json_at(group, "nodes.nodes");
	VECTOR(Span) names = {0};
	Span facts[FACTS];

	if (members == NULL)
		refuse_file("a group of nodes has no list of their names");
	json_foreach(name, json_expect(members, JSON_ARRAY))
		*vector_push(names) = span_of(json_string(name));
	read_facts(group, group_paths, "node.state", facts);
	if (names.count > 1)
		keep_common_facts(group, facts);
	node_list_add(list, names.items, names.count, facts);
}

NodeRecords
nodes_read_json(Reader *reader)
{
	NodeList list;
	SlurmRecords records = {reader, "nodes", "sinfo"};
	Span facts[FACTS];

	node_list_init(&list, reader->options.zone);
	for (const JsonNode *node; (node = slurm_json_next(&records)) != NULL;)
		if (json_at(node, "nodes"))
			add_group(&list, node);
		else
		{
			read_facts(node, node_paths, "state", facts);
			node_list_add(&list, &facts[NAME], 1, facts);
		}
	return node_list_finish(&list);
}

bool
scontrol_nodes_recognize_json(Subject subject, const JsonRecord *record)
{
	return slurm_json_is_of(record, "nodes", "real_memory") &&
		   (record->node == NULL || json_at(record->node, "cpus")) &&
		   !json_at(record->node, "state_flags");
}

/* Up to 22.05 it was sinfo that printed a record for each node. */
bool
sinfo_recognize_json(Subject subject, const JsonRecord *record)
{
	return slurm_json_is_of(record, "sinfo", "nodes.nodes") ||
		   (json_at(record->node, "state_flags") && json_at(record->node, "real_memory"));
}
