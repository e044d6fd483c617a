#include "reader/nodes.h"

#include "common/int.h"
#include "common/name_table.h"
#include "resource/resources.h"

enum
{
	NAME,
	STATE,
	PARTITIONS,
	CPUS,
	USABLE_CPUS,
	USED_CPUS,
	CPU_STATES,
	MEMORY,
	RESERVED_MEMORY,
	USED_MEMORY,
	SCRATCH,
	GRES,
	USED_GRES,
	USED_TRES,
	FEATURES,
	ROLES,
};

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
	NameTable names; /* the payload is the SlurmNode */
	SlurmNodes list;
} NodeReader;

/* A whole number of `unit`s. Counts of generic resources may end in K, M or G. */
static int64
read_number(Span text, int64 unit)
{
	Span suffix = text;
	int64 number;

	if (slurm_is_unset(text))
		return 0;
	if (!span_to_integer(span_take_digits(&suffix), &number))
		number = -1;

	int64 scale = suffix.length > 0 ? resource_multiple(suffix) : 1;

	if (number < 0 || scale == 0 || number > (PG_INT64_MAX >> 10) / unit / scale)
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("%s is no count or size of one node", quoted(text)));
	return number * scale * unit;
}

static void
add_amount(Resources *value, const char *name, int64 amount)
{
	int64 *total = resource_core(name) < CORE_RESOURCES ? &value->core[resource_core(name)]
														: &resources_enter(value, name)->amount;

	if (pg_add_s64_overflow(*total, amount, total))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("the count of \"%s\" is out of range", name));
}

/* One of gpu:4, gpu:a100:3(IDX:0-2) and the like. */
static void
add_gres(Resources *value, Span item)
{
	Span rest = span_split(&item, '('), name = span_split(&rest, ':'), type = {0},
		 count = span_of("1");

	while (rest.data)
	{
		Span part = span_split(&rest, ':'), digits = part;

		if (rest.data == NULL && span_take_digits(&digits).length > 0 && digits.length <= 1)
			count = part;
		else if (part.length > 0 && !span_is(part, "no_consume"))
			type = part;
	}

	/* A reader checks the names, as it does for any other value. */
	ResourceReader reader = {.type = &resources_type};
	const char *plain = psprintf("gres/%.*s", SPAN_FORMAT(name));
	const char *names[] = {plain, type.data ? psprintf("%s:%.*s", plain, SPAN_FORMAT(type)) : NULL};

	for (size_t i = 0; i < lengthof(names) && names[i]; i++)
	{
		const char *canonical = resource_canonical_name(span_of(names[i]));

		resource_read_part(&reader, span_of(names[i]), span_of("0"));
		add_amount(value, canonical, read_number(count, resource_is_size(canonical) ? 1 : MILLI));
	}
}

/* Commas inside parentheses do not separate. */
static void
read_gres(Resources *value, Span text)
{
	if (slurm_is_unset(text))
		return;
	for (int start = 0, end, depth = 0; start < text.length; start = end + 1)
	{
		for (end = start; end < text.length && (depth > 0 || text.data[end] != ','); end++)
			depth += (text.data[end] == '(') - (text.data[end] == ')');
		add_gres(value, (Span){text.data + start, end - start});
	}
}

/* CPUS(A/I/O/T) is allocated, idle, other and total. */
static void
split_cpu_states(Span *facts)
{
	Span rest = facts[CPU_STATES];

	if (rest.length == 0)
		return;
	facts[USED_CPUS] = span_split(&rest, '/');
	while (rest.data)
		facts[CPUS] = span_split(&rest, '/');
}

static Resources
read_total(const Span *facts)
{
	ResourceReader reader = {.type = &resources_type};
	Resources *total = &reader.value;

	total->core[RESOURCE_CPU] =
		read_number(facts[facts[USABLE_CPUS].length > 0 ? USABLE_CPUS : CPUS], MILLI);
	total->core[RESOURCE_MEMORY] =
		read_number(facts[MEMORY], MEBIBYTE) - read_number(facts[RESERVED_MEMORY], MEBIBYTE);
	total->core[RESOURCE_MEMORY] = Max(total->core[RESOURCE_MEMORY], 0);
	total->core[RESOURCE_SCRATCH] = read_number(facts[SCRATCH], MEBIBYTE);
	read_gres(total, facts[GRES]);
	for (Span rest = slurm_is_unset(facts[FEATURES]) ? (Span){0} : facts[FEATURES]; rest.data;)
		resource_read_label(&reader, span_split(&rest, ','));
	return *resource_read_finish(&reader);
}

