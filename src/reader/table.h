/* A file's lines, and the delimited tables that Slurm's commands print. These have no quoting. */
#ifndef FAIRSHARE_READER_TABLE_H
#define FAIRSHARE_READER_TABLE_H

#include "common/memory.h"
#include "common/text.h"

typedef struct Lines
{
	Span rest;
	char line_end; /* a newline, or the bare carriage return of a file that uses those */
	int number;	   /* of the line read last */
	int current;   /* where the record in hand begins, for errors; 0 if none is */
} Lines;

extern Lines lines_of(Span content);

/* The next line, without its line end; and the next that is not blank, which becomes current. */
extern bool lines_next(Lines *lines, Span *line);
extern bool lines_next_filled(Lines *lines, Span *line);

/* Whether any line begins so, in any letter case. */
extern bool lines_have(Lines lines, const char *prefix);

/* A heading that a reader knows, in any letter case, and the role of its column. */
typedef struct Heading
{
	const char *name;
	int role;
} Heading;

/* NO_COLUMN if none of the headings, which end in a NULL name, has this name. */
extern int heading_role(const Heading *headings, Span name);

#define MAX_ROLES 32
#define MAX_COLUMNS 1000
#define NO_COLUMN (-1)

typedef struct Table
{
	Lines *lines;
	Span header;
	Span delimiter;
	bool trailing; /* each line ends in a delimiter */
	VECTOR(Span) names;
	Span *fields;
	int columns[MAX_ROLES];
	int free_text; /* the column that may hold delimiters and newlines, or NO_COLUMN */
	Span record;
	int surplus; /* the delimiters in it that separate nothing */
} Table;

/*
 * Find the header, below any title, or use `names` if there are any. `command` is one that
 * prints such a table. Returns false if the file is blank.
 */
extern bool table_open(Table *table, Lines *lines, const Heading *headings, Strings names,
					   const char *command);
extern bool table_next(Table *table);

/* Split the record again, with `moved` of the surplus in column `other` instead of the free text. */
extern void table_split(Table *table, int other, int moved);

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

/* An error that says what a field should have been. */
extern void table_refuse(const Table *table, int role, const char *expected)
	__attribute__((noreturn));

/* Slurm's words for no value. */
extern bool slurm_is_unset(Span text);

#endif
