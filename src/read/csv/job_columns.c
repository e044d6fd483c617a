/* What the header of a file or a table of jobs lacks, or has in a column that is not read. */
#include "read/csv/csv.h"

/* The first that has no role and whose heading passes the test, or NO_COLUMN. */
static int
find_unread(const Table *table, bool (*suggests)(Span heading))
{
	for (int column = 0; column < table->names.count; column++)
		if (suggests(table->names.items[column]) && !table_reads(table, column))
			return column;
	return NO_COLUMN;
}

/* A page of the present reads the past too, if there is one. */
static bool
is_of_present(const ReadOptions *options)
{
	return options->purpose == FOR_PRESENT ||
		   (options->purpose == FOR_PERIOD && !(options->needed & RUN_ROLES));
}

/* Without a status or times, every job would count as executing. */
static void
check_status(const Reader *reader, Roles present)
{
	const Table *table = &reader->table;
	int column = find_unread(table, heading_suggests_status);

	if (!is_of_present(&reader->options) || (present & ROLE_BIT(ROLE_STATUS)) ||
		roles_lacking(RUN_ROLES, present) == 0 || column == NO_COLUMN)
		return;
	ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("there is no column \"status\", but %s may be one",
				   quoted(table->names.items[column])),
			errhint("If so, name it with %s. If all the jobs are running, leave that column out.",
					roles_advice(reader->options.caller, ROLE_BIT(ROLE_STATUS))));
}

/* A column "amount" goes before one of cpus, though it may be a cost. The rows of read_jobs have both, and alike. */
static bool
amount_is_in_doubt(const Reader *reader)
{
	return span_is(csv_heading(&reader->table, ROLE_AMOUNT), "amount") &&
		   !span_is(csv_heading(&reader->table, ROLE_ID), "raw_id") &&
		   reader->options.roles.headings[ROLE_AMOUNT].data == NULL;
}

void
csv_choose_amount(Reader *reader)
{
	Table *table = &reader->table;

	if (!reader->options.wants_cpus || !amount_is_in_doubt(reader))
		return;

	Span *others = new_array(Span, table->names.count);

	memcpy(others, table->names.items, table->names.count * sizeof(Span));
	others[table->columns[ROLE_AMOUNT]] = span_of("");

	int cpus = role_find(ROLE_AMOUNT, others, table->names.count, &reader->options.roles);

	if (cpus >= 0)
		table->columns[ROLE_AMOUNT] = cpus;
}

static void
check_amount(Reader *reader)
{
	const Table *table = &reader->table;
	const ReadOptions *options = &reader->options;
	int column = find_unread(table, heading_counts_cpus);

	if (column != NO_COLUMN && amount_is_in_doubt(reader) && options->caller != CALLER_READER &&
		options->purpose != FOR_WAITS && !options->knows_unit)
		reader_note(reader, NOTE_UNREAD_CPUS, table->names.items[column]);
}

static void
check_memory(Reader *reader, Roles present)
{
	int column = find_unread(&reader->table, heading_suggests_memory);

	if (column != NO_COLUMN && reader->options.places_jobs &&
		!(present & (LIST_ROLES | ROLE_BIT(ROLE_JOB_MEMORY))))
		reader_note(reader, NOTE_UNREAD_MEMORY, reader->table.names.items[column]);
}

void
csv_check_job_columns(Reader *reader, Roles present)
{
	bool can_do_without_cpus = reader->options.purpose == FOR_WAITS ||
							   (reader_wants_resources(reader) && (present & RESOURCE_ROLES));

	if (!(present & ROLE_BIT(ROLE_AMOUNT)) && !can_do_without_cpus)
		refuse_missing_columns(reader->options.caller,
							   ROLE_BIT(ROLE_AMOUNT) |
								   roles_lacking(reader->options.needed, present));
	check_status(reader, present);
	check_amount(reader);
	check_memory(reader, present);
}
