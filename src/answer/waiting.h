/* The jobs of a question as the set that a plan is made of. The queue, why and the backtest begin here. */
#ifndef FAIRSHARE_ANSWER_WAITING_H
#define FAIRSHARE_ANSWER_WAITING_H

#include "answer/scheduling.h"
#include "answer/study.h"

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

typedef struct Waiting
{
	const Scheduling *scheduling;
	Period past; /* in which the jobs ended that are learned from */
	Shown shown;
	const ScheduleJobs *set;
	VECTOR(KnownJob) subjects; /* those that `why` may be about, whether or not the set has them */
} Waiting;

/* Read the jobs, with a caveat for whatever is left out or assumed. */
extern Waiting *waiting_open(Question *question);

/* At the question's present. */
extern Site *waiting_site(const Waiting *waiting);

/* Whether `meant` is this id, or that of the array of which it names a task or a list of tasks. */
extern bool id_is_meant(const char *id, const char *meant);

#endif
