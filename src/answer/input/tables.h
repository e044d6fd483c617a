/* Users' tables, views and foreign tables, which are read with the caller's rights. */
#ifndef FAIRSHARE_ANSWER_TABLES_H
#define FAIRSHARE_ANSWER_TABLES_H

#include "answer/input/files.h"

#include "executor/tuptable.h"

/* For SQL that does not depend on the search path. */
#define EQUALS " OPERATOR(pg_catalog.=) "

/* The name of a constraint, by which load's tables of shares, of history and of a site are known. */
#define LOAD_MARK "kept_by_fairshare_load"
#define HISTORY_SUFFIX "_history"

typedef struct UserTable
{
	Oid oid;
	const char *name; /* for messages */
	const char *sql;  /* quoted and qualified */

	/* Its columns. One that the caller may not read is not among them, unless no answer can do without it. */
	VECTOR(const char *) columns;
	VECTOR(Oid) types; /* of a domain, its base */
} UserTable;

/* That of an option such as OPTION_JOBS_TABLE, or of its argument. The first returns NULL if there is none. */
extern UserTable *user_table_find(const Question *question, OptionId id);
extern UserTable *user_table_require(const Question *question, OptionId id);
extern UserTable *user_table_of(Oid oid, const char *name);

extern bool is_kept_by_load(Oid table);

/* Whether it is one, has one as a partition, or is a view of such. */
extern bool reads_foreign_table(Oid table);

/* The table that load keeps beside it, under its name with that suffix; or NULL. */
extern UserTable *user_table_beside(const UserTable *table, const char *suffix);

/*
 * Any table whose name is that of the option's with the suffix. It lies beside the jobs, unless the option is
 * given; or beside the option's table; or, if that is absent, on the search path.
 */
extern UserTable *user_table_after(const Question *question, OptionId id, const char *suffix);

/* For one that an answer can do without. The caveat says `what` it then lacks. */
extern bool may_read_or_tell(Question *question, const UserTable *table, const char *what);

/* A column's position by its exact name, or -1. */
extern int user_table_column(const UserTable *table, const char *name);

/* The name of a column of that type, or NULL. */
extern const char *user_table_column_of_type(const UserTable *table, Oid type, bool *has_several);

/* One of the extension's objects, as SQL; and one of its types. */
extern const char *our_name(const Question *question, const char *name);
extern Oid our_type(const Question *question, const char *name);

/*
 * Run a query that reads the table, in parallel if it can. `visit` runs in a memory context that is reset
 * after each row. Where row security hides rows from the caller, that is an error.
 */
typedef void (*RowVisitor)(TupleTableSlot *row, void *state);

extern void user_table_query(const UserTable *table, const char *sql, RowVisitor visit,
							 void *state);

/* A copy of such a row's text, or NULL. */
extern const char *slot_text(const TupleTableSlot *row, int column);

/* The condition that a row's valid_from and valid_to meet the period. */
extern const char *valid_within(Period period);

/* A reader whose CSV file has the table's headings, and no rows. */
extern Reader *user_table_reader(const UserTable *table, const ReadOptions *reading);

/* Read a small table as the CSV file that it would be. `more` is another with the same columns, or NULL. */
extern Reader *user_table_read(const UserTable *table, const UserTable *more,
							   const ReadOptions *reading, FileReader read, void *result);

#endif
