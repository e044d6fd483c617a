#include "slurm/nodes.h"

#include "common/name_table.h"
#include "slurm/node_facts.h"

static const Heading scontrol_keys[] = {
	{"NodeName", NAME},
	{"State", STATE},
	{"Partitions", PARTITIONS},
	{"CPUTot", CPUS},
	{"CPUEfctv", USABLE_CPUS},
	{"CPUAlloc", USED_CPUS},
	{"RealMemory", MEMORY},
	{"MemSpecLimit", RESERVED_MEMORY},
	{"AllocMem", USED_MEMORY},
	{"TmpDisk", SCRATCH},
	{"Gres", GRES},
	{"GresUsed", USED_GRES},
	{"CfgTRES", TRES},
	{"AllocTRES", USED_TRES},
	{"AvailableFeatures", FEATURES},
	{"Features", FEATURES},
	{NULL},
};

static const Heading sinfo_headings[] = {
	{"NODELIST", NAME},
	{"HOSTNAMES", NAME},
	{"STATE", STATE},
	{"PARTITION", PARTITIONS},
	{"CPUS", CPUS},
	{"CPUS(A/I/O/T)", CPU_STATES},
	{"MEMORY", MEMORY},
	{"ALLOCMEM", USED_MEMORY},
	{"TMP_DISK", SCRATCH},
	{"GRES", GRES},
	{"GRES_USED", USED_GRES},
	{"AVAIL_FEATURES", FEATURES},
	{NULL},
};

typedef struct NodeReader
{
	NameTable names; /* the payload is the NodeRecord */
	NodeRecords list;
	MemoryContext scratch;
} NodeReader;

static void
keep_texts(NodeRecord *node)
{
	Span *texts[] = {&node->state, &node->total, &node->available, &node->details};

	for (size_t i = 0; i < lengthof(texts); i++)
		texts[i]->data = span_copy(*texts[i]);
}

/* sinfo lists a node once for each partition, and marks the default one with a star. */
static void
add_node(NodeReader *reader, Span *facts)
{
	if (facts[NAME].length == 0 || memchr(facts[NAME].data, '[', facts[NAME].length) ||
		memchr(facts[NAME].data, ',', facts[NAME].length))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("%s is not the name of one node", quoted(facts[NAME])),
				errhint("Use sinfo -N, or scontrol show nodes -o."));

	NameEntry *entry = name_table_enter(&reader->names, facts[NAME]);
	NodeRecord *node = name_payload(&reader->names, entry);

	if (node->name.data == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(reader->scratch);

		node->name = span_of(entry->name);
		node_describe(node, facts);
		MemoryContextSwitchTo(caller);
		keep_texts(node);
		MemoryContextReset(reader->scratch);
		*vector_push(reader->list) = node;
	}
	for (Span rest = facts[PARTITIONS]; rest.data;)
	{
		Span partition = span_split(&rest, ',');

		partition = span_split(&partition, '*');
		if (!slurm_is_unset(partition))
			*vector_push(node->partitions) = span_copy(partition);
	}
}

/* Key=value, by spaces. Free text such as a Reason comes later, so a key's first value holds. */
static void
read_pairs(Span line, Span *facts, bool *seen)
{
	while (line.data)
	{
		Span value = span_split(&line, ' '), key = span_split(&value, '=');
		int role = heading_role(scontrol_keys, key);

		if (value.data && (span_is(key, "Reason") || span_is(key, "Comment")))
			break;
		if (value.data && role != NO_COLUMN && !seen[role])
		{
			facts[role] = value;
			seen[role] = true;
		}
	}
}

/* A node begins at each NodeName, and without -o goes on over indented lines. */
static void
read_scontrol(NodeReader *reader, Lines *lines)
{
	for (Span line; lines_next_filled(lines, &line);)
	{
		Span facts[FACTS], start = line;
		bool seen[FACTS] = {0};

		if (!span_skip(&start, "NodeName="))
		{
			if (reader->list.count > 0 && !is_blank(line.data[0]))
				ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
						errmsg("it does not begin with NodeName="));
			continue;
		}
		for (int role = 0; role < FACTS; role++)
			facts[role] = span_of("");
		read_pairs(line, facts, seen);
		while (lines->rest.length > 0 && lines->rest.data[0] == ' ' && lines_next(lines, &line))
			read_pairs(line, facts, seen);
		add_node(reader, facts);
	}
}

NodeRecords
nodes_read(Reader *file)
{
	NodeReader reader = {.scratch = scratch_context()};
	Table *table = &file->table;

	name_table_init(&reader.names, sizeof(NodeRecord));
	if (lines_have(file->lines, "NodeName="))
		read_scontrol(&reader, &file->lines);
	else if (table_open(table, &file->lines, sinfo_headings, file->options.columns,
						"scontrol show nodes -o"))
		while (table_next(table))
		{
			Span facts[FACTS];

			for (int role = 0; role < FACTS; role++)
				facts[role] = table_field(table, role);
			add_node(&reader, facts);
		}
	for (int i = 0; i < reader.list.count; i++)
		reader.list.items[i]->partitions.count = sort_distinct(
			reader.list.items[i]->partitions.items, reader.list.items[i]->partitions.count);
	return reader.list;
}

bool
scontrol_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	return span_skip(&line, "NodeName=");
}

/* squeue prints a NODELIST too, but beside a job's id. */
bool
sinfo_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	Table table = {0};

	if (table_read_header(&table, line, sinfo_headings))
		return table_has(&table, NAME) && !span_contains(span_of(span_upper(line)), "JOBID");
	return (fixed_width_roles(line, sinfo_headings) & 1 << NAME) && !span_contains(line, "JOBID");
}
