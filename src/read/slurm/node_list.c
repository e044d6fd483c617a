#include "read/slurm/node_list.h"

void
node_list_init(NodeList *list, pg_tz *zone)
{
	*list = (NodeList){.scratch = scratch_context(), .zone = zone};
	name_table_init(&list->names, sizeof(NodeRecord));
}

static NodeRecord
describe(NodeList *list, Span *facts)
{
	NodeRecord node = {0};
	Span *texts[] = {&node.state, &node.total, &node.available, &node.details};
	MemoryContext caller = MemoryContextSwitchTo(list->scratch);

	node_describe(&node, facts, list->zone);
	MemoryContextSwitchTo(caller);
	for (size_t i = 0; i < lengthof(texts); i++)
		texts[i]->data = span_copy(*texts[i]);
	MemoryContextReset(list->scratch);
	return node;
}

static void
check_name(Span name)
{
	if (name.length == 0 || span_contains(name, "[") || span_contains(name, ","))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("%s is not the name of one node", quoted(name)),
				errhint("Use sinfo -N, or scontrol show nodes -o."));
}

/* sinfo marks the default partition with a star. */
static void
add_partitions(NodeRecord *node, Span partitions)
{
	while (partitions.data)
	{
		Span partition = span_split(&partitions, ',');

		CHECK_FOR_INTERRUPTS();
		partition = span_split(&partition, '*');
		if (!slurm_is_unset(partition))
			*vector_push(node->partitions) = span_copy(partition);
	}
}

void
node_list_add(NodeList *list, const Span *names, int count, Span *facts)
{
	NodeRecord described = {0};

	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		check_name(names[i]);

		NameEntry *entry = name_table_enter(&list->names, names[i]);
		NodeRecord *node = name_payload(&list->names, entry);

		if (node->name.data == NULL)
		{
			if (described.details.data == NULL)
				described = describe(list, facts);
			*node = described;
			node->name = span_of(entry->name);
			*vector_push(list->records) = node;
		}
		add_partitions(node, facts[PARTITIONS]);
	}
}

NodeRecords
node_list_finish(NodeList *list)
{
	for (int i = 0; i < list->records.count; i++)
	{
		NodeRecord *node = list->records.items[i];

		node->partitions.count = sort_distinct(node->partitions.items, node->partitions.count);
	}
	return list->records;
}
