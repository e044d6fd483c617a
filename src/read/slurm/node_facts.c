#include "read/slurm/node_facts.h"

#include "common/json_text.h"
#include "read/clock.h"
#include "read/slurm/gres.h"
#include "read/slurm/node_state.h"
#include "read/slurm/node_usage.h"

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

static bool
is_told(const Span *facts, int fact)
{
	return facts[fact].length > 0;
}

static int64
amount_or(const Span *facts, int fact, int64 unit, int64 otherwise)
{
	return is_told(facts, fact) ? read_number(facts[fact], unit) : otherwise;
}

/* The node's TRES list stands in for the facts that are missing. */
static Resources
read_total(const Span *facts, const Resources *tres)
{
	ResourceReader reader = {.type = &resources_type};
	Resources *total = &reader.value;
	int64 cpus = amount_or(facts, CPUS, MILLI, tres->core[RESOURCE_CPU]);
	int64 memory = amount_or(facts, MEMORY, MEBIBYTE, tres->core[RESOURCE_MEMORY]);

	total->core[RESOURCE_CPU] = amount_or(facts, USABLE_CPUS, MILLI, cpus);
	total->core[RESOURCE_MEMORY] = Max(memory - read_number(facts[RESERVED_MEMORY], MEBIBYTE), 0);
	total->core[RESOURCE_SCRATCH] = read_number(facts[SCRATCH], MEBIBYTE);
	gres_add(total, facts[GRES], 1);
	if (!is_told(facts, GRES))
		total->core[RESOURCE_GPU] = tres->core[RESOURCE_GPU];
	for (int i = 0; i < tres->named.count && !is_told(facts, GRES); i++)
	{
		Span name = span_of(tres->named.items[i].name);

		if (span_skip(&name, GPU_TYPE_PREFIX) || span_skip(&name, "gres/"))
			*vector_push(total->named) = tres->named.items[i];
	}
	for (Span rest = slurm_is_unset(facts[FEATURES]) ? (Span){0} : facts[FEATURES]; rest.data;)
		resource_read_label(&reader, span_split(&rest, ','));
	return *resource_read_finish(&reader);
}

static int64
cpus_by_state(uint32 state, const Resources *total)
{
	if (state & NODE_FULL)
		return total->core[RESOURCE_CPU];
	return state & NODE_IDLE ? 0 : UNKNOWN_AMOUNT;
}

/*
 * AllocTRES has only what the site accounts for, which CfgTRES shows. Without that list, it is
 * taken to have all. On a node with no job, nothing is in use.
 */
static NodeUsage
read_usage(const Span *facts, uint32 state, const Resources *total, const Resources *tres)
{
	static const Resources nothing = {0};
	NodeUsage usage = {.generic = tres_parse(facts[USED_TRES]),
					   .gres = facts[GRES],
					   .gres_used = facts[USED_GRES]};
	const int64 *used = usage.generic.core;
	bool by_tres = is_told(facts, USED_TRES);

	usage.cpus = amount_or(facts, USED_CPUS, MILLI,
						   by_tres ? used[RESOURCE_CPU] : cpus_by_state(state, total));

	bool idle = usage.cpus == 0;

	usage.memory = amount_or(facts, USED_MEMORY, MEBIBYTE,
							 by_tres || idle ? used[RESOURCE_MEMORY] : UNKNOWN_AMOUNT);
	if (is_told(facts, USED_GRES))
	{
		usage.generic = nothing;
		gres_add(&usage.generic, facts[USED_GRES], 1);
	}
	else if (!idle && !by_tres)
		usage.tracked = &nothing;
	else if (!idle && is_told(facts, TRES))
		usage.tracked = tres;
	return usage;
}

static bool
all_known(const Resources *left)
{
	for (int core = 0; core < CORE_RESOURCES; core++)
		if (left->core[core] == UNKNOWN_AMOUNT)
			return false;
	for (int i = 0; i < left->named.count; i++)
		if (left->named.items[i].amount == UNKNOWN_AMOUNT)
			return false;
	return true;
}

/* As resources' JSON has them, with sizes in MiB. */
static void
write_known(StringInfo json, const char *name, int64 amount)
{
	if (amount != UNKNOWN_AMOUNT)
		json_write_float(json, name, (double) amount / (resource_is_size(name) ? MEBIBYTE : MILLI));
}

