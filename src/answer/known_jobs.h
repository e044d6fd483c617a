/* The ids by which a plan knows its jobs. */
#ifndef FAIRSHARE_ANSWER_KNOWN_JOBS_H
#define FAIRSHARE_ANSWER_KNOWN_JOBS_H

#include "job/stage.h"

/* What is kept of a job beside the set. Its times are those that the plan takes, or NO_TIME. */
typedef struct KnownJob
{
	const char *id; /* no other job has it */
	const char *given_id;
	const char *cluster; /* these two may be NULL */
	const char *status;
	int64 raw_id;
	int64 line;
	TimestampTz submitted;
	TimestampTz started;
	TimestampTz ended;
	int position; /* in the order in which they were added to the set; -1 if it was not */
	JobStage stage;
	bool is_suspended;
} KnownJob;

/* Change the ids that would stand for two jobs. It reorders them. Equal clusters must be the same pointer. */
extern void known_jobs_name(KnownJob *jobs, int count);

/* Whether `meant` is this id, or that of the array of which it names a task or a list of tasks. */
extern bool id_is_meant(const char *id, const char *meant);

#endif
