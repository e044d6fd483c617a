/* Nodes from a CSV file, which tells what they have and not what is free. */
#include "reader/csv.h"

#include "resource/resources.h"

/* The column of resources, and over it those of cpus, memory and GPUs. */
static Span
read_total(Reader *reader)
{
	static const Role roles[] = {ROLE_CPUS, ROLE_MEMORY, ROLE_GPUS};
	static const CoreResource cores[] = {RESOURCE_CPU, RESOURCE_MEMORY, RESOURCE_GPU};
	Span all = csv_cell(reader, ROLE_RESOURCES);
	ResourceReader total = {&resources_type, resources_parse(all, &resources_type)};
	bool told = all.length > 0;

	for (size_t i = 0; i < lengthof(roles); i++)
	{
		Span text = csv_cell(reader, roles[i]);

		if (cell_is_missing(text))
			continue;
		resource_read_part(&total, span_of(core_resource_names[cores[i]]), text);
		told = true;
	}
	reader->column = (Span){0};
	return told ? resources_text(resource_read_finish(&total)) : (Span){0};
}

static NodeRecord *
read_node(Reader *reader)
{
	NodeRecord *node = palloc0(sizeof(NodeRecord));

	node->name = csv_cell(reader, ROLE_NODE);
	if (node->name.length == 0)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT), errmsg("a node has no name"));
	node->state = csv_cell(reader, ROLE_NODE_STATE);
	for (Span rest = csv_cell(reader, ROLE_PARTITIONS); rest.length > 0;)
		*vector_push(node->partitions) = span_copy(span_trim(span_split(&rest, ',')));
	node->partitions.count = sort_distinct(node->partitions.items, node->partitions.count);
	node->total = read_total(reader);
	node->details = span_of("{}");
	return node;
}

NodeRecords
csv_read_nodes(Reader *reader)
{
	NodeRecords nodes = {0};
	Csv csv;

	if (!csv_open(&csv, reader, SUBJECT_NODES, ~(Roles) 0))
		return nodes;
	while (csv_next(&csv))
		*vector_push(nodes) = read_node(reader);
	csv_close(reader);
	return nodes;
}
