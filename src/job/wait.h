/* What a wait is: the rule for one run of a job. docs/waits.md states it. */
#ifndef FAIRSHARE_JOB_WAIT_H
#define FAIRSHARE_JOB_WAIT_H

#include "job/stage.h"

/* What is not known is NO_TIME. */
typedef struct QueuedRun
{
	TimestampTz queued;
	TimestampTz eligible;
	TimestampTz started;
	TimestampTz ended;
} QueuedRun;

/* A further run of one submission joins the queue when the job's run before it has ended. */
extern TimestampTz run_queued_after(const QueuedRun *run, const QueuedRun *before);

/* In microseconds; NO_DURATION unless it started in the period. */
extern int64 run_wait(const QueuedRun *run, Period period);

/* Whether it was in the queue in the period's last instant. */
extern bool run_is_waiting(const QueuedRun *run, Period period);

/* A row of jobs, as far as it bears on waits. */
typedef struct WaitingRow
{
	QueuedRun run; /* without a scheduler's estimates */
	uint8 stage;   /* a JobStage */
	bool lacks_start;
	bool lacks_wait; /* its start only stands in for one */
	bool goes_on;	 /* from an earlier row, without having waited again */
	bool is_resized; /* so that the next row goes on from it */
	bool is_final;	 /* by its state, so that a next row with its id is another task */
} WaitingRow;

/* Whether a job's details, as text or as jsonb, may bear on that. To parse them costs more than all the rest. */
extern bool may_tell_of_wait(Span details, const JobRecord *job);

/* `stage` is as judged_stage gives it. */
extern WaitingRow waiting_row(const JobRecord *job, JobStage stage);

/* Take account of the row before it, of the same job. */
extern WaitingRow waiting_row_after(const WaitingRow *row, const WaitingRow *before);

/* What becomes of a row in a period. Those before FATE_STARTED get a caveat. */
typedef enum WaitFate
{
	FATE_UNDATED,
	FATE_NO_START,
	FATE_WITHDRAWN,
	FATE_ODD_STATUS,
	FATE_EARLY, /* it started, but before its submission */
	FATE_STARTED,
	FATE_WAITING,
	FATE_NONE, /* it is of another time */
} WaitFate;

extern WaitFate wait_fate(const WaitingRow *row, Period period);

#endif
