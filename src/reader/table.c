#include "reader/table.h"

#include "common/json_text.h"
#include "reader/quoted.h"

/* A job's name in quotes may have this many more lines. */
#define QUOTED_LINES 100

void
table_init(Table *table, Lines *lines)
{
	*table = (Table){.lines = lines, .free_text = NO_COLUMN};
	for (int role = 0; role < MAX_ROLES; role++)
		table->columns[role] = NO_COLUMN;
}

Span
table_as_json(const Table *table, const bool *wanted)
{
	StringInfoData json;

	json_object_begin(&json);
	for (int i = 0; i < table->names.count; i++)
		if (wanted[i])
			json_write_span(&json, span_copy(table->names.items[i]), table->fields[i]);
	return json_object_finish(&json);
}

bool
slurm_is_unset(Span text)
{
	return text.length == 0 || span_is(text, "Unknown") || span_is(text, "None") ||
		   span_is(text, "N/A") || span_is(text, "(null)");
}

void
table_refuse(const Table *table, int role, const char *expected)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
			errmsg("%.*s is %s, which is not %s",
				   SPAN_FORMAT(table->names.items[table->columns[role]]),
				   quoted(table_field(table, role)), expected),
			table->surplus > 0
				? errhint("If a field holds the delimiter, choose another with sacct --delimiter.")
				: errhint("If a spreadsheet has changed the file, use it as Slurm wrote it."));
}

void
table_refuse_count(const Table *table, int count)
{
	ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg_plural("there is %d field, but the header has %d",
						  "there are %d fields, but the header has %d", count, count,
						  table->names.count));
}

static const char *
find_delimiter(const Table *table, const char *from, const char *end)
{
	if (table->delimiter.length == 1)
		return memchr(from, table->delimiter.data[0], end - from);
	return memmem(from, end - from, table->delimiter.data, table->delimiter.length);
}

int
table_count_delimiters(const Table *table, Span text)
{
	const char *end = text.data + text.length;
	int count = 0;

	for (const char *at = text.data; (at = find_delimiter(table, at, end)) != NULL;
		 at += table->delimiter.length)
		count++;
	return count;
}

Span
table_take_field(const Table *table, Span *rest, int inner)
{
	const char *start = rest->data, *end = start + rest->length,
			   *at = find_delimiter(table, start, end);

	for (; at && inner > 0; inner--)
		at = find_delimiter(table, at + table->delimiter.length, end);
	rest->data = at ? at + table->delimiter.length : end;
	rest->length = (int) (end - rest->data);
	return (Span){start, (int) ((at ? at : end) - start)};
}

static int
delimiters_due(const Table *table)
{
	return table->names.count - 1 + table->trailing;
}

static void
extend(Span *record, Span line)
{
	record->length = (int) (line.data + line.length - record->data);
}

/* Free text in the last column goes on for as long as lines have no delimiter. */
static void
join_last_column(Table *table, Span *record)
{
	Lines ahead = *table->lines;
	Span line;

	while (lines_next_filled(&ahead, &line) && table_count_delimiters(table, line) == 0)
	{
		extend(record, line);
		ahead.current = table->lines->current;
		*table->lines = ahead;
	}
	table->lines->starved = ahead.starved;
}

/*
 * Join the lines of a record whose free text holds newlines. A line that is a whole record, or
 * that would leave too many fields, is not taken: the one before it was cut short.
 */
static int
join_lines(Table *table, Span *record, int count)
{
	int due = delimiters_due(table);
	Span line;

	while (count < due && count >= table->free_text && lines_next(table->lines, &line))
	{
		int more = table_count_delimiters(table, line);

		if (count + more > due && count > table->free_text + (due - table->free_text) / 2)
			break;
		if (more >= due && table->free_text > 0)
			break;
		extend(record, line);
		count += more;
	}

	if (table->free_text == due && due > 0 && !table->lines->starved)
		join_last_column(table, record);
	return count;
}

/* Exports that were joined repeat the header, and a spreadsheet leaves rows of bare delimiters. */
static bool
is_filler(const Table *table, Span line)
{
	if (span_equal(line, table->header))
		return true;
	while (line.length >= table->delimiter.length &&
		   memcmp(line.data, table->delimiter.data, table->delimiter.length) == 0)
		line = (Span){line.data + table->delimiter.length, line.length - table->delimiter.length};
	return span_trim(line).length == 0;
}

/* Nearly every record is one line with no surplus. */
static bool
split_plain(Table *table, Span line)
{
	if (table->delimiter.length > 1 || table->free_text == delimiters_due(table))
		return false;
	for (int i = 0; i < table->names.count; i++)
	{
		if (line.data == NULL)
			return false;
		table->fields[i] = span_split(&line, table->delimiter.data[0]);
	}
	return table->trailing ? line.data && line.length == 0 : line.data == NULL;
}

/* Slurm quotes nothing, but a spreadsheet or a script that saves its output again does. */
static bool
split_quoted(Table *table, Span line, QuotedRecord *record)
{
	char delimiter = table->delimiter.data[0];
	bool header_quoted = table->header.length > 0 && table->header.data[0] == '"';
	Lines ahead = *table->lines;

	if (table->delimiter.length > 1 || !strchr(QUOTED_DELIMITERS, delimiter) ||
		(delimiter == '|' && !header_quoted) || !memchr(line.data, '"', line.length))
		return false;
	*record =
		quoted_split(&ahead, line, delimiter, QUOTED_LINES, table->fields, table->names.count);
	if (!ahead.starved && (record->open || record->count != delimiters_due(table) + 1))
		return false;
	*table->lines = ahead;
	return true;
}

bool
table_take(Table *table)
{
	QuotedRecord quoted_record;

	if (!lines_next(table->lines, &table->record) || is_filler(table, table->record))
		return false;
	table->lines->current = table->lines->number;
	table->surplus = 0;
	if (split_quoted(table, table->record, &quoted_record))
		return !table->lines->starved && quoted_record.filled > 0;
	if (split_plain(table, table->record))
		return true;

	int own = table_count_delimiters(table, table->record), due = delimiters_due(table);
	int count = table->free_text == NO_COLUMN ? own : join_lines(table, &table->record, own);

	if (table->lines->starved)
		return false;
	if (count < due || (count > due && table->free_text == NO_COLUMN))
		table_refuse_count(table, own + !table->trailing);
	table->surplus = count - due;
	table_split(table, NO_COLUMN, 0);
	return true;
}

bool
table_next(Table *table)
{
	while (table->lines->rest.length > 0)
		if (table_take(table))
			return true;
	table->lines->current = 0;
	return false;
}

void
table_split(Table *table, int other, int moved)
{
	Span record = table->record;

	for (int i = 0; i < table->names.count; i++)
		table->fields[i] = table_take_field(table, &record,
											i == table->free_text ? table->surplus - moved
											: i == other		  ? moved
																  : 0);
	if (span_trim(record).length > 0)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("%s follows the last field", quoted(record)));
}
