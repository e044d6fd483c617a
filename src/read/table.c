#include "read/table.h"

#include "port/pg_bitutils.h"

#include "common/name_table.h"
#include "common/json_text.h"
#include "read/free_text.h"
#include "read/quoted.h"

/* A job's name in quotes may have this many more lines. */
#define QUOTED_LINES 100

/* A record that has enough delimiters but does not fit is tried with this many more lines. */
#define SPLIT_ATTEMPTS 100

/* Whether the table's fields are those of the record as far as it goes. */
typedef enum SplitState
{
	NOT_SPLIT,
	SPLIT,
} SplitState;

/* Where a record of several lines may end. */
typedef enum RecordEnd
{
	BEFORE_A_RECORD,
	ANYWHERE,
} RecordEnd;

void
table_init(Table *table, Lines *lines)
{
	*table = (Table){.lines = lines, .free_text = NO_COLUMN};
	for (int role = 0; role < MAX_ROLES; role++)
		table->columns[role] = NO_COLUMN;
}

void
table_init_columns(Table *table, Lines *lines, const char *const *names, int count)
{
	table_init(table, lines);
	for (int i = 0; i < count; i++)
		*vector_push(table->names) = span_of(names[i]);
	table->fields = new_array(Span, count);
}

bool
table_reads(const Table *table, int column)
{
	for (int role = 0; role < MAX_ROLES; role++)
		if (table->columns[role] == column)
			return true;
	return false;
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
table_take_field(const Table *table, Span *rest)
{
	const char *start = rest->data, *end = start + rest->length,
			   *at = find_delimiter(table, start, end);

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

/* Whether the line begins with the first fields of a record. */
static bool
looks_begun(const Table *table, Span line)
{
	return find_delimiter(table, line.data, line.data + line.length) != NULL &&
		   free_text_may_begin(table, line);
}

/* `lines` follow it. The file may stop anywhere in its last record. */
static bool
begins_record(const Table *table, Span line, const Lines *lines)
{
	if (span_equal(line, table->header) || (lines->line_end == '\0' && looks_begun(table, line)))
		return true;
	if (!free_text_resembles_record(table, line))
		return false;
	return looks_begun(table, line) || table_count_delimiters(table, line) >= delimiters_due(table);
}

/* A line that is taken for text may also be what is left of a damaged record. */
static void
join_line(Table *table, Span *text, Span line)
{
	extend(text, line);
	table->has_imitation |= table->free_text > 0 && looks_begun(table, line);
}

static bool
ends_in_free_text(const Table *table)
{
	return table->names.count > 1 && !table->trailing &&
		   shape_is_free(table->shapes[table->names.count - 1]);
}

/* Whether a field after the first free text is empty, as it is when that text ends a line in bars. */
static bool
has_gap(const Table *table)
{
	for (int i = table->free_text; i < table->names.count; i++)
		if (table->shapes[i] != SHAPE_ANY && !shape_is_free(table->shapes[i]) &&
			span_trim(table->fields[i]).length == 0)
			return true;
	return false;
}

/* Whether what follows lets the record end here. If it is split, its fields have a say. */
static bool
may_end(const Table *table, SplitState state)
{
	Lines ahead = *table->lines;
	Span line;

	if (table->free_text == 0 || (ends_in_free_text(table) && !(state == SPLIT && has_gap(table))))
		return true;
	if (lines_next_filled(&ahead, &line))
		return begins_record(table, line, &ahead);
	table->lines->starved = ahead.starved;
	return true;
}

/* Whether the rest of the file has all the fields of a record that begins at `line`, or stops in them. */
static bool
may_be_completed(const Table *table, Span line, Lines *lines)
{
	Lines ahead = *lines;
	int count = table_count_delimiters(table, line);

	while (count < delimiters_due(table) && lines_next(&ahead, &line))
		count += table_count_delimiters(table, line);
	lines->starved = ahead.starved;
	return count >= delimiters_due(table) || ahead.starved || ahead.line_end == '\0';
}

/* Free text in the last column goes on until a line begins the next record. */
static void
join_last_column(Table *table)
{
	Lines ahead = *table->lines;
	Span line;

	while (lines_next_filled(&ahead, &line) &&
		   !(begins_record(table, line, &ahead) &&
			 (table->free_text == table->names.count - 1 || may_be_completed(table, line, &ahead))))
	{
		join_line(table, &table->fields[table->names.count - 1], line);
		ahead.current = table->lines->current;
		*table->lines = ahead;
	}
	table->lines->starved = ahead.starved;
}

/* Join lines to the record, which has `count` delimiters, until its fields fit. */
static bool
join_lines(Table *table, int count, RecordEnd end)
{
	int due = delimiters_due(table);
	bool must_go_on = false;
	Span line;

	for (int attempts = 0; count >= table->free_text && attempts < SPLIT_ATTEMPTS;)
	{
		if (count >= due && !must_go_on)
		{
			table->surplus = count - due;
			must_go_on = end == BEFORE_A_RECORD && !may_end(table, NOT_SPLIT);
			if (!must_go_on)
			{
				if (free_text_split(table) && (end == ANYWHERE || may_end(table, SPLIT)))
					return true;
				attempts++;
			}
		}
		if (table->lines->starved || !lines_next(table->lines, &line))
			break;
		join_line(table, &table->record, line);
		count += table_count_delimiters(table, line);

		/* may_end has looked past the blank lines, and would do so again from each. */
		must_go_on &= span_trim(line).length == 0;
	}
	return false;
}

static void __attribute__((noreturn)) refuse_record(const Table *table, int count)
{
	if (table->free_text == NO_COLUMN || count <= delimiters_due(table))
		table_refuse_count(table, count + !table->trailing);
	ereport(
		ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
		errmsg(
			"there are %d fields, but the header has %d, and no free text can have held the others",
			count + !table->trailing, table->names.count),
		errhint("If a field holds the delimiter, choose another with sacct --delimiter."));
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

/* The high bit of each byte of the word that is zero. */
static inline uint64
zero_bytes(uint64 word)
{
	const uint64 low = UINT64CONST(0x7f7f7f7f7f7f7f7f);

	return ~(((word & low) + low) | word | low);
}

/* As span_split for each field, but eight bytes at a time, since fields are short. Returns how many there are. */
static int
split_by_byte(Table *table, Span *line)
{
	const char *start = line->data, *next = start, *end = start + line->length;
	uint64 delimiters = UINT64CONST(0x0101010101010101) * (uint8) table->delimiter.data[0];
	int count = 0;

#ifndef WORDS_BIGENDIAN
	for (; end - next >= 8; next += 8)
		for (uint64 found = zero_bytes(name_bytes(next, 8) ^ delimiters);
			 found != 0 && count < table->names.count; found &= found - 1)
		{
			const char *stop = next + pg_rightmost_one_pos64(found) / 8;

			table->fields[count++] = (Span){start, (int) (stop - start)};
			start = stop + 1;
		}
#endif
	*line = (Span){start, (int) (end - start)};
	for (; count < table->names.count && line->data; count++)
		table->fields[count] = span_split(line, table->delimiter.data[0]);
	return count;
}

/* Nearly every record is one line with no surplus. */
static bool
split_plain(Table *table, Span line)
{
	if (table->delimiter.length > 1)
	{
		if (table_count_delimiters(table, line) != delimiters_due(table))
			return false;
		for (int i = 0; i < table->names.count; i++)
			table->fields[i] = table_take_field(table, &line);
		return span_trim(line).length == 0;
	}
	if (split_by_byte(table, &line) < table->names.count)
		return false;
	if (!table->trailing)
		return line.data == NULL;
	return line.data && span_trim(line).length == 0;
}

static inline void
forget_split(Table *table)
{
	table->surplus = 0;
	table->features_in_doubt = table->fields_in_doubt = table->has_imitation = false;
}

/* If no way ends before another record, the line that follows is damaged, and will say so. */
static void
split_with_text(Table *table)
{
	const Lines start = *table->lines;
	const Span line = table->record;

	if (!split_plain(table, line) || !may_end(table, SPLIT))
	{
		int count = table_count_delimiters(table, line);

		if (!join_lines(table, count, BEFORE_A_RECORD) && !table->lines->starved)
		{
			*table->lines = start;
			table->record = line;
			forget_split(table);
			if (!split_plain(table, line) && !join_lines(table, count, ANYWHERE) &&
				!table->lines->starved)
				refuse_record(table, count);
		}
	}
	if (ends_in_free_text(table) && !table->lines->starved)
		join_last_column(table);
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
	forget_split(table);
	if (split_quoted(table, table->record, &quoted_record))
		return !table->lines->starved && quoted_record.filled > 0;
	if (table->free_text != NO_COLUMN)
		split_with_text(table);
	else if (!split_plain(table, table->record))
		refuse_record(table, table_count_delimiters(table, table->record));
	return !table->lines->starved;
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
