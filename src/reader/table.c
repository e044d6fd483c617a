#include "reader/table.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

Lines
lines_of(Span content)
{
	span_skip(&content, BYTE_ORDER_MARK);

	Span rest = content, first = span_split(&rest, '\n');
	const char *bare = memchr(first.data, '\r', Max(first.length - 1, 0));

	return (Lines){content, bare ? '\r' : '\n'};
}

bool
lines_next(Lines *lines, Span *line)
{
	if (lines->rest.length == 0)
		return false;
	CHECK_FOR_INTERRUPTS();
	*line = span_split(&lines->rest, lines->line_end);
	if (line->length > 0 && line->data[line->length - 1] == '\r')
		line->length--;
	lines->number++;
	return true;
}

bool
lines_next_filled(Lines *lines, Span *line)
{
	while (lines_next(lines, line))
		if (span_trim(*line).length > 0)
		{
			lines->current = lines->number;
			return true;
		}
	lines->current = 0;
	return false;
}

bool
lines_have(Lines lines, const char *prefix)
{
	for (Span line; lines_next(&lines, &line);)
		if (span_skip(&line, prefix))
			return true;
	return false;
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
			errhint("If a field holds the delimiter, choose another with sacct --delimiter."));
}

static const char *
find_delimiter(const Table *table, const char *from, const char *end)
{
	if (table->delimiter.length == 1)
		return memchr(from, table->delimiter.data[0], end - from);
	return memmem(from, end - from, table->delimiter.data, table->delimiter.length);
}

static int
count_delimiters(const Table *table, Span text)
{
	const char *end = text.data + text.length;
	int count = 0;

	for (const char *at = text.data; (at = find_delimiter(table, at, end)) != NULL;
		 at += table->delimiter.length)
		count++;
	return count;
}

/* Take a field off the front of `rest`, with `inner` delimiters inside it. */
static Span
take_field(const Table *table, Span *rest, int inner)
{
	const char *start = rest->data, *end = start + rest->length,
			   *at = find_delimiter(table, start, end);

	for (; at && inner > 0; inner--)
		at = find_delimiter(table, at + table->delimiter.length, end);
	rest->data = at ? at + table->delimiter.length : end;
	rest->length = (int) (end - rest->data);
	return (Span){start, (int) ((at ? at : end) - start)};
}

static bool
in_heading(char letter)
{
	return ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') || (letter >= '0' && letter <= '9') ||
		   (letter != '\0' && strchr("_ ()/", letter));
}

int
heading_role(const Heading *headings, Span name)
{
	while (headings->name && !span_is(name, headings->name))
		headings++;
	return headings->name ? headings->role : NO_COLUMN;
}

/* Give each role its first column, and return how many have one. */
static int
assign_roles(Table *table, const Heading *headings)
{
	int known = 0;

	for (int role = 0; role < MAX_ROLES; role++)
		table->columns[role] = NO_COLUMN;
	for (int i = 0; i < table->names.count; i++)
	{
		int role = heading_role(headings, table->names.items[i]);

		if (role != NO_COLUMN && !table_has(table, role))
		{
			table->columns[role] = i;
			known++;
		}
	}
	return known;
}

/* The delimiter is whatever follows the first heading. */
static bool
read_header(Table *table, Span line, const Heading *headings)
{
	int start = 0, end;

	while (start < line.length && in_heading(line.data[start]))
		start++;
	for (end = start; end < line.length && !in_heading(line.data[end]);)
		end++;
	table->header = line;
	table->delimiter = end > start ? (Span){line.data + start, end - start} : span_of("|");
	table->names.count = 0;

	for (Span rest = line; rest.length > 0 && table->names.count <= MAX_COLUMNS;)
		*vector_push(table->names) = span_trim(take_field(table, &rest, 0));
	table->trailing = count_delimiters(table, line) == table->names.count;

	/* A title may quote the command, with its list of fields. */
	return table->names.count <= MAX_COLUMNS &&
		   assign_roles(table, headings) >= Min(table->names.count, 2) &&
		   (heading_role(headings, table->names.items[0]) != NO_COLUMN ||
			!memchr(table->names.items[0].data, ' ', table->names.items[0].length));
}

