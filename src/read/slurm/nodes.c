#include "read/slurm/nodes.h"

#include "read/slurm/node_list.h"
#include "read/slurm/pairs.h"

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
	{"Weight", WEIGHT},
	{"Reason", REASON},
	{NULL},
};

static const Heading sinfo_headings[] = {
	{"NODELIST", NAME},
	{"HOSTNAMES", NAME},
	{"STATE", STATE},
	{"STATECOMPLETE", FULL_STATE},
	{"PARTITION", PARTITIONS},
	{"CPUS", CPUS},
	{"CPUS(A/I/O/T)", CPU_STATES},
	{"MEMORY", MEMORY},
	{"ALLOCMEM", USED_MEMORY},
	{"TMP_DISK", SCRATCH},
	{"GRES", GRES},
	{"GRES_USED", USED_GRES},
	{"AVAIL_FEATURES", FEATURES},
	{"WEIGHT", WEIGHT},
	{"REASON", REASON},
	{NULL},
};

NodeRecords
nodes_read(Reader *reader)
{
	Table *table = &reader->table;
	NodeList list;
	Span facts[FACTS];

	node_list_init(&list, reader->options.zone);
	if (lines_have(reader->lines, "NodeName="))
		for (PairReader pairs = {&reader->lines, scontrol_keys, FACTS}; pairs_next(&pairs, facts);)
			node_list_add(&list, &facts[NAME], 1, facts);
	else if (table_open(table, &reader->lines, sinfo_headings, reader->options.columns,
						"scontrol show nodes -o"))
		while (table_next(table))
		{
			for (int role = 0; role < FACTS; role++)
				facts[role] = table_field(table, role);
			node_list_add(&list, &facts[NAME], 1, facts);
		}
	return node_list_finish(&list);
}

bool
scontrol_nodes_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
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
