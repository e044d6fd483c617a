/*
 * schedule_jobs: finished, running and waiting jobs together.
 *
 * Stored, the jobs lie in order of submission and id. Their ids follow, and then what they share:
 * owners, shares, requests and the text of common details, each in the order of its first use.
 */
#ifndef FAIRSHARE_SIM_NODES_JOBS_H
#define FAIRSHARE_SIM_NODES_JOBS_H

#include "sim/nodes/details.h"

/* A finished job takes some 300 bytes of text, and no more than 1 GB can be dumped. */
#define MAX_SCHEDULE_JOBS 3000000

typedef enum SharedKind
{
	SHARED_OWNER,
	SHARED_SHARE,
	SHARED_REQUEST,
	SHARED_DETAILS,
	SHARED_KINDS,
} SharedKind;

/* What is not known is NO_TIME or NO_DURATION. */
typedef struct StoredJob
{
	TimestampTz submitted;
	TimestampTz started;
	TimestampTz ended;
	int64 time_limit; /* in seconds */
	OwnDetails own;
	int64 id;					/* its offset in the value */
	int32 shared[SHARED_KINDS]; /* positions */
} StoredJob;

typedef struct ScheduleJobs
{
	ValueHeader header;
	int32 count;
	int32 shared_at; /* an offset */
	int32 shared_counts[SHARED_KINDS];
	StoredJob jobs[FLEXIBLE_ARRAY_MEMBER];
} ScheduleJobs;

extern const ValueType schedule_jobs_type;

/* A job as the user gives it. */
typedef struct GivenJob
{
	Span id;
	Span share;
	Span owner;
	TimestampTz submitted;
	TimestampTz started;
	TimestampTz ended;
	double time_limit;	 /* seconds; NaN for NULL */
	const void *request; /* stored; this and the details may be NULL */
	const JsonNode *details;
} GivenJob;

extern void *schedule_jobs_builder(void);
extern void schedule_jobs_add(void *builder, const GivenJob *given);
extern void *schedule_jobs_build(void *builder);

/* Give another id to the job that was added at that position, from 0. */
extern void schedule_jobs_rename(void *builder, int position, Span id);

/* How many were submitted up to and at that time. */
extern int stored_count_until(const ScheduleJobs *stored, TimestampTz time);

/* A stored value opened for use. */
typedef struct JobSet
{
	const ScheduleJobs *stored;
	Span *shared[SHARED_KINDS];
	CommonDetails *details;
	bool is_linked; /* some job depends on others, or has a throttle */
} JobSet;

extern JobSet *job_set_open(const ScheduleJobs *stored);

static inline const char *
stored_id(const JobSet *set, const StoredJob *job)
{
	return (const char *) set->stored + job->id;
}

/* A name, or a stored request; NULL if the job has none. */
static inline const char *
stored_part(const JobSet *set, const StoredJob *job, SharedKind kind)
{
	return set->shared[kind][job->shared[kind]].data;
}

static inline const CommonDetails *
stored_details(const JobSet *set, const StoredJob *job)
{
	return &set->details[job->shared[SHARED_DETAILS]];
}

/* Of a finished job, in a run's whole seconds. */
static inline int32
stored_runtime(const StoredJob *job)
{
	int64 seconds = (job->ended - job->started) / USECS_PER_SEC;

	return (int32) Min(Max(seconds, 1), PG_INT32_MAX);
}

/* Since when it had been free to start, as far as was known by that time. */
static inline TimestampTz
stored_ready_since(const StoredJob *job, TimestampTz by)
{
	const TimestampTz times[] = {job->own.eligible, job->own.accruing, job->own.not_before};
	TimestampTz since = job->submitted;

	for (size_t i = 0; i < lengthof(times); i++)
		if (times[i] <= by)
			since = Max(since, times[i]);
	return since;
}

/* Of a job that was submitted by that time. A further run waits from the end of the one before. */
extern bool stored_is_waiting(const JobSet *set, const StoredJob *job, TimestampTz time);

/* All its details as an object (jobs_text.c). */
extern void stored_write_details(StringInfo out, const char *key, const JobSet *set,
								 const StoredJob *job);

#endif
