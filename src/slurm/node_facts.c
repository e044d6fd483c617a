#include "slurm/node_facts.h"

#include "common/json_text.h"
#include "slurm/gres.h"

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
	gres_add(total, facts[GRES], 1);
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
		gres_add(&used, facts[USED_GRES], 1);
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

/* Which of the node's own resources are known to be in use or free. Scratch is never booked. */
static void
find_known(const Span *facts, const Resources *total, const char *state, bool *known)
{
	bool told = facts[USED_CPUS].length > 0 || facts[USED_TRES].length > 0;
	bool idle = facts[USED_CPUS].length > 0
					? read_number(facts[USED_CPUS], 1) == 0
					: !told && strncmp(state, "MIX", 3) != 0 && strncmp(state, "ALLOC", 5) != 0;
	bool tracks_gpus = facts[TRES].length > 0 ? span_contains(facts[TRES], "gres/gpu")
											  : facts[USED_TRES].length > 0;

	known[RESOURCE_CPU] = told || strncmp(state, "MIX", 3) != 0;
	known[RESOURCE_MEMORY] = idle || facts[USED_MEMORY].length > 0 || facts[USED_TRES].length > 0;
	known[RESOURCE_SCRATCH] = true;
	known[RESOURCE_GPU] = idle || facts[USED_GRES].length > 0 || tracks_gpus;
	for (int core = 0; core < CORE_RESOURCES; core++)
		known[core] |= total->core[core] == 0 || !takes_jobs(state);
}

/* As resources' JSON has them, with sizes in MiB. */
static Span
known_parts(const Resources *available, const bool *known)
{
	StringInfoData json;

	json_object_begin(&json);
	json_write_open(&json, "available", '{');
	for (int core = 0; core < CORE_RESOURCES; core++)
	{
		const char *name = core_resource_names[core];

		if (known[core])
			json_write_float(&json, name,
							 (double) available->core[core] /
								 (resource_is_size(name) ? MEBIBYTE : MILLI));
	}
	appendStringInfoChar(&json, '}');
	return json_object_finish(&json);
}

void
node_describe(NodeRecord *node, Span *facts)
{
	split_cpu_states(facts);

	const char *state = span_upper(facts[STATE]);
	Resources total = read_total(facts), available = {0};
	bool full = facts[USED_CPUS].length == 0 && facts[USED_TRES].length == 0 &&
				strncmp(state, "ALLOC", 5) == 0;
	bool known[CORE_RESOURCES];

	if (takes_jobs(state))
		available = read_available(facts, &total, full);
	find_known(facts, &total, state, known);
	node->state = span_of(state);
	node->total = resources_text(&total);
	node->details = span_of("{}");
	if (memchr(known, false, sizeof(known)))
		node->details = known_parts(&available, known);
	else
		node->available = resources_text(&available);
}
