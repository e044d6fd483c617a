/*
 * From a run and its events to rows. A phase is a time in which it held the same resources, so a run
 * that changed its size or was suspended has several, and each is a row.
 */
#ifndef FAIRSHARE_JOB_PHASES_H
#define FAIRSHARE_JOB_PHASES_H

#include "job/events.h"

/* A run holds its nodes this much longer than its own clock shows, at most: for prologues and the like. */
#define RUN_OVERHEAD (10 * USECS_PER_MINUTE)

typedef VECTOR(JobRecord) JobRecords;

typedef struct LoggedRun
{
	JobRecord job; /* as its own record tells it. With MARK_OPEN that is the record of its start */
	RunEvents events;
	TimestampTz seen;	/* until when the logs go on, or NO_TIME */
	bool has_successor; /* the job has started again */
} LoggedRun;

/* The first of its events that ends it, or NULL. */
extern const RunEvent *run_stop(const LoggedRun *run);

/* Add its rows. The first keeps in its details all that run_of_row needs. */
extern void run_add_phases(LoggedRun *run, JobRecords *rows);

/* The run that any row but a later phase stands for. `details` are its run_details. */
extern LoggedRun run_of_row(const JobRecord *row, const JsonNode *details);

#endif
