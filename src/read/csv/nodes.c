/* Nodes from a CSV file, which tells what they have, and perhaps what is free. */
#include "read/csv/csv.h"

#include "common/json_text.h"
#include "common/name_table.h"
#include "read/hostlist.h"
#include "read/hours.h"
#include "resource/resources.h"

/* Up to this, a node's memory without a unit is more likely meant in GiB. */
#define LITTLE_MEMORY (4096 * MEBIBYTE)

/* The cell as the text form has it, with its own unit or else its heading's. No data if it is missing. */
static Span
read_amount(Reader *reader, Role role, bool *bare)
{
	Span number = csv_cell(reader, role), heading = reader->column;

	*bare = false;
	if (number.data == NULL || cell_is_none(number))
		return (Span){0};
	if (number.data[0] == '[')
		return number;

	Span unit = {number.data + number.length, 0};

	for (; number.length > 0 && is_letter(unit.data[-1]); number.length--)
		unit = (Span){unit.data - 1, unit.length + 1};
	if (number.length == 0 || span_contains(number, "%"))
		return (Span){number.data, number.length + unit.length};
	if (unit.length == 0)
		unit = heading_take_unit(&heading);
	if (span_is(unit, "milli"))
		unit = span_of("m");
	*bare = unit.length == 0;

	double value = cell_number(&reader->cells, cell_trim(number));

	return span_of(psprintf("%s%.*s", reader->cells.in_doubt ? "0" : float_text(value), unit.length,
							unit.length > 0 ? unit.data : ""));
}

/* As Slurm's types are: in lower case, and one word. */
void
csv_type_gpus(ResourceReader *counts, Span model)
{
	int64 untyped = resources_untyped_gpus(&counts->value);
	const char *name = resource_folded(psprintf(GPU_TYPE_PREFIX "%.*s", SPAN_FORMAT(model)));

	resource_read_part(counts, span_of(name), span_of(float_text((double) untyped / MILLI)));
}

/* The model is a label too, as it is spelt. */
static void
read_gpu_type(Reader *reader, ResourceReader *total)
{
	Span model = csv_cell(reader, ROLE_GPU_TYPE);
	int64 untyped = resources_untyped_gpus(&total->value);

	if (cell_is_none(model))
		return;
	if (!total->given[RESOURCE_GPU] && total->value.core[RESOURCE_GPU] == 0 &&
		!table_has(&reader->table, ROLE_GPUS) && !span_is(reader->column, "model"))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("a node has a type of GPU, but there is no column \"gpus\" to count them"),
				errhint("%s", missing_columns_advice(reader->options.caller, ROLE_BIT(ROLE_GPUS))));
	if (untyped <= 0)
		return;

	csv_type_gpus(total, model);
	resource_read_label(total, model);
}

/* The words of a cell, between any of the separators. */
static Strings
read_words(Span cell, const char *separators)
{
	VECTOR(const char *) words = {0};
	char *rest = NULL;

	if (cell_is_missing(cell) || span_is(cell, "(null)"))
		return (Strings){0};
	for (char *word = strtok_r(span_copy(cell), separators, &rest); word;
		 word = strtok_r(NULL, separators, &rest))
	{
		CHECK_FOR_INTERRUPTS();
		if (span_trim(span_of(word)).length > 0)
			*vector_push(words) = span_copy(span_trim(span_of(word)));
	}
	return (Strings){words.items, sort_distinct(words.items, words.count)};
}

/* The column of resources, and over it those of single ones. */
static Span
read_total(Reader *reader, Span node)
{
	static const Role roles[CORE_RESOURCES] = {ROLE_CPUS, ROLE_MEMORY, ROLE_SCRATCH, ROLE_GPUS};
	Span all = csv_cell(reader, ROLE_RESOURCES);
	ResourceReader total = {&resources_type, resources_parse(all, &resources_type)};
	bool told = all.length > 0;

	for (int core = 0; core < CORE_RESOURCES; core++)
	{
		bool bare;
		Span amount = read_amount(reader, roles[core], &bare);

		if (amount.data == NULL)
			continue;
		if (core == RESOURCE_GPU)
			total.value.gpu_ids.count = 0;
		resource_read_part(&total, span_of(core_resource_names[core]), amount);
		if (core == RESOURCE_MEMORY && bare && total.value.core[core] > 0 &&
			total.value.core[core] <= LITTLE_MEMORY)
			reader_note(reader, NOTE_LITTLE_MEMORY, node);
		told = true;
	}
	read_gpu_type(reader, &total);

	Strings features = read_words(csv_cell(reader, ROLE_FEATURES), ",;| ");

	for (int i = 0; i < features.count; i++)
		resource_read_label(&total, span_of(features.items[i]));
	reader->column = (Span){0};
	if (!total.given[RESOURCE_CPU] && all.length == 0)
		reader_note(reader, NOTE_NODE_WITHOUT_CPUS, node);
	if (!total.given[RESOURCE_MEMORY] && total.value.core[RESOURCE_MEMORY] == 0)
		reader_note(reader, NOTE_NODE_WITHOUT_MEMORY, node);
	return told ? resources_text(resource_read_finish(&total)) : (Span){0};
}

