/* What a job's record is to a plan: its stage and its times, what is odd about it, and its row in a set. */
#ifndef FAIRSHARE_ANSWER_PLAN_INPUT_H
#define FAIRSHARE_ANSWER_PLAN_INPUT_H

#include "answer/known_jobs.h"
#include "answer/scheduling.h"

typedef struct PlanInput
{
	const Scheduling *scheduling;
	const StatusLists *lists;
	JobNotes *notes;
	TimestampTz latest; /* a later time is taken for this one */
} PlanInput;

/* A scheduler's estimates of a start or an end are dropped. `row` stands for an id that the job lacks. */
extern KnownJob plan_input_judge(const PlanInput *input, const JobRecord *job, int64 row);

extern void plan_input_note(const PlanInput *input, const JobRecord *job, const KnownJob *known);
extern GivenJob plan_input_job(const PlanInput *input, const JobRecord *job, const KnownJob *known);

#endif
