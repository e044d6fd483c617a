/* The jobs of an answer, whether of files or of a table. */
#ifndef FAIRSHARE_ANSWER_JOBS_H
#define FAIRSHARE_ANSWER_JOBS_H

#include "answer/input/table_jobs.h"
#include "share/usage.h"

#define ALL_TIME ((Period){DT_NOBEGIN, DT_NOEND})

typedef struct Jobs
{
	Question *question;
	JobInputs inputs;

	/* One of these four has them; but a loaded site has its queue on a pile, and its past in rows. */
	Pile *pile;
	JobTable *rows;
	const ShareUsage *summary;			   /* a table has only sums of them */
	const struct TimelineTable *timelines; /* or their use over time */

	const UserTable *table; /* unless they are all on a pile */
	const char *only;		/* a condition that its rows must meet besides, or NULL */
} Jobs;

extern Jobs *jobs_open(Question *question);

/* Whether the inputs say in which reservation each job ran. */
extern bool inputs_name_reservations(JobInputs inputs);

/* At least those that ran in one; NULL if the jobs do not say. */
extern const Jobs *jobs_in_reservations(const Jobs *jobs);

/* Whether all inputs have the role's column, and whether any has. A blank file lacks nothing, and has nothing. */
extern bool jobs_have(const Jobs *jobs, Role role);
extern bool some_jobs_have(const Jobs *jobs, Role role);

static inline bool
jobs_have_times(const Jobs *jobs)
{
	return jobs_have(jobs, ROLE_STARTED) && jobs_have(jobs, ROLE_ENDED);
}

/* The first input that has none of these roles, or NULL. */
extern const char *jobs_without(const Jobs *jobs, Roles roles);

/* Errors unless all have that column. `field` is its name in sacct; `purpose` a clause: "so no job is known to wait". */
extern void jobs_require(const Jobs *jobs, Role role, const char *field);
extern void jobs_require_status(const Jobs *jobs, const char *purpose);
extern void jobs_require_times(const Jobs *jobs);

/* Whether some are Slurm's output, or in a table that load made. */
extern bool jobs_may_be_of_slurm(const Jobs *jobs);

/* A sentence on how to give what the role stands for: by these fields of sacct, or by naming a column. */
extern const char *jobs_remedy(const Jobs *jobs, Role role, const char *fields);

/* As jobs_require_status, but only if they lack it for being a scheduler's log. */
extern void jobs_refuse_log(const Jobs *jobs, const char *purpose);

/* The first input, if all show only the jobs that had not ended; or NULL. */
extern const char *jobs_only_of_queue(const Jobs *jobs);

/* Whether the amounts are known to be cpus. */
extern bool jobs_count_cpus(const Jobs *jobs);

/* Where the job of that `line` is, for a message. For NO_COUNT it is the first input. */
extern const char *jobs_place(const Jobs *jobs, int64 line);

/* The condition on the table's rows: that of a period, which may be NULL, and that they are not on the pile. */
extern const char *jobs_condition(const Jobs *jobs, const char *of_period);

/*
 * Give each job once, in no order: at least all that ran in the period. The job and the current memory
 * context may go after each call.
 */
typedef void (*JobVisitor)(const Job *job, void *state);

extern void jobs_visit(const Jobs *jobs, Period period, JobVisitor visit, void *state);

/* The same for those on the pile, with a call, which may be NULL, after each part. All runs of a job are in one part. */
extern void jobs_visit_parts(const Jobs *jobs, JobVisitor visit, void (*after)(void *state),
							 void *state);

/* And for a table's rows that meet a condition, which may be NULL. `period` is that of job_table_read. */
extern void jobs_visit_rows(const Jobs *jobs, const char *condition, Period period,
							JobVisitor visit, void *state);

#endif
