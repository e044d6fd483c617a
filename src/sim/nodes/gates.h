/*
 * Jobs that wait for others, and arrays that run only so many tasks at once.
 *
 * Every dependency is met when the other job ends, and one on an array when all its tasks have. A
 * job that the set lacks has ended. Slurm's kinds `after` and `aftercorr` may really be met
 * sooner.
 */
#ifndef FAIRSHARE_SIM_NODES_GATES_H
#define FAIRSHARE_SIM_NODES_GATES_H

#include "sim/nodes/node_job.h"

/* The jobs that an id names: the runs of one job, or the tasks of one array. */
typedef struct Gate
{
	const char *id;
	int unfinished;
	int running;
	bool wanted; /* by a job that a plan follows */
	bool doomed; /* some of them wait, directly or not, for jobs that wait for each other */
} Gate;

typedef NameTable Gates;

extern void gates_init(Gates *gates);

/* A job is there, and has not ended. */
extern void gates_enter(Gates *gates, NodeJob *job);
extern void gates_leave(const NodeJob *job); /* without having run */
extern void gates_note_start(const NodeJob *job);
extern void gates_note_end(const NodeJob *job);

static inline bool
gate_is_shut(const Gate *gate)
{
	return gate->unfinished > 0;
}

static inline bool
gate_is_doomed(const Gate *gate)
{
	return gate->doomed;
}

/* The first of its dependencies that blocks the job, or NULL. A job that needs only one of them is blocked if all block. */
static inline const Gate *
gate_blocking(const NodeJob *job, bool (*blocks)(const Gate *))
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
static inline const Gate *
gate_awaited(const NodeJob *job)
{
	return gate_blocking(job, gate_is_shut);
}

/* After gates_find_cycles: one by which the job can never start, or NULL. */
static inline const Gate *
gate_dooming(const NodeJob *job)
{
	return gate_blocking(job, gate_is_doomed);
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
	return job->array_gate && job->details->throttle > 0 &&
		   job->array_gate->running >= job->details->throttle;
}

typedef VECTOR(int) JobOrder;

/* Among all the jobs that have entered: mark those that a cycle keeps from ending. Returns the other jobs, each after those that it needs. */
extern JobOrder gates_find_cycles(Gates *gates, const NodeJob *jobs, int count);

#endif
