/* A job's cpus, memory and GPUs, from its hosts and from requirements such as rusage[mem=4G/host]. */
#include "read/lsf/lsf.h"

#include "common/name_table.h"
#include "resource/resources.h"

/* As MB this would be a terabyte on each host. It is rather a site that counts in KB. */
#define IMPLAUSIBLE_MEMORY (1 << 20)

/* Some of a job's tasks, and the hosts that they are on. */
typedef struct Extent
{
	int64 tasks;
	int64 hosts;
} Extent;

/* A resource's total, as it is added up. */
typedef struct Total
{
	int64 amount; /* NO_COUNT if none is reserved */
	bool is_unknown;
	bool lacks_unit;
	bool lacks_scope; /* where that matters */
} Total;

/* A place in a list of hosts. */
typedef struct HostCursor
{
	LsfHosts rest;
	int64 taken; /* of the first entry's slots */
} HostCursor;

/* Return the slots of an entry such as 16*name, and leave the name. */
static int64
take_slots(Span *host)
{
	Span rest = *host, digits = span_take_digits(&rest);

	if (digits.length == 0 || !span_skip(&rest, "*"))
		return 1;
	*host = rest;
	return batch_count("a host's count of slots", digits);
}

static int64
count_slots(LsfHosts hosts)
{
	int64 slots = 0;

	for (int i = 0; i < hosts.count; i++)
		slots += take_slots(&(Span){hosts.items[i].data, hosts.items[i].length});
	return hosts.count > 0 ? slots : NO_COUNT;
}

/* Move past so many slots, and return how many hosts they are on. */
static int64
take_hosts(HostCursor *cursor, int64 slots)
{
	NameTable names = {0};
	Span first = {0};

	while (cursor->rest.count > 0 && slots > 0)
	{
		Span host = cursor->rest.items[0];
		int64 left = take_slots(&host) - cursor->taken;

		CHECK_FOR_INTERRUPTS();
		if (first.data == NULL)
			first = host;
		if (!span_equal(host, first) && names.slots == NULL)
			name_table_init(&names, 0);
		if (!span_equal(host, first))
			name_table_enter(&names, host);
		if (left > slots)
			cursor->taken += slots;
		else
			*cursor = (HostCursor){{cursor->rest.items + 1, cursor->rest.count - 1}};
		slots -= left;
	}
	return first.data ? 1 + names.entries.count : NO_COUNT;
}

static LsfHosts
held_hosts(const LsfResources *told)
{
	return count_slots(told->allocated) > count_slots(told->tasks) ? told->allocated : told->tasks;
}

BatchCounts
lsf_held(const LsfResources *told)
{
	LsfHosts hosts = held_hosts(told);

	return (BatchCounts){count_slots(hosts), take_hosts(&(HostCursor){hosts}, PG_INT64_MAX),
						 NO_COUNT, NO_COUNT};
}

/* Move past the next `part`. */
static bool
skip_past(Span *text, const char *part)
{
	int length = (int) strlen(part);
	const char *found = text->length > 0 ? memmem(text->data, text->length, part, length) : NULL;

	if (found)
		*text = (Span){found + length, text->length - (int) (found - text->data) - length};
	return found != NULL;
}

/* The hosts of so many tasks, if a span section tells. */
static int64
spanned_hosts(Span requirements, int64 tasks)
{
	int64 each;

	if (tasks == 1 || span_contains(requirements, "span[hosts=1]"))
		return 1;
	if (tasks > 0 && skip_past(&requirements, "span[ptile=") &&
		span_to_integer(span_take_digits(&requirements), &each) && each > 0 &&
		span_skip(&requirements, "]"))
		return 1 + (tasks - 1) / each;
	return NO_COUNT;
}

/* What a rusage section has for the name. Of alternatives, it is not known which the job got. */
static Span
reserved(Span requirements, const char *name, Total *total)
{
	while (skip_past(&requirements, "rusage["))
	{
		Span section = span_split(&requirements, ']');
		bool has_alternatives = span_contains(section, "||");

		CHECK_FOR_INTERRUPTS();
		total->is_unknown |= has_alternatives && span_contains(section, name);
		while (section.data && !has_alternatives)
			for (Span items = span_split(&section, ','); items.data;)
			{
				Span value = span_split(&items, ':');

				if (span_is(span_trim(span_split(&value, '=')), name))
					return span_trim(value);
			}
	}
	return (Span){0};
}

/* How often an amount counts. */
static int64
times(LsfScope scope, Extent extent)
{
	if (scope == FOR_THE_JOB || extent.tasks == 1)
		return 1;
	if (scope == FOR_EACH_TASK)
		return extent.tasks;
	return scope == FOR_EACH_HOST ? extent.hosts : NO_COUNT;
}

static LsfScope
scope_named(Span name)
{
	if (span_is(name, "job"))
		return FOR_THE_JOB;
	if (span_is(name, "task"))
		return FOR_EACH_TASK;
	return span_is(name, "host") ? FOR_EACH_HOST : SCOPE_UNTOLD;
}

static int64
read_memory(const LsfSettings *settings, Span number, Total *total)
{
	Span unit = {number.data + number.length, 0};

	for (; number.length > 0 && !is_digit(unit.data[-1]); number.length--)
		unit = (Span){unit.data - 1, unit.length + 1};
	if (unit.length > 0)
		return resource_multiple(unit) > 0 ? batch_scaled(number, resource_multiple(unit))
										   : NO_COUNT;
	total->lacks_unit = true;
	if (!settings->are_given && batch_scaled(number, 1) >= IMPLAUSIBLE_MEMORY)
		return NO_COUNT;
	return batch_scaled(number, settings->unit);
}

