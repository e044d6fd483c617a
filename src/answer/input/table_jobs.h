/* The rows of a table as the records that the same rows of a CSV file would be. */
#ifndef FAIRSHARE_ANSWER_TABLE_JOBS_H
#define FAIRSHARE_ANSWER_TABLE_JOBS_H

#include "answer/input/tables.h"

/* A count that is NULL, and is taken for none. */
typedef enum CountGap
{
	GAP_CPUS,
	GAP_MEMORY,
	GAP_TYPED_GPUS, /* though the row names a type */
	GAP_GPUS,		/* which is how many tables say that a job has none */
	GAPS,
} CountGap;

typedef struct Job
{
	JobRecord record; /* its text is in the server's encoding */
	uint8 gaps;		  /* a bit for each CountGap of its row */
	bool skips_gpus;  /* it has some in a column that is not read */
} Job;

typedef struct JobTable JobTable;

/* It reads the columns that the question's needs call for. */
extern JobTable *job_table_open(Question *question, const UserTable *table);

/* Leave out the GPUs' utilization, with a caveat, if it may be in fractions. This reads the table (gpu_column.c). */
extern void job_table_check_gpu_use(JobTable *jobs);
extern bool job_table_field_is_null(const JobTable *jobs, int number);

/* Give the caveats about its columns. */
extern void job_table_tell(const JobTable *jobs);

/* It follows "3 jobs". */
extern const char *job_table_gap_in_words(const JobTable *jobs, CountGap gap);

/* Whether a row that this process has read has a count of GPUs, so that NULL means none. */
extern bool job_table_counts_gpus(const JobTable *jobs);

/* Whether it has the columns that load makes. */
extern bool job_table_is_loaded(const JobTable *jobs);

extern Roles job_table_roles(const JobTable *jobs);

/* The expressions of a row, with commas between. */
extern const char *job_table_columns(const JobTable *jobs);

/* How many those are. */
extern int job_table_width(const JobTable *jobs);

/* The type of one of them, and its column's position in the table. */
extern Oid job_table_field(const JobTable *jobs, int number, int *position);

/* Its expression, before the cast to that type. */
extern const char *job_table_field_sql(const JobTable *jobs, int number);

/* A condition that every job meets which ran in the period; NULL if the planner could use none. */
extern const char *job_table_condition(const JobTable *jobs, Period period);

/* Likewise for those that started or waited in it, or ended in it. */
extern const char *job_table_wait_condition(const JobTable *jobs, Period period);

/* One that every job meets which ran in a reservation, if the needs have those; NULL if no column tells. */
extern const char *job_table_reservation_condition(const JobTable *jobs);

/* And for those that were submitted in it, or before it and were not over by then, or at no known time. */
extern const char *job_table_submit_condition(const JobTable *jobs, Period period);

/* The statuses by which those two leave out an earlier job, as SQL. */
#define USUAL_ENDS "'{completed,failed,cancelled,timeout,finished,done}'"

/*
 * The job of a row; its text lasts as long as the row and the current memory context. A cell that cannot be
 * read is an error only if the job's times do not put it outside `period`.
 */
extern void job_table_read(JobTable *jobs, const NullableDatum *row, Period period, Job *job);

/* Which row a job is, for a message. */
extern const char *job_table_place(const char *table, const JobRecord *job);

#endif
