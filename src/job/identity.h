/*
 * Which rows are the same job. They have the same id, and do not differ in cluster or submission. Besides:
 *
 * - Slurm's rows with submissions are one, unless one run ends before the other starts or they list separate tasks.
 * - Slurm's rows without them need the same owner, and runs that start together or overlap.
 * - A user's own rows must be of two exports, and not differ in start or share (see repeats.c).
 */
#ifndef FAIRSHARE_JOB_IDENTITY_H
#define FAIRSHARE_JOB_IDENTITY_H

#include "job/record.h"

/* The tasks in a list such as 1,4-400:3%2], which follows the bracket in an array's id. */
typedef struct TaskList
{
	int64 count; /* NO_COUNT if Slurm cut the list short */
	int64 first;
	int64 last;
	int64 throttle; /* or NO_COUNT */
} TaskList;

/* Returns false if it is no such list. */
extern bool task_list_read(Span text, TaskList *list);

/* The list of an id such as 13_[1-8%3] or 13[1-8], if it has one that is whole; otherwise no data. */
extern Span task_list_of(Span id, TaskList *list);

/* How many jobs a waiting row stands for: those that its id lists, or else those `told`, and at least one. */
extern int64 waiting_tasks(Span id, int64 told);

/* One item of such a list. */
typedef struct TaskRange
{
	int64 first;
	int64 last;
	int64 stride;
} TaskRange;

/* Move past one. Returns false if it is none. */
extern bool task_range_take(Span *text, TaskRange *range);

/* Both are unknown for a row that has no identity. */
typedef struct JobIds
{
	Span job_id;
	int64 raw_id;
} JobIds;

/* Rows of one job have one of these two keys in common. Either may be empty. */
typedef struct JobKeys
{
	Span name;
	Span number;
} JobKeys;

extern JobKeys job_keys(JobIds ids);

/*
 * From 0 to parts - 1, and equal for rows of one job, provided that both have a JobID or neither.
 * Rows with no identity are spread by their `position`.
 */
extern int job_part(JobIds ids, int position, int parts);

/* With `one_run`, all runs of a submission are the same job. */
extern bool same_job(const JobRecord *a, const JobRecord *b, bool one_run);

/* Two that are not known, or were not read, are the same. */
extern bool same_amount(const JobRecord *a, const JobRecord *b);

/* Whether one row shows a run under way, and the other the same run over. */
extern bool is_run_seen_twice(const JobRecord *a, const JobRecord *b);

/* How far the row shows the job to have run; NO_TIME if it does not. */
extern TimestampTz job_reached(const JobRecord *job);

/* Whether `later` starts within the job's run. sacct -T cuts a run to each export's window. */
extern bool job_overlaps_later(const JobRecord *job, const JobRecord *later);

/* The seconds by which `b` is `a` with its times read in another zone; 0 if it is not. */
extern int zone_shift(const JobRecord *a, const JobRecord *b);

#endif