/* A total of 0 may only mean that the file does not tell of that resource. */
static void
write_known_parts(StringInfo json, const Resources *total, const Resources *left)
{
	json_write_open(json, "available", '{');
	for (int core = 0; core < CORE_RESOURCES; core++)
		if (total->core[core] > 0)
			write_known(json, core_resource_names[core], left->core[core]);
	for (int i = 0; i < left->named.count; i++)
		write_known(json, left->named.items[i].name, left->named.items[i].amount);
	appendStringInfoChar(json, '}');
}

/* scontrol adds who gave it and when, as in "fan [root@2026-01-31T22:00:00]". */
static Span
bare_reason(Span reason)
{
	for (int i = 0, bracket = -1; i < reason.length; i++)
		if (reason.data[i] == '[' && i > 0 && reason.data[i - 1] == ' ')
			bracket = i;
		else if (reason.data[i] == ']' || reason.data[i] == ' ')
			bracket = -1;
		else if (reason.data[i] == '@' && bracket >= 0)
			return span_trim((Span){reason.data, bracket});
	return reason;
}

static bool
read_time(Span text, pg_tz *zone, TimestampTz *time)
{
	int64 epoch;

	if (span_to_integer(text, &epoch))
		return epoch > 0 && time_from_epoch((double) epoch, time);
	return text.length > 0 && time_from_text(span_copy(text), zone, time) &&
		   *time >= EARLIEST_TIME && *time <= LATEST_TIME;
}

/* When the reason was given, if that is told. */
static void
write_since(StringInfo json, const Span *facts, pg_tz *zone)
{
	Span text = facts[REASON_TIME], reason = span_trim(facts[REASON]);
	const char *sign = reason.length > 0 ? memrchr(reason.data, '@', reason.length) : NULL;
	TimestampTz since;

	if (sign && reason.data[reason.length - 1] == ']' && bare_reason(reason).length < reason.length)
		text = (Span){sign + 1, (int) (reason.data + reason.length - sign) - 2};
	if (read_time(text, zone, &since))
		json_write_time(json, "since", since);
}

static void
write_details(StringInfo json, const Span *facts, uint32 state, pg_tz *zone)
{
	if (state & NODE_CLOSED)
	{
		json_write_key(json, "accepts_jobs");
		appendStringInfoString(json, "false");
		write_since(json, facts, zone);
	}
	else if (state != 0 && !(state & NODE_STRANGE))
		json_write_true(json, "accepts_jobs");
	if (!slurm_is_unset(facts[WEIGHT]))
		json_write_integer(json, "weight", read_number(facts[WEIGHT], 1));
	if (!slurm_is_unset(facts[REASON]))
		json_write_span(json, "reason", bare_reason(facts[REASON]));
}

static bool
tells_size(const Span *facts)
{
	return is_told(facts, CPUS) || is_told(facts, USABLE_CPUS) || is_told(facts, MEMORY) ||
		   is_told(facts, TRES) || is_told(facts, GRES) || is_told(facts, SCRATCH) ||
		   is_told(facts, FEATURES);
}

void
node_describe(NodeRecord *node, Span *facts, pg_tz *zone)
{
	split_cpu_states(facts);

	Span state_text = facts[is_told(facts, FULL_STATE) ? FULL_STATE : STATE];
	uint32 state = node_state(state_text);
	Resources tres = tres_parse(facts[TRES]), total = read_total(facts, &tres);
	StringInfoData details;

	json_object_begin(&details);
	write_details(&details, facts, state, zone);
	if (state_text.length > 0)
		node->state = span_of(span_upper(state_text));
	if (tells_size(facts))
		node->total = resources_text(&total);

	if (state & (NODE_CLOSED | NODE_COMPLETING))
		node->available = resources_text(&(Resources){0});
	else if (tells_size(facts) && !(state & NODE_STRANGE))
	{
		NodeUsage usage = read_usage(facts, state, &total, &tres);
		Resources left = node_left(&total, &usage);

		if (all_known(&left))
			node->available = resources_text(&left);
		else
			write_known_parts(&details, &total, &left);
	}
	node->details = json_object_finish(&details);
}
