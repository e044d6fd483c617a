/* What an answer gives: its rows, and what the command needs to print them. */
#ifndef FAIRSHARE_ANSWER_REPLY_H
#define FAIRSHARE_ANSWER_REPLY_H

#include "answer/input/counted.h"
#include "common/rows_sql.h"

typedef enum ReplyForm
{
	AS_TEXT,
	AS_CSV,
	AS_JSON,
	AS_HTML,
	AS_PROMETHEUS,
	AS_ROWS, /* those of the SQL function */
} ReplyForm;

/* A column, and for Prometheus its label's name or its metric's help. Lists end in a NULL column. */
typedef struct Described
{
	const char *column;
	const char *text;
	const char *stem; /* of the metric's name, if that is not the column's */
} Described;

typedef struct Metrics
{
	const char *prefix;
	const Described *labels;
	const Described *gauges;
	const Described *amounts;	/* in the units of what is counted, which their names then have */
	bool over_time;				/* they are times hours */
	const char *amounts_prefix; /* if it is another */
} Metrics;

/* The labels of a row that is about a share. */
extern const Described share_labels[];

/* One of the pages of --split. */
typedef struct Document
{
	const char *file;
	const char *share;
	const char *content;
} Document;

/* Columns of text that come from the input, and follow an answer's own in CSV and JSON. */
typedef struct PassedColumns
{
	Strings headings;
	VECTOR(const char *const *) rows; /* the cells of each; either may be NULL */
} PassedColumns;

/* An answer always writes its rows. Beyond those, it fills what its form needs. */
typedef struct Reply
{
	Question *question;
	ReplyForm form;
	Rows *rows;

	const char *columns; /* those of CSV and JSON, in order and with spaces between; NULL for all */
	PassedColumns passed;
	StringInfoData text; /* or the page */
	bool has_notes;		 /* it ends in some */
	VECTOR(Document) pages;

	const Metrics *metrics;
	const Counting *counting; /* what the column `resource` names, if the rows have one */
	double data_age;		  /* in seconds, or NaN */

	bool is_alarm;			 /* it says nothing while all is well */
	StringInfoData alerts;	 /* then a line for each, which says whom it is about */
	const char *alert_doubt; /* why it proves nothing that there are none; or NULL */
	bool is_silent;			 /* they are no news, so nothing is printed */
} Reply;

/* A list ends in a NULL name. */
typedef struct MoreColumn
{
	const char *name;
	Oid type;
} MoreColumn;

/* Before any row is written: add columns that only this form has, and return the new rows. */
extern Rows *reply_widen(Reply *reply, const MoreColumn *more);

/* A pass over the rows that have been written (reply.c). */
typedef struct RowCursor
{
	const Rows *rows;
	TupleTableSlot *slot;
} RowCursor;

extern RowCursor rows_rewind(const Rows *rows);
extern bool rows_next(const RowCursor *cursor);

/* A column's position; -1 if there is none. */
extern int rows_column(const Rows *rows, const char *name);

/* As its type prints it; NULL for NULL, and for the column -1. */
extern const char *cell_text(const RowCursor *cursor, int column);

/* Of a column of numbers; NaN for NULL. */
extern double cell_value(const RowCursor *cursor, int column);

/* Whether text aligns it to the right, and JSON writes it without quotes. */
extern bool type_is_number(Oid type);

/* How the text shows a column. */
typedef enum CellStyle
{
	AS_IT_IS,
	INDENTED,	/* a share's name, by its row's depth */
	ROUNDED,	/* to at most two decimals */
	IF_ANY,		/* likewise, but the column is left out if it has no figure but 0 */
	HUNDREDTHS, /* to just two */
	DURATION,	/* whole seconds, as an interval prints them */
} CellStyle;

/* A list ends in a NULL heading. */
typedef struct TextColumn
{
	const char *heading;
	CellStyle style;
	const char *column; /* if it is another than the heading */

	/* In place of the style. It may return NULL, and gets what the style gives. */
	const char *(*rewrite)(const RowCursor *cursor, const char *text, const Reply *reply);
} TextColumn;

static inline const char *
column_shown(const TextColumn *column)
{
	return column->column ? column->column : column->heading;
}

/* Into `text`, as psql would: the caption if there is one, and the rows since the last table (text.c). */
extern void print_table(Reply *reply, const char *caption, const TextColumn *columns);

/* A line, with its control characters spelled out. */
extern void print_sentence(Reply *reply, const char *sentence);

/* One of the notes at the end of the text. */
extern void print_note(Reply *reply, const char *note);

/* A number, rounded half up. `trim` drops zeroes at the end. */
extern const char *rounded_text(double value, int decimals, bool trim);

/* The same as the style ROUNDED has it. */
extern const char *plain_number(double number);

/* A `rewrite` for a share's name. */
extern const char *or_no_share(const RowCursor *row, const char *text, const Reply *reply);

/* All the rows, into `out` (records.c, prometheus.c). */
extern void write_csv(StringInfo out, const Reply *reply);
extern void write_json(StringInfo out, const Reply *reply);
extern void write_metrics(StringInfo out, const Reply *reply);

/* All that the command prints, in the reply's form. */
extern const char *reply_finish(Reply *reply);

#endif
