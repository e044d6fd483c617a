/* The parts of load. They run in one transaction, which is READ COMMITTED so that it sees what it has waited for. */
#ifndef FAIRSHARE_ANSWER_LOAD_H
#define FAIRSHARE_ANSWER_LOAD_H

#include "answer/input/tables.h"
#include "answer/input/windows.h"
#include "common/rows_sql.h"

#include "utils/jsonb.h"

/* The last columns of a table with a past, and the mark that it is load's. */
#define VALIDITY_COLUMNS                                                                           \
	"valid_from pg_catalog.timestamptz, valid_to pg_catalog.timestamptz,"                          \
	" CONSTRAINT " LOAD_MARK " CHECK (valid_from OPERATOR(pg_catalog.<) valid_to)"

/* Writing to tables (load_tables.c) */

/* Rows that a statement knows as the table "fresh". Whoever made them ends them. */
extern Rows *fresh_new(const char *const *names, const Oid *types, int count);
extern void fresh_end(Rows *fresh);

/* From text in the server's encoding. */
extern Jsonb *jsonb_of(Span text);

/* Run a statement, and return the number of its rows. `fresh` and `visit` may be NULL. */
extern int64 store_query(Rows *fresh, const char *sql, RowVisitor visit, void *state);

#define store_run(fresh, ...) store_query(fresh, psprintf(__VA_ARGS__), NULL, NULL)

/* The time that a query gives; DT_NOBEGIN for NULL. And a time as SQL. */
extern TimestampTz store_time(const char *sql);
extern const char *time_literal(TimestampTz time);

/* Whoever may create a table waits for this first, and not while holding another. */
extern void lock_creation(void);
extern void lock_table(const UserTable *table);

/* Create the table that an option names. */
extern UserTable *table_create(const Question *question, OptionId id, const char *columns,
							   const char *comment);

/* Create the one that user_table_beside finds. `what` goes there, from the table of that option. */
extern UserTable *table_create_beside(const UserTable *table, OptionId id, const char *suffix,
									  const char *what, const char *columns, const char *comment);

extern const char *table_comment(const UserTable *table);
extern void table_set_comment(const UserTable *table, const char *comment);

#define EVERY_COLUMN PG_UINT32_MAX

/* That the columns of the aliases t and f differ. `columns` has a bit for each of `fresh`'s that counts. */
extern const char *rows_differ(const Rows *fresh, uint32 columns);

/* The names of those, each after the prefix, with commas between. */
extern const char *column_names(const Rows *fresh, uint32 columns, const char *prefix);

/*
 * Make the table's rows the fresh ones, and return how many changed. `same` pairs a row t with its f. One that
 * stays keeps its place, and with it any columns that the user added.
 */
extern int64 table_replace(const UserTable *table, Rows *fresh, const char *same);

/* The time of a change that has no date: the option's, the site's, or else this very moment. */
extern TimestampTz load_time(const Question *question);

/* The table of jobs (load_job_table.c): create it or bring it up to date, and lock it. */
extern void job_table_prepare(Question *question);

/* The zone in which its first jobs were read, or NULL. */
extern const char *job_table_zone(const UserTable *table);

/* Whether it has a valid index whose definition has this text. */
extern bool table_has_index(const UserTable *table, const char *part);

/* The end of its row `t`, as its index has it. */
#define JOB_UNTIL "coalesce(t.ended, 'infinity')"

/* The time of which it has all jobs (load_windows.c) */
typedef struct LoadedTime
{
	JobWindows windows; /* of the table, with this load; none if only files have ever been loaded */

	/* What ran or waited before a gap has ended, nobody knows how. */
	bool is_before_gap; /* so this holds of the load's jobs */
	bool is_after_gap;	/* and here of the table's, unless the load has them */
} LoadedTime;

extern JobWindows kept_windows(const UserTable *jobs);

/* Before the jobs are stored. A gap beside them gets a warning. */
extern LoadedTime find_loaded_time(Question *question, const UserTable *jobs, Period wanted);

/* Its rows (load_jobs.c) */
typedef struct JobsReach
{
	TimestampTz latest;		/* that any job tells of; DT_NOBEGIN if there is none */
	TimestampTz first_open; /* when one that was left running was last seen, or DT_NOEND */
} JobsReach;

extern JobsReach jobs_reach(const Question *question, const UserTable *table);

typedef struct StoredJobs
{
	int64 count;		  /* that were added or updated */
	TimestampTz all_over; /* by when all of the files' jobs were; DT_NOEND if some are not */
} StoredJobs;

/* New jobs that lie outside `wanted` are left out. */
extern StoredJobs store_jobs(Question *question, const UserTable *table, Period wanted,
							 const LoadedTime *loaded);

/* A site's other files, beside the table of jobs (load_site.c) */

/* Before the jobs are stored. Returns false if the table has a later state of the site, which stays. */
extern bool store_site(Question *question, const char *cluster, const UserTable *jobs);

/* After that, if there are any. */
extern void store_windows(const Question *question, const UserTable *jobs, JobWindows windows);

/* After jobs of other files were stored: drop what no longer tells of the table. */
extern void site_outdate(const UserTable *jobs, TimestampTz all_over);

/* Its name in the site's settings, or NULL (load_nodes.c). */
extern const char *cluster_of(Question *question);

/* Before a table of jobs gets its first site: refuse to replace another cluster's nodes and shares (load_nodes.c). */
extern void check_same_cluster(Question *question, const char *cluster);

/* These return a sentence about what they did, or NULL (load_shares.c, load_nodes.c). */
extern const char *store_shares(Question *question);
extern const char *store_nodes(Question *question, const char *cluster);

/* After the nodes, beside whose table they go (load_events.c). */
extern void store_events(Question *question, bool is_latest);

#endif
