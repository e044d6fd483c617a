/* The header and the rows of a CSV file, whatever it holds. */
#include "read/csv/csv.h"

#include "read/quoted.h"

/* As many as a PostgreSQL table has. */
#define MAX_CSV_COLUMNS 1600

/* Headings in quotes may break over this many more lines. Further, the quote is a title's. */
#define HEADER_LINES 100

StaticAssertDecl(ROLES <= MAX_ROLES, "a table has a place for each role");

static void
check_width(int columns)
{
	if (columns > MAX_CSV_COLUMNS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a CSV file has at most %d columns", MAX_CSV_COLUMNS));
}

/* That makes a line the header, where a title may stand above it. */
static bool
names_two_roles(const Table *table, const ReadOptions *options, Subject subject)
{
	Role first = ROLES;

	for (int i = 0; i < table->names.count; i++)
	{
		Role role = role_of_heading(subject, table->names.items[i], &options->roles);

		CHECK_FOR_INTERRUPTS();
		if (role != ROLES && first != ROLES && role != first)
			return true;
		if (role != ROLES)
			first = role;
	}
	return false;
}

bool
csv_read_header(Table *table, const ReadOptions *options, Subject subject, Span line, Lines *lines)
{
	if (table->names.capacity < MAX_CSV_COLUMNS)
	{
		table->names.items = palloc(MAX_CSV_COLUMNS * sizeof(Span));
		table->names.capacity = MAX_CSV_COLUMNS;
	}
	for (const char *delimiter = QUOTED_DELIMITERS; *delimiter && !lines->starved; delimiter++)
	{
		Lines ahead = *lines;
		QuotedRecord record = quoted_split(&ahead, line, *delimiter, HEADER_LINES,
										   table->names.items, MAX_CSV_COLUMNS);

		lines->starved = ahead.starved;
		table->names.count = Min(record.count, MAX_CSV_COLUMNS);
		for (int i = 0; i < table->names.count; i++)
			table->names.items[i] = cell_trim(table->names.items[i]);
		if (record.open || !names_two_roles(table, options, subject))
			continue;
		check_width(record.filled);
		table->header = record.text;
		table->delimiter = (Span){delimiter, 1};
		*lines = ahead;
		return true;
	}
	return false;
}

bool
csv_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	return csv_read_header(&(Table){0}, &reader->options, subject, line, lines);
}

static bool
find_header(Reader *reader, Subject subject)
{
	Lines *lines = &reader->lines;

	for (Span line; !lines->starved && lines_next_filled(lines, &line);)
		if (csv_read_header(&reader->table, &reader->options, subject, line, lines))
			return true;
	if (!lines->starved)
		refuse_file("no line is a header that names the columns of %s", subject_names[subject]);
	return false;
}

/* The delimiter is that which gives the first row as many fields as were named. A comma comes last, as in a;1,5. */
static bool
use_columns(Reader *reader)
{
	Table *table = &reader->table;
	Strings columns = reader->options.columns;
	Lines after = reader->lines;
	Span line;
	int least_miss = PG_INT32_MAX;

	check_width(columns.count);
	for (int i = 0; i < columns.count; i++)
		*vector_push(table->names) = span_of(columns.items[i]);
	if (reader->table_rows)
	{
		table->delimiter = span_of(",");
		return true;
	}
	if (!lines_next_filled(&after, &line))
	{
		reader->lines.starved = after.starved;
		return false;
	}
	for (const char *delimiter = QUOTED_DELIMITERS; *delimiter; delimiter++)
	{
		QuotedRecord record = quoted_split(&after, line, *delimiter, 0, NULL, 0);
		int miss = record.count == 1 ? PG_INT32_MAX - 1 : abs(record.count - columns.count);

		if (miss <= least_miss)
			table->delimiter = (Span){delimiter, 1};
		least_miss = Min(least_miss, miss);
	}
	return true;
}

static void
check_bytes(const Reader *reader, Span text)
{
	int valid = reader->check_bytes ? utf8_valid_length(text) : text.length;

	if (valid < text.length)
		ereport(
			ERROR, errcode(ERRCODE_CHARACTER_NOT_IN_REPERTOIRE),
			text.data[valid] == '\0'
				? errmsg("there is a zero byte (NUL), which UTF-8 text never has")
				: errmsg("the byte 0x%02x is not UTF-8", (unsigned char) text.data[valid]),
			errhint(
				"If the file has another encoding, name it with --encoding, such as cp1252 or utf-16."));
}

