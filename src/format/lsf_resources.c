/* A job's cpus, memory and GPUs, from its hosts and from requirements such as rusage[mem=4G/host]. */
#include "format/lsf.h"

#include "common/name_table.h"
#include "resource/resources.h"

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
count_slots(const LsfResources *told)
{
	int64 slots = 0;

	for (int i = 0; i < told->host_count; i++)
		slots += take_slots(&(Span){told->hosts[i].data, told->hosts[i].length});
	return told->host_count > 0 ? slots : NO_COUNT;
}

static int64
count_hosts(const LsfResources *told)
{
	NameTable names;

	if (told->host_count <= 1)
		return told->host_count == 1 ? 1 : NO_COUNT;
	name_table_init(&names, 0);
	for (int i = 0; i < told->host_count; i++)
	{
		Span host = told->hosts[i];

		CHECK_FOR_INTERRUPTS();
		take_slots(&host);
		name_table_enter(&names, host);
	}
	return names.entries.count;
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

/* What a rusage section has for the name; empty if there are alternatives or several parts. */
static Span
reserved(Span requirements, const char *name)
{
	if (span_contains(requirements, "{"))
		return (Span){0};
	while (skip_past(&requirements, "rusage["))
	{
		Span section = span_split(&requirements, ']');

		CHECK_FOR_INTERRUPTS();
		if (span_contains(section, "||"))
			break;
		while (section.data)
			for (Span items = span_split(&section, ','); items.data;)
			{
				Span value = span_split(&items, ':');

				if (span_is(span_trim(span_split(&value, '=')), name))
					return span_trim(value);
			}
	}
	return (Span){0};
}

/* How often an amount counts that is for each `scope`. */
static int64
times(Span scope, BatchCounts size)
{
	if (span_is(scope, "job") || size.cpus == 1)
		return 1;
	if (span_is(scope, "task"))
		return size.cpus;
	return span_is(scope, "host") ? size.nodes : NO_COUNT;
}

/* The site chooses the unit of a bare number, and whether it is for a task, a host or the job. */
static int64
total_memory(Span value, BatchCounts size)
{
	if (value.length == 0)
		return NO_COUNT;

	Span number = span_split(&value, '/'), unit = {number.data + number.length, 0};

	for (; number.length > 0 && !is_digit(unit.data[-1]); number.length--)
		unit = (Span){unit.data - 1, unit.length + 1};
	if (resource_multiple(unit) == 0)
		return NO_COUNT;
	return batch_product(batch_scaled(number, resource_multiple(unit)), times(value, size));
}

/* GPUs are for each host, unless it says otherwise. */
static int64
total_gpus(Span value, BatchCounts size)
{
	if (value.length == 0)
		return NO_COUNT;

	int64 each = batch_scaled(span_split(&value, '/'), 1);

	return batch_product(each, times(value.data ? value : span_of("host"), size));
}

static void
read_totals(const LsfResources *told, BatchCounts asked, BatchCounts given, JobRecord *job)
{
	Span all = told->effective.length > 0 ? told->effective : told->requirements;
	Span gpus = reserved(all, "ngpus_physical"), memory = reserved(told->requirements, "mem");

	if (span_contains(all, "span[hosts=1]") && !span_contains(all, "{"))
		asked.nodes = 1;
	if (job->started != NO_TIME)
		given.nodes = count_hosts(told);

	/* What it asked for each host shows its total only once it has hosts. */
	BatchCounts size = {asked.cpus, batch_either(asked.nodes, given.nodes)};

	asked.memory = total_memory(memory, size);
	asked.gpus = total_gpus(gpus, size);
	given.memory = total_memory(memory, given);
	given.gpus = total_gpus(gpus, given);

	/* On more slots than it asked for, it does not have what it would have had on one. */
	if (given.memory == NO_COUNT && given.cpus > asked.cpus)
		asked.memory = NO_COUNT;
	batch_set_resources(job, asked, given);
}

void
lsf_read_resources(const Reader *reader, const LsfResources *told, JobRecord *job)
{
	BatchCounts asked = unknown_counts, given = unknown_counts;

	asked.cpus = batch_count("the count of slots", told->slots);
	if (job->started != NO_TIME)
		given.cpus = count_slots(told);
	job->cpus = batch_either(given.cpus, asked.cpus);
	if (reader_wants_resources(reader))
		read_totals(told, asked, given, job);
}