static bool
takes_jobs(const char *state)
{
	static const char *const closed[] = {"DRAIN", "DRNG",  "DOWN", "FAIL",	   "MAINT",	  "FUTURE",
										 "FUTR",  "INVAL", "UNK",  "NOT_RESP", "NO_RESP", "REBOOT",
										 "*",	  "$",	   "@",	   "^"};

	/* A node that saves power is woken for a job. */
	const char *asleep = strstr(state, "POWER");

	for (size_t i = 0; i < lengthof(closed); i++)
	{
		const char *found = strstr(state, closed[i]);

		if (found &&
			!(asleep && found > asleep && found[-1] == '_' && strcmp(closed[i], "DOWN") == 0))
			return false;
	}
	return true;
}

/* What the node has left, which is never below nothing. */
static Resources
read_available(const Span *facts, const Resources *total, bool full)
{
	Resources used = resources_parse(facts[USED_TRES], &resources_type);
	Resources left = {.labels = {total->labels.items, total->labels.count}};

	if (facts[USED_GRES].length > 0)
	{
		used = (Resources){.core = {used.core[RESOURCE_CPU], used.core[RESOURCE_MEMORY]}};
		read_gres(&used, facts[USED_GRES]);
	}
	if (facts[USED_CPUS].length > 0 || full)
		used.core[RESOURCE_CPU] =
			full ? total->core[RESOURCE_CPU] : read_number(facts[USED_CPUS], MILLI);
	if (facts[USED_MEMORY].length > 0)
		used.core[RESOURCE_MEMORY] = read_number(facts[USED_MEMORY], MEBIBYTE);

	for (int core = 0; core < CORE_RESOURCES; core++)
		left.core[core] = Max(total->core[core] - used.core[core], 0);

	/* Where the types in use are not recorded, none can have more than is left of them all. */
	for (int64 i = 0, gpus = left.core[RESOURCE_GPU]; i < total->named.count; i++)
	{
		NamedAmount named = total->named.items[i];

		named.amount = Max(named.amount - resources_get(&used, named.name), 0);
		if (resource_is_gpu_type(named.name))
		{
			named.amount = Min(named.amount, gpus);
			gpus -= named.amount;
		}
		*vector_push(left.named) = named;
	}
	return left;
}

static void
describe_node(SlurmNode *node, Span *facts)
{
	split_cpu_states(facts);

	const char *state = span_upper(facts[STATE]);
	Resources total = read_total(facts), available = {0};
	bool told = facts[USED_CPUS].length > 0 || facts[USED_TRES].length > 0;
	bool full = !told && strncmp(state, "ALLOC", 5) == 0;

	if (takes_jobs(state))
		available = read_available(facts, &total, full);
	node->state = state;
	node->total = resources_pack(&total, &resources_type);
	if (told || strncmp(state, "MIX", 3) != 0 || !takes_jobs(state))
		node->available = resources_pack(&available, &resources_type);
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
	SlurmNode *node = name_payload(&reader->names, entry);

	if (node->name == NULL)
	{
		node->name = entry->name;
		describe_node(node, facts);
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
		Span facts[ROLES], start = line;
		bool seen[ROLES] = {0};

		if (!span_skip(&start, "NodeName="))
		{
			if (reader->list.count > 0 && !is_blank(line.data[0]))
				ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
						errmsg("it does not begin with NodeName="));
			continue;
		}
		for (int role = 0; role < ROLES; role++)
			facts[role] = span_of("");
		read_pairs(line, facts, seen);
		while (lines->rest.length > 0 && lines->rest.data[0] == ' ' && lines_next(lines, &line))
			read_pairs(line, facts, seen);
		add_node(reader, facts);
	}
}

SlurmNodes
nodes_read(Lines *lines)
{
	NodeReader reader = {0};
	Table table;

	name_table_init(&reader.names, sizeof(SlurmNode));
	if (lines_have(*lines, "NodeName="))
		read_scontrol(&reader, lines);
	else if (table_open(&table, lines, sinfo_headings, (Strings){0}, "scontrol show nodes -o"))
		while (table_next(&table))
		{
			Span facts[ROLES];

			for (int role = 0; role < ROLES; role++)
				facts[role] = table_field(&table, role);
			add_node(&reader, facts);
		}
	for (int i = 0; i < reader.list.count; i++)
		reader.list.items[i]->partitions.count = sort_distinct(
			reader.list.items[i]->partitions.items, reader.list.items[i]->partitions.count);
	return reader.list;
}