bool
csv_open(Csv *csv, Reader *reader, Subject subject, Roles checked)
{
	Table *table = &reader->table;
	const RoleChoices *choices = &reader->options.roles;
	Roles missing = 0;

	table_init(table, &reader->lines);

	bool has_header = reader->options.columns.count == 0 && reader->table_rows == NULL;
	bool is_open = has_header ? find_header(reader, subject) : use_columns(reader);

	if (!is_open)
		return false;
	check_bytes(reader, table->header);

	*csv = (Csv){reader, .known = new_array(bool, table->names.count)};
	for (int i = 0; i < table->names.count; i++)
	{
		csv->known[i] = role_of_heading(subject, table->names.items[i], choices) != ROLES;
		if (csv->known[i])
			csv->needed = i + 1;
	}
	for (Role role = 0; role < ROLES; role++)
	{
		if (role_infos[role].subject != subject)
			continue;
		if (checked & ROLE_BIT(role))
			table->columns[role] = role_check(role, table->names.items, table->names.count, choices,
											  reader->options.caller);
		else
			table->columns[role] = role_find(role, table->names.items, table->names.count, choices);
		if (table_has(table, role))
			reader_take_time_unit(reader, role, csv_heading(table, role));
		else if (role_infos[role].need == ROLE_REQUIRED && (checked & ROLE_BIT(role)))
			missing |= ROLE_BIT(role);
	}
	if (missing)
		refuse_missing_columns(reader->options.caller, missing);
	table->fields = new_array(Span, table->names.count);
	reader->cells.semicolons = table->delimiter.data[0] == ';';
	return true;
}

/* Files that were joined repeat it. */
static bool
is_header_again(const Table *table)
{
	for (int i = 0; i < table->names.count; i++)
		if (!headings_match(span_trim(table->fields[i]), table->names.items[i]))
			return false;
	return true;
}

static bool
is_total_word(Span text)
{
	text = span_trim(text);
	if (text.length > 0 && text.data[text.length - 1] == ':')
		text.length--;
	if (text.length > (int) strlen("total") && span_skip(&text, "grand"))
		text = (Span){text.data + 1, text.length - 1};

	/* The lengths only save time, since this sees every row. */
	return (text.length == 5 && span_is(text, "total")) ||
		   (text.length == 3 && span_is(text, "sum"));
}

/* A spreadsheet's sum is in the last row, under a name that no other row has. */
static void
note_row(const Csv *csv)
{
	const Table *table = &csv->reader->table;
	Findings *found = &csv->reader->found;
	int64 line = table->lines->current;

	if (found->first_row == 0)
		found->first_row = line;
	found->last_row = line;
	for (int i = 0; i < csv->needed && found->first_total == 0; i++)
		if ((i == 0 || csv->known[i]) && is_total_word(table->fields[i]))
			found->first_total = line;
}

bool
csv_take(const Csv *csv)
{
	Reader *reader = csv->reader;
	Table *table = &reader->table;
	Span line;

	reader->column = (Span){0};
	if (!lines_next(&reader->lines, &line))
		return false;
	reader->lines.current = reader->lines.number;

	QuotedRecord record = quoted_split(&reader->lines, line, table->delimiter.data[0], PG_INT32_MAX,
									   table->fields, table->names.count);

	if (reader->lines.starved)
		return false;
	if (record.open)
		refuse_file("a quote is never closed");
	check_bytes(reader, record.text);
	for (int i = record.count; i < table->names.count; i++)
		table->fields[i] = (Span){"", 0};
	if (record.filled == 0)
		return false;
	if (is_header_again(table))
	{
		if (!reader->scouting)
			reader->found.last_header = reader->lines.current;
		return false;
	}
	if (record.filled > table->names.count || record.count < csv->needed)
		table_refuse_count(table, record.count);
	note_row(csv);
	return true;
}

static bool
next_table_row(Reader *reader)
{
	TableRows *rows = reader->table_rows;
	int count = reader->table.names.count;

	CHECK_FOR_INTERRUPTS();
	if (rows->next == rows->cells.count)
		return false;
	memcpy(reader->table.fields, rows->cells.items + rows->next, count * sizeof(Span));
	rows->next += count;
	reader->lines.current++;
	reader->column = (Span){0};
	return true;
}

bool
csv_next(const Csv *csv)
{
	if (csv->reader->table_rows)
		return next_table_row(csv->reader);
	while (csv->reader->lines.rest.length > 0)
		if (csv_take(csv))
			return true;
	return false;
}

void
csv_close(Reader *reader)
{
	const Findings *found = &reader->found;

	reader->column = (Span){0};
	if (found->first_total != found->last_row || found->last_row == found->first_row)
		return;
	reader->lines.current = found->last_row;
	ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("the last row looks like a total, which would count twice"),
			errhint("Delete it or, if it is a share, move it up."));
}