/* A node may have a row from each time. */
static void
add_node(NodeRecords *nodes, NameTable *names, const NodeRecord *row, Span name, TimestampTz from)
{
	NodeRecord *node = palloc(sizeof(NodeRecord));
	Span key = span_join(name, '\0', (Span){(const char *) &from, sizeof(from)});

	CHECK_FOR_INTERRUPTS();
	if (nodes->count == MAX_HOSTS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a file has at most %d nodes", MAX_HOSTS));
	if (name_table_find(names, key) && from != NO_TIME)
		ereport(
			ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("node %s is given twice", quoted(name)),
			errhint(
				"Give a node one row, with all its partitions in one cell. Rows for different times need a column valid_from."));
	name_table_enter(names, key);
	pfree(unconstify(char *, key.data));
	*node = *row;
	node->name = name;
	*vector_push(*nodes) = node;
}

/* The dates go into its details. Returns the first. */
static TimestampTz
read_validity(Reader *reader, NodeRecord *row)
{
	Period valid = csv_dates(reader, ROLE_NODE_FROM, ROLE_NODE_TO, false);
	StringInfoData dates;

	if (valid.start == NO_TIME)
		valid.start = DT_NOBEGIN;

	/* A date that is in doubt is read again, and must not stop the first reading. */
	if (reader->cells.in_doubt)
		return NO_TIME;
	if (period_is_empty(valid))
		refuse_file("valid_to is not after valid_from");
	reader->column = (Span){0};
	if (valid.start == DT_NOBEGIN && valid.end == DT_NOEND)
		return valid.start;
	json_object_begin(&dates);
	if (valid.start != DT_NOBEGIN)
		json_write_time(&dates, "valid_from", valid.start);
	if (valid.end != DT_NOEND)
		json_write_time(&dates, "valid_to", valid.end);
	row->details = json_overlay(row->details, NULL, json_object_finish(&dates));
	return valid.start;
}

/* Of a column that has no role. No data if there is none, or the cell is empty. */
static Span
cell_under(const Table *table, const char *heading)
{
	for (int column = 0; column < table->names.count; column++)
		if (span_is(table->names.items[column], heading) && table->fields[column].length > 0)
			return cell_trim(table->fields[column]);
	return (Span){0};
}

/* Only a list of resources, since a column of that name may also say yes or no. */
static Span
read_available(Reader *reader)
{
	Span list = cell_under(&reader->table, "available");

	if (!span_contains(list, "="))
		return (Span){0};
	reader->column = span_of("available");
	resources_parse(list, &resources_type);
	return list;
}

/* Only load's table has them. */
static Span
read_details(const Reader *reader)
{
	Span details = cell_under(&reader->table, "details");

	return reader->table_rows && details.data ? details : span_of("{}");
}

static void
read_row(Reader *reader, NodeRecords *nodes, NameTable *names)
{
	Span name = csv_cell(reader, ROLE_NODE);
	bool is_list = span_contains(name, "[") || span_contains(name, ",");
	Strings hosts = is_list ? hostlist_expand(name) : (Strings){0};

	if (name.length == 0 || (is_list && hosts.count == 0))
		refuse_file("a node has no name");

	NodeRecord row = {.state = csv_cell(reader, ROLE_NODE_STATE),
					  .available = read_available(reader),
					  .details = read_details(reader)};
	Strings partitions = read_words(csv_cell(reader, ROLE_PARTITIONS), ",;");

	row.partitions.items = partitions.items;
	row.partitions.count = row.partitions.capacity = partitions.count;
	row.total = read_total(reader, name);

	TimestampTz from = read_validity(reader, &row);

	if (!is_list)
		add_node(nodes, names, &row, name, from);
	for (int i = 0; i < hosts.count; i++)
		add_node(nodes, names, &row, span_trim(span_of(hosts.items[i])), from);
}

/* Those that seem to tell of a resource that no other column does, of the state, or of how many nodes a row is. */
static void
note_unread_columns(Reader *reader)
{
	static const struct
	{
		const char *word;
		Role role; /* that makes it needless; ROLES for none */
	} signs[] = {{"GPU", ROLE_GPUS}, {"GRES", ROLE_GPUS}, {"ACCEL", ROLE_GPUS}, {"COUNT", ROLES},
				 {"QTY", ROLES},	 {"QUANTITY", ROLES}, {"NODES", ROLES}};
	const Table *table = &reader->table;

	for (int column = 0; column < table->names.count; column++)
	{
		const char *heading = span_upper(table->names.items[column]);
		bool telling = false;

		for (size_t i = 0; i < lengthof(signs); i++)
			if (signs[i].role == ROLES)
				telling |= strcmp(heading, signs[i].word) == 0;
			else if (!table_has(table, signs[i].role))
				telling |= strstr(heading, signs[i].word) != NULL;
		if (telling && !table_reads(table, column))
			reader_note(reader, NOTE_UNREAD_COLUMN, table->names.items[column]);
		if (!table_has(table, ROLE_NODE_STATE) && !table_reads(table, column) &&
			heading_suggests_status(table->names.items[column]))
			reader_note(reader, NOTE_UNREAD_STATE, table->names.items[column]);
	}
}

NodeRecords
csv_read_nodes(Reader *reader)
{
	NodeRecords nodes = {0};
	NameTable names;
	Csv csv;

	if (!csv_open(&csv, reader, SUBJECT_NODES, ~(Roles) 0))
		return nodes;

	bool *seen = new_array(bool, reader->table.names.count);

	note_unread_columns(reader);
	name_table_init(&names, 0);
	while (csv_next(&csv))
	{
		read_row(reader, &nodes, &names);
		csv_note_unread_dates(&csv, ROLE_NODE_FROM, ROLE_NODE_TO, NOTE_UNREAD_NODE_DATES, seen);
	}
	csv_close(reader);
	return nodes;
}