static bool
is_fixed_width_header(Span line, const Heading *headings)
{
	int known = 0, words = 0;

	while (line.data)
	{
		Span word = span_split(&line, ' ');

		words += word.length > 0;
		known += heading_role(headings, word) != NO_COLUMN;
	}
	return known >= 2 && 3 * known >= words;
}

static void
refuse_fixed_width(const char *command)
{
	ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("this is fixed-width output, which cuts long names; use -P (--parsable2)"),
			errhint("For example: %s", command));
}

/* With no header, the first line shows the delimiter. */
static void
use_names(Table *table, Span line, const Heading *headings, Strings names, const char *command)
{
	static const char *const delimiters[] = {"\x1f", "|", "\t", ";", ","};
	int count = 0;

	if (names.count > MAX_COLUMNS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a table has at most %d columns", MAX_COLUMNS));
	table->names.count = 0;
	for (int i = 0; i < names.count; i++)
		*vector_push(table->names) = span_trim(span_of(names.items[i] ? names.items[i] : ""));
	assign_roles(table, headings);

	for (size_t i = 0; i < lengthof(delimiters) && count == 0; i++)
	{
		table->delimiter = span_of(delimiters[i]);
		count = count_delimiters(table, line);
	}
	if (count == 0 && names.count > 1)
		refuse_fixed_width(command);
	table->trailing =
		count >= names.count && line.data[line.length - 1] == table->delimiter.data[0];
}

bool
table_open(Table *table, Lines *lines, const Heading *headings, Strings names, const char *command)
{
	Lines start = *lines;
	Span line;

	*table = (Table){.lines = lines, .free_text = NO_COLUMN};
	if (!lines_next_filled(lines, &line))
		return false;

	if (names.count > 0)
	{
		if (!read_header(table, line, headings) || table->names.count != names.count)
		{
			table->header = (Span){0};
			*lines = start;
		}
		use_names(table, line, headings, names, command);
	}
	else
		while (!read_header(table, line, headings))
		{
			if (is_fixed_width_header(line, headings))
				refuse_fixed_width(command);
			if (!lines_next_filled(lines, &line))
				ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
						errmsg("the text has no header line that names Slurm's fields"),
						errhint("For example: %s", command));
		}
	table->fields = new_array(Span, table->names.count);
	return true;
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
		int more = count_delimiters(table, line);

		if (count + more > due && count > table->free_text + (due - table->free_text) / 2)
			break;
		if (more >= due && table->free_text > 0)
			break;
		extend(record, line);
		count += more;
	}

	/* Free text in the last column goes on for as long as lines have no delimiter. */
	if (table->free_text == due && due > 0)
		for (Lines ahead = *table->lines;
			 lines_next_filled(&ahead, &line) && count_delimiters(table, line) == 0;)
		{
			extend(record, line);
			table->lines->rest = ahead.rest;
			table->lines->number = ahead.number;
		}
	return count;
}

/* Exports that were joined repeat the header, and a spreadsheet leaves rows of bare delimiters. */
static bool
is_filler(const Table *table, Span line)
{
	if (line.length == table->header.length &&
		memcmp(line.data, table->header.data, line.length) == 0)
		return true;
	while (line.length >= table->delimiter.length &&
		   memcmp(line.data, table->delimiter.data, table->delimiter.length) == 0)
		line = (Span){line.data + table->delimiter.length, line.length - table->delimiter.length};
	return line.length == 0;
}

bool
table_next(Table *table)
{
	Span record;

	do
		if (!lines_next_filled(table->lines, &record))
			return false;
	while (is_filler(table, record));

	int own = count_delimiters(table, record), due = delimiters_due(table);
	int count = table->free_text == NO_COLUMN ? own : join_lines(table, &record, own);

	if (count < due || (count > due && table->free_text == NO_COLUMN))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("there are %d fields, but the header has %d", own + !table->trailing,
					   table->names.count));
	table->record = record;
	table->surplus = count - due;
	table_split(table, NO_COLUMN, 0);
	return true;
}

void
table_split(Table *table, int other, int moved)
{
	Span record = table->record;

	for (int i = 0; i < table->names.count; i++)
		table->fields[i] = take_field(table, &record,
									  i == table->free_text ? table->surplus - moved
									  : i == other			? moved
															: 0);
	if (span_trim(record).length > 0)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("%s follows the last field", quoted(record)));
}
