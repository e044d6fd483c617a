/* What a job's state says, in Slurm's words or in those that users' own tables have. */
#ifndef FAIRSHARE_JOB_STAGE_H
#define FAIRSHARE_JOB_STAGE_H

#include "job/record.h"
#include "share/ledger.h"

typedef enum JobStage
{
	STAGE_UNKNOWN,
	STAGE_WAITING,
	STAGE_STARTED,
	STAGE_FINISHED,
} JobStage;

extern JobStage stage_of_state(Span state);

/* The statuses that count as executing and as queued: as the user has listed them, and without that. */
typedef struct StatusLists
{
	JobStates given;
	JobStates usual;
} StatusLists;

/*
 * Whether a job waits, runs or is over: by the lists, which may be NULL; or else by its state; or else by its
 * times. It is not known if its state is a word that says nothing and it has no times, or one that the
 * lists leave out.
 */
extern JobStage judged_stage(const JobRecord *job, const StatusLists *lists);

/* The same for a reader, to which a job waits unless it is known not to. */
extern JobStage job_stage(const JobRecord *job);

/* It waits, so a start and an end in its row are yet to be. */
static inline bool
job_has_only_estimates(const JobRecord *job)
{
	return job->elapsed <= 0 && stage_of_state(job->state) == STAGE_WAITING;
}

/* The name of the one that it runs in or asks for; empty for none. */
extern Span job_reservation(const JobRecord *job);

/* It runs or has run, and does not say since when. */
extern bool job_lacks_start(const JobRecord *job, JobStage stage);

/* It has started, but holds nothing for now. */
extern bool job_is_suspended(const JobRecord *job, const StatusLists *lists);

/* Whether a job may run again after a run that ended so. */
extern bool state_allows_rerun(Span state);

/* The opposite, but not of a state that says nothing. */
extern bool state_rules_out_rerun(Span state);

/*
 * Older sacct gives a job that never left the queue its end for a start. `nodes` and `allocation` are what its
 * row says that it held, and are empty if it does not tell.
 */
extern bool job_ended_in_queue(const JobRecord *job, Span nodes, Span allocation);

/* It still runs, so an end after `at` is yet to be: its start plus its limit, or a date that stands for none. */
extern bool job_ends_after(const JobRecord *job, TimestampTz at, const StatusLists *lists);

/* What a reason for waiting says that the job itself waits for. */
typedef enum JobObstacle
{
	OBSTACLE_NONE,
	OBSTACLE_HOLD,
	OBSTACLE_DEPENDENCY,
	OBSTACLE_FAILED_DEPENDENCY,
	OBSTACLE_BEGIN_TIME,
} JobObstacle;

extern JobObstacle obstacle_of_reason(Span reason);

/* The same, unless its state tells of a hold. */
extern JobObstacle job_obstacle(const JobRecord *job);

/* Of a job that waits: what it waits for after `at`, other than the cluster. Its details have their say too. */
extern JobObstacle waiting_obstacle(const JobRecord *job, TimestampTz at);

#endif
