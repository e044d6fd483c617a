/* What a job's state says, in Slurm's words or in those that users' own tables have. */
#ifndef FAIRSHARE_JOB_STAGE_H
#define FAIRSHARE_JOB_STAGE_H

#include "job/record.h"

typedef enum JobStage
{
	STAGE_UNKNOWN,
	STAGE_WAITING,
	STAGE_STARTED,
	STAGE_FINISHED,
} JobStage;

extern JobStage stage_of_state(Span state);

/* By its state or, if that does not tell, by its times. */
extern JobStage job_stage(const JobRecord *job);

/* Whether a job may run again after a run that ended so. */
extern bool state_allows_rerun(Span state);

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

#endif
