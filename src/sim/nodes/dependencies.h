/*
 * Jobs that wait for others, and arrays that run only so many tasks at once.
 *
 * Every dependency is met when the other job ends, and one on an array when all its tasks have. A
 * job that the set lacks has ended. Slurm's kinds `after` and `aftercorr` may really be met
 * sooner.
 */
#ifndef FAIRSHARE_SIM_NODES_DEPENDENCIES_H
#define FAIRSHARE_SIM_NODES_DEPENDENCIES_H

#include "sim/nodes/node_job.h"

/* The jobs that an id names: the runs of one job, or the tasks of one array. */
typedef struct NamedJobs
{
	const char *id;
	int unfinished;
	int running;
	bool wanted; /* by a job that a plan follows */
	bool doomed; /* some of them wait, directly or not, for jobs that wait for each other */
} NamedJobs;

typedef NameTable Dependencies;

extern void dependencies_init(Dependencies *dependencies);

/* A job is there, and has not ended. */
extern void dependencies_enter(Dependencies *dependencies, NodeJob *job);
extern void dependencies_leave(const NodeJob *job); /* without having run */
extern void dependencies_note_start(const NodeJob *job);
extern void dependencies_note_end(const NodeJob *job);

static inline bool
are_unfinished(const NamedJobs *named)
{
	return named->unfinished > 0;
}

static inline bool
are_doomed(const NamedJobs *named)
{
	return named->doomed;
}

/* The first of its dependencies that blocks the job, or NULL. A job that needs only one of them is blocked if all block. */
static inline const NamedJobs *
dependency_blocking(const NodeJob *job, bool (*blocks)(const NamedJobs *))
{
	if (job->after == NULL)
		return NULL;

	bool needs_all = !job->details->after_any;

	for (int i = 0; i < job->details->after.count; i++)
	{
		if (needs_all && blocks(job->after[i]))
			return job->after[i];
		if (!needs_all && !blocks(job->after[i]))
			return NULL;
	}
	return needs_all ? NULL : job->after[0];
}

/* The first that the job still waits for, or NULL. */
static inline const NamedJobs *
dependency_awaited(const NodeJob *job)
{
	return dependency_blocking(job, are_unfinished);
}

/* After dependencies_find_cycles: one by which the job can never start, or NULL. */
static inline const NamedJobs *
dependency_dooming(const NodeJob *job)
{
	return dependency_blocking(job, are_doomed);
}

/* It waits for the jobs of its name, which a set does not have. */
static inline bool
is_singleton(const NodeJob *job)
{
	return job->details->after_kind && strcmp(job->details->after_kind, "singleton") == 0;
}

static inline bool
job_is_throttled(const NodeJob *job)
{
	return job->array && job->details->throttle > 0 &&
		   job->array->running >= job->details->throttle;
}

typedef VECTOR(int) JobOrder;

/* Among all the jobs that have entered: mark those that a cycle keeps from ending. Returns the other jobs, each after those that it needs. */
extern JobOrder dependencies_find_cycles(Dependencies *dependencies, const NodeJob *jobs,
										 int count);

#endif
