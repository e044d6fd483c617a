#include "answer/node_kinds.h"

#include "page/words.h"
#include "sim/nodes/rerun.h"
#include "sim/nodes/words.h"

/* Of more kinds that differ, the others are only counted. */
#define MOST_TOLD 4

Span
machine_kind(const Machine *machine)
{
	StringInfoData kind;

	initStringInfo(&kind);
	resources_print(&kind, machine->total);
	for (int i = 0; i < machine->partitions.count; i++)
		appendStringInfo(&kind, "\n%s", machine->partitions.items[i]);
	return (Span){kind.data, kind.len};
}

static NodeKind *
kind_in(NameTable *kinds, const Machine *machine)
{
	Span name = machine_kind(machine);
	NodeKind *kind = name_payload(kinds, name_table_enter(kinds, name));

	CHECK_FOR_INTERRUPTS();
	pfree(unconstify(char *, name.data));
	if (kind->model == NULL)
		kind->model = machine;
	return kind;
}

NameTable
node_kinds(const Machines *machines)
{
	NameTable kinds;

	name_table_init(&kinds, sizeof(NodeKind));
	for_each_machine(machine, machines)
		if (!machine_is_down(machine, DT_NOEND))
			kind_in(&kinds, machine)->count++;
	return kinds;
}

/* A part of less than one cpu is none, unless it is all that is left of the kind. */
static void
add_part(Machines *machines, Machine machine, double part, bool is_last)
{
	if (part < 1 && !is_last && part * (double) machine.total->core[RESOURCE_CPU] < MILLI)
		return;
	if (part < 1)
	{
		Resources *total = palloc(sizeof(Resources));

		*total = resources_part(machine.total, part);
		machine.total = total;
	}
	*vector_push(machines->list) = machine;
}

static void
add_further(Machines *machines, const NodeKind *kind)
{
	for (int i = 0; i < -kind->lacking && machines->list.count < MAX_POOL_NODES; i++)
	{
		Machine copy = *kind->model;

		CHECK_FOR_INTERRUPTS();
		copy.name = psprintf("further#%d", machines->list.count);
		add_part(machines, copy, -kind->lacking - i, false);
	}
}

/* The first of a kind go, since those that a scenario adds come last. What it removes takes its part of the lack along. */
const Machines *
machines_resized(const Machines *machines, const NameTable *kinds)
{
	Machines *resized = palloc0(sizeof(Machines));
	NameTable own = node_kinds(machines);

	for (int i = 0; i < kinds->entries.count; i++)
	{
		const NodeKind *was = node_kind_at(kinds, i);
		NodeKind *kind = kind_in(&own, was->model);

		kind->lacking = was->lacking * Min(kind->count, was->count) / was->count;
	}
	resized->source = machines->source;
	for_each_machine(machine, machines)
	{
		NodeKind *kind = machine_is_down(machine, DT_NOEND) ? NULL : kind_in(&own, machine);
		double lost = kind ? fmin(fmax(kind->lacking, 0), 1) : 0;

		if (kind)
		{
			kind->lacking -= lost;
			kind->count--;
		}
		if (lost < 1)
			add_part(resized, *machine, 1 - lost, kind && kind->count == 0);
	}
	for (int i = 0; i < own.entries.count; i++)
		add_further(resized, node_kind_at(&own, i));
	return resized;
}

typedef VECTOR(const char *) Words;

static const char *
resources_words(const Resources *total)
{
	Words words = {0};
	int64 plain_gpus = resources_untyped_gpus(total);

	*vector_push(words) = count_words((double) total->core[RESOURCE_CPU] / MILLI, "cpu");
	if (total->core[RESOURCE_MEMORY] > 0)
		*vector_push(words) =
			psprintf("%s GiB of memory",
					 number_words((double) total->core[RESOURCE_MEMORY] / MEBIBYTE / 1024));
	if (plain_gpus > 0)
		*vector_push(words) = count_words((double) plain_gpus / MILLI, "GPU");
	for (const NamedAmount *named = total->named.items;
		 named < total->named.items + total->named.count; named++)
		if (resource_is_gpu_type(named->name))
			*vector_push(words) =
				psprintf("%s of type %s", count_words((double) named->amount / MILLI, "GPU"),
						 named->name + strlen(GPU_TYPE_PREFIX));
	return list_in_words(words.items, words.count);
}

static const char *
change_words(const Machine *model, int change)
{
	Strings partitions = model->partitions;
	bool is_one = abs(change) == 1;
	const char *words =
		psprintf("%s %s node%s with %s%s", number_words(abs(change)), change > 0 ? "more" : "fewer",
				 is_one ? "" : "s", resources_words(model->total), is_one ? "" : " each");

	if (partitions.count == 0)
		return words;
	return psprintf("%s, in partition%s %s", words, partitions.count == 1 ? "" : "s",
					list_in_words(partitions.items, partitions.count));
}

const char *
machines_difference(const Machines *before, const Machines *after)
{
	NameTable kinds = node_kinds(after);
	const char *words = NULL;
	int told = 0;

	for_each_machine(machine, before)
		if (!machine_is_down(machine, DT_NOEND))
			kind_in(&kinds, machine)->count--;
	for (int i = 0; i < kinds.entries.count; i++)
	{
		const NodeKind *kind = node_kind_at(&kinds, i);

		told += kind->count != 0;
		if (kind->count == 0 || told > MOST_TOLD)
			continue;

		const char *change = change_words(kind->model, kind->count);

		words = words ? psprintf("%s; and %s", words, change) : change;
	}
	if (told > MOST_TOLD)
		return psprintf("%s; and changes to %s of node", words,
						count_words(told - MOST_TOLD, "other kind"));
	return words;
}
