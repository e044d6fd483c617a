/* CSV files as users save or type them. Their columns are known by the roles in roles.h. */
#ifndef FAIRSHARE_READ_CSV_CSV_H
#define FAIRSHARE_READ_CSV_CSV_H

#include "read/reader.h"
#include "resource/resources.h"

typedef struct Csv
{
	Reader *reader;
	int needed;	 /* a row may stop after this many fields */
	bool *known; /* by column: its heading is one that a role may have */
} Csv;

/* Whether a header that names two roles of the subject begins with `line`; if so it is the table's. */
extern bool csv_read_header(Table *table, const ReadOptions *options, Subject subject, Span line,
							Lines *lines);

/* Read up to the first row, and find the roles' columns. An unclear one among `checked` is an error. */
extern bool csv_open(Csv *csv, Reader *reader, Subject subject, Roles checked);

/* Take one record. Returns false if it was no row, such as a blank line. */
extern bool csv_take(const Csv *csv);

/* Go on to the next row, in a file that is here whole. */
extern bool csv_next(const Csv *csv);

/* An error if the last row was a spreadsheet's total. */
extern void csv_close(Reader *reader);

/* Empty if there is no such column. */
static inline Span
csv_heading(const Table *table, Role role)
{
	return table_has(table, role) ? table->names.items[table->columns[role]] : span_of("");
}

/* The role's cell, which messages then name; empty if there is no such column. A table's text is as it is. */
static inline Span
csv_cell(Reader *reader, Role role)
{
	if (!table_has(&reader->table, role))
		return (Span){0};
	reader->column = reader->table.names.items[reader->table.columns[role]];
	return reader->table_rows ? table_raw(&reader->table, role)
							  : cell_trim(table_raw(&reader->table, role));
}

/* Whether it is such as [2026-12-01,2027-12-01). This and the next two are in dates.c. */
extern bool is_range_of_dates(Span text);

/*
 * The row's times under two roles, each perhaps NO_TIME. A range in the first cell gives both. With
 * `includes_day`, a date alone in the second is the end of that day.
 */
extern Period csv_dates(Reader *reader, Role from, Role to, bool includes_day);

/* Note the row's columns that have no role, but may have its dates. `seen` is by column, and begins as false. */
extern void csv_note_unread_dates(const Csv *csv, Role from, Role to, NoteKind kind, bool *seen);

/* The GPUs that have no type yet are of this model. */
extern void csv_type_gpus(ResourceReader *counts, Span model);

/*
 * The steps of csv_take_job, for a table's rows, whose values need not be text. After csv_open_jobs, the
 * first two say which roles are asked about.
 */
extern Roles csv_roles_read(const Reader *reader);
extern bool csv_reads_resources(const Reader *reader);
extern void csv_read_resources(Reader *reader, JobRecord *job);
extern void csv_complete_job(Reader *reader, JobRecord *job, bool knows_elapsed);

/* The cell of a job's nodes; empty if it is missing, or a count (hosts.c). */
extern Span csv_hosts_cell(Reader *reader);

/* Add the nodes on which it runs to its details. */
extern void csv_read_hosts(Reader *reader, JobRecord *job);

/* Where cpus are asked for, their column takes the place of one "amount" (job_columns.c). */
extern void csv_choose_amount(Reader *reader);

/* An error if the columns will not do, and notes of those that should perhaps be read. */
extern void csv_check_job_columns(Reader *reader, Roles present);

/* The column that seems to have GPUs, though they are not read from it; or NO_COLUMN. */
extern int csv_unread_gpus(const Reader *reader);

/* For the table of formats */
extern bool csv_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern void csv_open_jobs(Reader *reader);
extern bool csv_take_job(Reader *reader, JobRecord *job);
extern Roles csv_close_jobs(Reader *reader);
extern ShareRecords csv_read_shares(Reader *reader);
extern NodeRecords csv_read_nodes(Reader *reader);

#endif
