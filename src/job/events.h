/*
 * What a log tells of a run between its start and its end. Each event travels as a job record with
 * MARK_EVENT, so that it meets the job's other rows, whatever the file that they are in.
 */
#ifndef FAIRSHARE_JOB_EVENTS_H
#define FAIRSHARE_JOB_EVENTS_H

#include "common/memory.h"
#include "job/record.h"

/* Events of one moment take effect in this order. */
typedef enum EventKind
{
	EVENT_PAST_SIZE, /* worked back from a later record, for when the log begins after the change */
	EVENT_OWN_SIZE,	 /* from here on it has the size that the run's own record tells */
	EVENT_SIZE,
	EVENT_SUSPENDED,
	EVENT_RESUMED,
	EVENT_TIME_LIMIT,
	EVENT_REQUEUED, /* these three end a run, unless a record of its end does */
	EVENT_CANCELLED,
	EVENT_ABORTED,
	EVENT_LOG_END, /* of no job: a run without an end is known to have gone on until then */
	EVENT_KINDS,
} EventKind;

typedef struct RunSize
{
	int64 cpus;
	int64 nodes;
	double amount;
	Span allocation;
} RunSize;

typedef struct RunEvent
{
	EventKind kind;
	TimestampTz at;
	RunSize size;
	int64 time_limit;
	int64 line;
} RunEvent;

typedef VECTOR(RunEvent) RunEvents;

/*
 * An event of that job, with its size and its time limit. It is of the run with the job's start or,
 * if it has none, of the run that was going on.
 */
extern JobRecord event_record(const JobRecord *job, EventKind kind, TimestampTz at);
extern RunEvent event_of_record(const JobRecord *record);

/* In order of time, and each once. */
extern void events_sort(RunEvents *events);

static inline bool
event_ends_run(const RunEvent *event)
{
	return event->kind >= EVENT_REQUEUED;
}

static inline RunSize
run_size(const JobRecord *job)
{
	return (RunSize){job->cpus, job->nodes, job->amount, job->allocation};
}

/* A table keeps them in a row's details, for the next load. */
extern void events_write(StringInfo json, const RunEvents *events);
extern void events_read(const JsonNode *array, RunEvents *events);
extern void run_size_write(StringInfo json, RunSize size);
extern RunSize run_size_read(const JsonNode *object);

/* Members of such an object, in seconds: a time's since 1970, whatever the session's zone. They may be absent, which is NO_TIME or NO_DURATION. */
extern void detail_write_time(StringInfo json, const char *key, TimestampTz time);
extern void detail_write_duration(StringInfo json, const char *key, int64 duration);
extern TimestampTz detail_time(const JsonNode *object, const char *key);
extern int64 detail_duration(const JsonNode *object, const char *key);

/* The object "run" in a row's details, or NULL. */
extern const JsonNode *run_details(const JobRecord *job);

/* Put these members, which an object without its end holds, in its place. NULL removes it. */
extern void run_details_set(JobRecord *job, StringInfo members);

#endif
