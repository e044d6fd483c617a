/* A header and the record in hand; and the delimited tables that Slurm's commands print. */
#ifndef FAIRSHARE_READ_TABLE_H
#define FAIRSHARE_READ_TABLE_H

#include "common/memory.h"
#include "read/lines.h"

#define MAX_ROLES 72
#define MAX_COLUMNS 1000
#define NO_COLUMN (-1)

/* What a column's fields look like. */
typedef enum FieldShape
{
	SHAPE_ANY,
	SHAPE_WORD,
	SHAPE_COUNT,
	SHAPE_ID,
	SHAPE_STATE,
	SHAPE_TIME,
	SHAPE_DURATION,
	SHAPE_TRES,
	SHAPE_TEXT, /* from here on it is free text, which may hold delimiters and newlines */
	SHAPE_FEATURES,
	SHAPE_COMMAND,
	SHAPE_PATH,
} FieldShape;

static inline bool
shape_is_free(FieldShape shape)
{
	return shape >= SHAPE_TEXT;
}

typedef struct Table
{
	Lines *lines;
	Span header;
	Span delimiter;
	bool trailing; /* each line ends in a delimiter */
	VECTOR(Span) names;
	Span *fields;
	int columns[MAX_ROLES]; /* by the roles that its reader has for them */
	int free_text;			/* the first column of that, or NO_COLUMN */
	FieldShape *shapes;		/* by column, if there is one */

	/* Of the record in hand */
	Span record;
	int surplus;			/* the delimiters in it that separate nothing */
	bool features_in_doubt; /* some of its text could be a constraint's, or another field's */
	bool fields_in_doubt;	/* some between two texts could be either's, and are left empty */
	bool has_imitation;		/* a line of its text looks like the start of a record */
} Table;

/* A table with no columns yet. */
extern void table_init(Table *table, Lines *lines);

/* One with these columns, for a format without a header, whose reader fills the fields itself. */
extern void table_init_columns(Table *table, Lines *lines, const char *const *names, int count);

static inline bool
table_has(const Table *table, int role)
{
	return table->columns[role] != NO_COLUMN;
}

/* A field as it is, and trimmed. It is empty if there is no such column. */
static inline Span
table_raw(const Table *table, int role)
{
	return table_has(table, role) ? table->fields[table->columns[role]] : (Span){"", 0};
}

static inline Span
table_field(const Table *table, int role)
{
	return span_trim(table_raw(table, role));
}

/* Whether any role has this column. */
extern bool table_reads(const Table *table, int column);

/* The record's fields for which `wanted` is true, as a JSON object by their headings. */
extern Span table_as_json(const Table *table, const bool *wanted);

/* An error that says what a field should have been. */
extern void table_refuse(const Table *table, int role, const char *expected)
	__attribute__((noreturn));

/* An error for a record of `count` fields. */
extern void table_refuse_count(const Table *table, int count) __attribute__((noreturn));

/* Whether it is one of Slurm's words for no value. */
extern bool slurm_is_unset(Span text);

/* A heading that a reader knows, in any letter case, and the role of its column. */
typedef struct Heading
{
	const char *name;
	int role;
} Heading;

/* NO_COLUMN if none of the headings, which end in a NULL name, has this name (table_header.c). */
extern int heading_role(const Heading *headings, Span name);

/* Whether the line is a header with these headings; if so the table has its columns. */
extern bool table_read_header(Table *table, Span line, const Heading *headings);

/* The roles, one bit each, of a header whose columns are aligned by spaces; 0 for any other line. */
extern uint64 fixed_width_roles(Span line, const Heading *headings);

/* What separates `count` fields in the first line of a file without a header; empty if nothing does. */
extern Span guess_delimiter(Span line, int count);

/*
 * Find the header, below any title, or use `names` if there are any. `command` is one that
 * prints such a table. Returns false if the file is blank, or if its lines starve.
 */
extern bool table_open(Table *table, Lines *lines, const Heading *headings, Strings names,
					   const char *command);

/* Take one record. Returns false if there was only a filler, such as a blank line, or nothing. */
extern bool table_take(Table *table);

/* Go on to the next record, in a file that is here whole. */
extern bool table_next(Table *table);

/* Take the text up to the next delimiter off the front of `rest`. */
extern Span table_take_field(const Table *table, Span *rest);
extern int table_count_delimiters(const Table *table, Span text);

/* What follows a whole number's digits in a file that a data frame has saved again, as in 8.0. */
static inline bool
is_zero_decimal(Span rest)
{
	return span_is(rest, ".0") || span_is(rest, ",0");
}

#endif
