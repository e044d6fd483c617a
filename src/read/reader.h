/* The reader of one file: what all formats share, and the functions that read a file whole. */
#ifndef FAIRSHARE_READ_READER_H
#define FAIRSHARE_READ_READER_H

#include "read/cells.h"
#include "read/findings.h"
#include "read/formats.h"
#include "read/table.h"

/* The rows of a table, which the reader of CSV takes in place of lines. Their headings are the options' columns. */
typedef struct TableRows
{
	VECTOR(Span) cells;
	int next;
} TableRows;

struct Reader
{
	ReadOptions options;
	const Format *format;
	Lines lines;
	Table table;
	TableRows *table_rows; /* NULL for a file */
	Cells cells;
	Findings found;
	VECTOR(JobRecord) further; /* rows and events that the record in hand tells beside its job */
	void *state;			   /* the format's own, which it makes from the head of the file */
	Span column;			   /* the heading of the cell in hand, for messages */
	bool server_text;	/* it was a text argument: its bytes are valid, and its end is meant */
	bool check_bytes;	/* some are invalid, and the format must refuse their records */
	bool scouting;		/* after a value in doubt, records are read only for their evidence */
	bool line_in_doubt; /* the record in hand has all its fields, but the last may be cut short */
	int64 machine_cpus; /* if the file says */
	double time_units[ROLES]; /* the seconds that a bare number counts, in a length of time */
};

extern Reader *reader_new(const ReadOptions *options);

/* The role's column has this heading, which may say what its bare numbers count. */
extern void reader_take_time_unit(Reader *reader, Role role, Span heading);

/* Whether columns are wanted that no report needs, such as the other fields. */
static inline bool
reader_wants_all(const Reader *reader)
{
	return reader->options.purpose == FOR_ROWS || reader->options.purpose == FOR_LOAD;
}

static inline bool
reader_wants_resources(const Reader *reader)
{
	return reader->options.resources || reader_wants_all(reader);
}

/* A scheduler ends every line, so a file that stops without was cut off, or is being written. */
static inline bool
reader_line_may_be_cut(const Reader *reader)
{
	return reader->lines.line_end == '\0' && !reader->server_text;
}

/* Take note of the record in hand, by the name of its job, node or column (notes.c). */
extern void reader_note(Reader *reader, NoteKind kind, Span name);

/* The warning for that kind, without file and line; NULL if none is due. */
extern const char *note_message(const Reader *reader, NoteKind kind);

/* Whether that tells only of a column, and so of no job, share or node. */
extern bool note_is_of_column(NoteKind kind);

/* The message after the file's name, and the line and the column if there are any. */
extern char *reader_message(const Reader *reader, int64 line, Span column, const char *message);

/* Deal with any bytes in the lines that are not UTF-8, once the format is known. */
extern void reader_check_bytes(Reader *reader);

/* At the end of the file. */
extern void reader_finish(Reader *reader);

/* Whole files. With a format in the options these do not look for one. */
extern ShareRecords reader_shares(Reader *reader, Span content);
extern NodeRecords reader_nodes(Reader *reader, Span content);
extern PartitionRecords reader_partitions(Reader *reader, Span content);
extern QosRecords reader_qos(Reader *reader, Span content);
extern SettingRecords reader_settings(Reader *reader, Span content);
extern GrantRecords reader_grants(Reader *reader, Span content);
extern PriceList reader_prices(Reader *reader, Span content);

/* Add to the size of the lists of nodes in the jobs' details. It is an error if they grow too large. */
extern void count_node_bytes(Reader *reader, int bytes);

#endif
