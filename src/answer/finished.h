/* The finished jobs that replay and tune run again: which they are, how long they ran, and their order. */
#ifndef FAIRSHARE_ANSWER_FINISHED_H
#define FAIRSHARE_ANSWER_FINISHED_H

#include "answer/scheduling.h"

/* The order of the caveats, for notes_add. */
typedef enum RerunNote
{
	RERUN_NOT_OVER,
	RERUN_LEFT_OUT,
	RERUN_ALTERED,
} RerunNote;

/* What tells a run from the others of its second. */
typedef struct RunKey
{
	TimestampTz submitted;
	TimestampTz started;
	int64 number;	/* its id, or NO_COUNT */
	const char *id; /* for one with no number, and else empty */
	int64 row;
	int position; /* among those that were taken, from 0 */
} RunKey;

typedef struct FinishedJobs
{
	const Scheduling *scheduling; /* on a count of cpus, it has no machines */
	bool of_all_partitions;		  /* whatever the option `partition` says */
	JobNotes *notes;
	Period period;
	MemoryContext context;

	/* After finished_visit */
	int64 chosen;		 /* by the options, whether or not they have finished */
	bool has_bare;		 /* some of those show only their cpus, unlike the rest of their table */
	NameTable shares;	 /* of all jobs, if there is no tree */
	VECTOR(RunKey) keys; /* of those that were taken, in order */
} FinishedJobs;

typedef struct FinishedJob
{
	JobRecord record;
	Span share; /* that it is charged to */
	int64 runtime;
	int64 row;
} FinishedJob;

/* Returns whether it has taken the job. The job and the current memory context may go after each call. */
typedef bool (*FinishedVisitor)(const FinishedJob *job, void *state);

/* An error unless the jobs tell their submissions and runtimes. */
extern FinishedJobs *finished_open(const Scheduling *scheduling);

/* Give each job that the options choose and that has a submission and a runtime, and then the caveats. */
extern void finished_visit(FinishedJobs *finished, FinishedVisitor visit, void *state);

/* What can be told of those jobs beforehand, with no caveat. */
typedef struct Glance
{
	Period during; /* from the first submission to the last end; reversed if there is no job */
	bool holds_gpus;
} Glance;

extern Glance finished_glance(FinishedJobs *finished);

/* When a job really started, or NO_TIME; and when it held its resources, which may be empty or have no end. */
extern TimestampTz observed_start(const JobRecord *job);
extern Period observed_run(const JobRecord *job);

/* Whether at least half of the jobs have a start. */
static inline bool
real_waits_are_known(int64 without_start, int64 all)
{
	return all > 0 && without_start <= all / 2;
}

/* A caveat, if only some have none. */
extern void tell_of_missing_starts(Question *question, int64 without_start, int64 all);

/* The cpus of the machine that the files of jobs name; NO_COUNT if none does. */
extern int64 logged_cpus(const Jobs *jobs);

#endif