/* Of requirements that have no parts. */
static void
add_reserved(const LsfSettings *settings, LsfResource resource, Span requirements, Extent extent,
			 Total *total)
{
	Span value = reserved(requirements, lsf_resource_names[resource], total);

	if (value.length == 0)
		return;

	Span number = span_split(&value, '/');
	LsfScope scope = value.data ? scope_named(value) : settings->scopes[resource];
	int64 each =
		resource == LSF_MEMORY ? read_memory(settings, number, total) : batch_scaled(number, 1);
	int64 all = each == 0 ? 0 : batch_product(each, times(scope, extent));

	total->is_unknown |= all == NO_COUNT;
	total->lacks_scope |= value.data == NULL && extent.tasks != 1 && resource != LSF_PHYSICAL_GPUS;
	total->amount = batch_sum(total->amount, all);
}

/* Such as 2*{...} + 8*{...} + {...}. The parts take the tasks in order, and one without a count the rest. */
static Total
total_of(const LsfSettings *settings, LsfResource resource, Span requirements, LsfHosts hosts,
		 Extent extent)
{
	Total total = {NO_COUNT};
	HostCursor cursor = {hosts};

	if (!span_contains(requirements, lsf_resource_names[resource]))
		return total;
	if (!span_contains(requirements, "{"))
		add_reserved(settings, resource, requirements, extent, &total);
	for (int64 left = extent.tasks; span_contains(requirements, "{");)
	{
		Span before = span_trim(span_split(&requirements, '{'));
		Span part = span_split(&requirements, '}');
		int64 tasks;

		CHECK_FOR_INTERRUPTS();
		if (span_contains(before, "||"))
			total.is_unknown = true;
		span_skip(&before, "+");
		before = span_trim(before);
		if (!span_to_integer(span_take_digits(&before), &tasks))
			tasks = left;
		left = left == NO_COUNT ? NO_COUNT : Max(left - tasks, 0);

		Extent own = {tasks,
					  hosts.count > 0 ? take_hosts(&cursor, tasks) : spanned_hosts(part, tasks)};

		add_reserved(settings, resource, part, own, &total);
	}
	return total;
}

/* The effective requirements have what LSF chose, but memory only in the site's unit. */
static Total
total_memory(const LsfSettings *settings, const LsfResources *told, LsfHosts hosts, Extent extent)
{
	Total own = total_of(settings, LSF_MEMORY, told->requirements, hosts, extent);

	if (own.amount != NO_COUNT && !own.lacks_unit && !own.is_unknown)
		return own;

	Total effective = total_of(settings, LSF_MEMORY, told->effective, hosts, extent);

	return effective.amount != NO_COUNT || effective.is_unknown ? effective : own;
}

static Total
total_gpus(const LsfSettings *settings, Span requirements, LsfHosts hosts, Extent extent)
{
	Total all = total_of(settings, LSF_PHYSICAL_GPUS, requirements, hosts, extent);

	if (all.amount > 0 || all.is_unknown)
		return all;
	for (LsfResource resource = LSF_PROCESS_GPUS; resource < LSF_RESOURCES; resource++)
	{
		Total older = total_of(settings, resource, requirements, hosts, extent);

		all.amount = batch_sum(all.amount, older.amount);
		all.is_unknown |= older.is_unknown;
		all.lacks_scope |= older.lacks_scope;
	}
	return all;
}

/* Its amount, and what was assumed for it. */
static int64
settle(const LsfSettings *settings, Total total, BatchDoubt *doubt)
{
	static const char *const defaults[2][2] = {{NULL, "for each host"},
											   {"in MB", "in MB for each host"}};

	*doubt =
		(BatchDoubt){total.is_unknown,
					 settings->are_given ? NULL : defaults[total.lacks_unit][total.lacks_scope]};
	return total.is_unknown ? NO_COUNT : total.amount;
}

static void
add_totals(const LsfSettings *settings, const LsfResources *told, LsfHosts hosts, Extent extent,
		   BatchCounts *counts, BatchDoubt *doubts)
{
	Span all = told->effective.length > 0 ? told->effective : told->requirements;

	counts->memory =
		settle(settings, total_memory(settings, told, hosts, extent), &doubts[BATCH_MEMORY]);
	counts->gpus = settle(settings, total_gpus(settings, all, hosts, extent), &doubts[BATCH_GPUS]);
}

static void
read_totals(const LsfSettings *settings, const LsfResources *told, JobRecord *job,
			BatchCounts asked)
{
	Span all = told->effective.length > 0 ? told->effective : told->requirements;
	LsfHosts hosts = job->started != NO_TIME ? told->tasks : (LsfHosts){0};
	BatchCounts given = hosts.count > 0 ? lsf_held(told) : unknown_counts;

	if (!span_contains(all, "{"))
		asked.nodes = spanned_hosts(all, asked.cpus);

	/* What it asked for each host shows its total only once it has hosts. */
	Extent extent = {asked.cpus, batch_either(asked.nodes, given.nodes)};
	BatchDoubt doubts[BATCH_RESOURCES] = {0};

	add_totals(settings, told, hosts, extent, &asked, doubts);
	if (hosts.count > 0)
		add_totals(settings, told, hosts, (Extent){count_slots(hosts), given.nodes}, &given,
				   doubts);
	batch_set_resources(job, asked, given);
	batch_add_doubts(job, doubts);
}

void
lsf_read_resources(const Reader *reader, const LsfSettings *settings, const LsfResources *told,
				   JobRecord *job)
{
	BatchCounts asked = unknown_counts;

	job->cpus = asked.cpus = batch_count("the count of slots", told->slots);
	if (job->started != NO_TIME)
		job->cpus = batch_either(count_slots(held_hosts(told)), asked.cpus);
	if (reader_wants_resources(reader))
		read_totals(settings, told, job, asked);
}
