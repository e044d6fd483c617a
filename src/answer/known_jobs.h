/* The ids by which a plan knows its jobs. */
#ifndef FAIRSHARE_ANSWER_KNOWN_JOBS_H
#define FAIRSHARE_ANSWER_KNOWN_JOBS_H

#include "job/stage.h"

/* What the scheduler itself says of a job that waits. */
typedef struct SchedulerWord
{
	const char *reason; /* or NULL */
	TimestampTz start;	/* its estimate, or NO_TIME */
	bool is_recorded;	/* by the accounting, which keeps a reason after it has passed */
} SchedulerWord;

/* What is kept of a job beside the set. Its times are those that the plan takes, or NO_TIME. */
typedef struct KnownJob
{
	const char *id; /* no other job has it */
	const char *given_id;
	const char *cluster; /* these two may be NULL */
	const char *status;
	const SchedulerWord *word; /* or NULL */
	int64 raw_id;
	int64 line;
	TimestampTz submitted;
	TimestampTz started;
	TimestampTz ended;
	int position; /* in the order in which they were added to the set; -1 if it was not */
	JobStage stage;
	bool is_suspended;
	bool was_preempted; /* this run */
} KnownJob;

/* Change the ids that would stand for two jobs. It reorders them. Equal clusters must be the same pointer. */
extern void known_jobs_name(KnownJob *jobs, int count);

/* Whether `meant` is this id, or that of the array of which it names a task or a list of tasks. */
extern bool id_is_meant(const char *id, const char *meant);

/* Whether a name is the job's owner, its share, or the account or the user in that. */
extern bool user_is_meant(Span owner, Span share, const char *meant);

#endif
