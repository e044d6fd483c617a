/* Finding the header of a table that Slurm printed, and with it the delimiter. */
#include "read/table.h"

static bool
in_heading(char letter)
{
	return is_letter(letter) || is_digit(letter) || (letter != '\0' && strchr("_ ()/", letter));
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
static Span
delimiter_of_header(Span line)
{
	bool in_quotes = span_skip(&line, "\"");
	int start = 0, end;

	while (start < line.length && in_heading(line.data[start]))
		start++;
	if (in_quotes && start + 1 < line.length && !IS_HIGHBIT_SET(line.data[start + 1]))
		return (Span){line.data + start + 1, 1};
	for (end = start; end < line.length && !in_heading(line.data[end]);)
		end++;
	return end > start ? (Span){line.data + start, end - start} : span_of("|");
}

static Span
unquoted(Span name)
{
	if (name.length >= 2 && name.data[0] == '"' && name.data[name.length - 1] == '"')
		return span_trim((Span){name.data + 1, name.length - 2});
	return name;
}

bool
table_read_header(Table *table, Span line, const Heading *headings)
{
	table->header = line;
	table->delimiter = delimiter_of_header(line);
	table->names.count = 0;

	for (Span rest = line; rest.length > 0 && table->names.count <= MAX_COLUMNS;)
		*vector_push(table->names) = unquoted(span_trim(table_take_field(table, &rest)));
	table->trailing = table_count_delimiters(table, line) == table->names.count;

	/* A title may quote the command, with its list of fields. */
	return table->names.count > 0 && table->names.count <= MAX_COLUMNS &&
		   assign_roles(table, headings) >= Min(table->names.count, 2) &&
		   (heading_role(headings, table->names.items[0]) != NO_COLUMN ||
			!memchr(table->names.items[0].data, ' ', table->names.items[0].length));
}

/* Old releases have headings of two words, so that fewer of the words are known. */
uint64
fixed_width_roles(Span line, const Heading *headings)
{
	int words_per_known = span_contains(line, "  ") ? 5 : 3, known = 0, words = 0;
	uint64 roles = 0;

	while (line.data)
	{
		Span word = span_split(&line, ' ');
		int role = heading_role(headings, word);

		CHECK_FOR_INTERRUPTS();
		if (word.length > 0)
			words++;
		if (role != NO_COLUMN)
		{
			known++;
			roles |= role < 64 ? UINT64CONST(1) << role : 0;
		}
	}
	return known >= 2 && (int64) words_per_known * known >= words ? roles : 0;
}

static void
refuse_fixed_width(const char *command)
{
	ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("this is fixed-width output, which cuts long names; use -P (--parsable2)"),
			errhint("For example: %s", command));
}

/* One of the usual ones or, failing those, the first sign that comes often enough. */
Span
guess_delimiter(Span line, int count)
{
	static const char *const usual[] = {"\x1f", "|", "\t", ";", ","};
	Table table = {0};

	for (int least = Max(count - 1, 1);; least = 1)
	{
		for (size_t i = 0; i < lengthof(usual); i++)
		{
			table.delimiter = span_of(usual[i]);
			if (table_count_delimiters(&table, line) >= least)
				return table.delimiter;
		}
		table.delimiter = delimiter_of_header(line);
		if (!strchr(".:-=", table.delimiter.data[0]) &&
			table_count_delimiters(&table, line) >= least)
			return table.delimiter;
		if (least == 1)
			return (Span){0};
	}
}

/* With no header, the first line shows the delimiter. */
static void
use_names(Table *table, Span line, const Heading *headings, Strings names, const char *command)
{
	if (names.count > MAX_COLUMNS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a table has at most %d columns", MAX_COLUMNS));
	table->names.count = 0;
	for (int i = 0; i < names.count; i++)
		*vector_push(table->names) = span_trim(span_of(names.items[i] ? names.items[i] : ""));
	assign_roles(table, headings);

	table->delimiter = guess_delimiter(line, names.count);
	if (table->delimiter.length == 0 && names.count > 1)
		refuse_fixed_width(command);
	if (table->delimiter.length == 0)
		table->delimiter = span_of("|");

	Span ending = {line.data + line.length - table->delimiter.length, table->delimiter.length};

	table->trailing =
		table_count_delimiters(table, line) >= names.count && span_equal(ending, table->delimiter);
}

static bool
find_header(Table *table, Span line, const Heading *headings, const char *command)
{
	while (!table_read_header(table, line, headings))
	{
		if (fixed_width_roles(line, headings) != 0)
			refuse_fixed_width(command);
		if (lines_next_filled(table->lines, &line))
			continue;
		if (table->lines->starved)
			return false;
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("the text has no header line that names Slurm's fields"),
				errhint("For example: %s", command));
	}
	return true;
}

bool
table_open(Table *table, Lines *lines, const Heading *headings, Strings names, const char *command)
{
	Lines start = *lines;
	Span line;

	table_init(table, lines);
	if (!lines_next_filled(lines, &line))
		return false;
	if (names.count == 0 && !find_header(table, line, headings, command))
		return false;

	/* Unless the file ends its lines so, a carriage return belongs to a job's name or comment. */
	bool keeps_returns = lines->line_end == '\n';

	if (names.count > 0)
	{
		if (!table_read_header(table, line, headings) || table->names.count != names.count)
		{
			table->header = (Span){0};
			*lines = start;
		}
		use_names(table, line, headings, names, command);
	}
	lines_keep_returns(lines, keeps_returns);
	table->fields = new_array(Span, table->names.count);
	return true;
}
