/* The jobs, from files or from a table, as one query with the same columns. */
#ifndef FAIRSHARE_CLI_JOBS_H
#define FAIRSHARE_CLI_JOBS_H

#include "sources.h"

typedef struct Jobs
{
	bool from_files;	 /* then the query is of one batch, which is bound to $batch */
	bool as_records;	 /* they are the extension's: one submission may have several runs */
	const char *summary; /* if a table has only summaries of them, an expression for their sum */
	bool with_resources;
	bool with_qos;		   /* which is read with the resources too */
	bool with_time_limits; /* in `estimate`, which a replay has anyway */

	/*
	 * In parentheses, with: share, account, partition, owner, bare_owner (which may be a share's
	 * name), status, reason, eligible, details, amount, tasks, started, ended, elapsed, id,
	 * submitted, runtime, estimate, qos, cluster, job_id and line. With resources also: request and allocation;
	 * and of a table has_gap, if its column of GPUs or memory is NULL, and is_bare, if it has cpus but no
	 * list. For a replay, a table has has_gpus. Files have fields.
	 */
	const char *query;
	const char *whole; /* the same without the filters */
	const char *shown; /* the condition on jobs that messages may speak of; NULL for all */
} Jobs;

extern Jobs jobs;

/* Before the jobs are opened. Without it, only their cpus are read. */
extern void jobs_want_resources(void);

/* Read the files, for that purpose of read_jobs_piece; or look at the table. */
extern void jobs_open(const char *purpose, JobsWanted wanted);

/* Whether all files have the role's column, and whether any has. */
extern bool jobs_have(const char *role);
extern bool some_jobs_have(const char *role);

/* The table, or the first file, that has neither a list of resources nor the role, which may be NULL. NULL if there is none. */
extern const char *jobs_blind_to(const char *role);

/* The first file of one of these formats, which end in NULL; and with `all`, only if every file is. */
extern const char *jobs_of_format(const char *const *formats, bool all);

/* The first file, if all show only the jobs that had not ended. */
extern const char *jobs_only_of_queue(void);

/* End the command unless all have a status. `purpose` is a clause: "so no job is known to wait". */
extern void jobs_require_status(const char *purpose);

/* The same, but only if they lack it for being a scheduler's log. */
extern void jobs_refuse_log(const char *purpose);

/* Whether the amounts are known to be cpus. */
extern bool jobs_count_cpus(void);

/* The table, or the first file that lacks it. */
extern const char *jobs_without(const char *role);

/* Where the job of that `line` is, for a message. It may be NULL. */
extern const char *jobs_place(const char *line);

#endif
