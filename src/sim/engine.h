/*
 * The one event loop. It knows when jobs come, start and end. What they hold is the machine's
 * business, and when they should start is the scheduler's.
 */
#ifndef FAIRSHARE_SIM_ENGINE_H
#define FAIRSHARE_SIM_ENGINE_H

#include "common/memory.h"
#include "lib/ilist.h"
#include "sim/cpus/workload.h"

/* A job from its submission to its termination. It holds from `start` for its `prediction`. */
typedef struct Task
{
	dlist_node link; /* the scheduler's; after its termination, among the spare */
	const SimJob *job;
	int64 start;
	int64 prediction;
	int32 first_prediction; /* these three are the scheduler's */
	int32 expiries;
	int32 arrival; /* its number among the jobs that have joined the queue */
	int32 event;   /* its place in the heap of events, or -1 */
	int64 serial;  /* of its start event, and then of its termination */
} Task;

#define task_of(node) dlist_container(Task, link, node)

typedef struct Engine Engine;

/* What jobs run on. Each kind also tells its schedulers what fits, now and later. */
typedef struct SimMachine
{
	void (*advance)(Engine *engine);				   /* to the engine's `now` */
	void (*reserve)(Engine *engine, const Task *task); /* from its start, for its prediction */
	void (*start)(Engine *engine, Task *task, bool reserved);
	void (*release)(Engine *engine, const Task *task);

	/* A job that ends as predicted is free before that second's other events. Must it be told? */
	bool releases_early;
} SimMachine;

typedef struct Scheduler
{
	void (*submitted)(Engine *engine, Task *task);
	void (*due)(Engine *engine, Task *task); /* the time that it asked for has come */
	void (*terminated)(Engine *engine, Task *task);

	/* The next prediction of a job that has outrun the last. */
	int64 (*expired)(Engine *engine, Task *task);
} Scheduler;

/* Begin with the first three set, and the rest zero. */
struct Engine
{
	const SimMachine *machine;
	const Scheduler *scheduler;
	int64 now;
	bool stopped; /* set it, and no further event is handled */
	VECTOR(struct Event) events;
	int64 serial;
	dlist_head spare_tasks;
};

/* Handle what comes before the job's submission, and then that. Jobs come in order. */
extern void engine_submit(Engine *engine, const SimJob *job);

/* Handle every event before that time. */
extern void engine_run(Engine *engine, int64 until);

/* For a run that begins from a given state: a job that is there already, of which nobody is told. */
extern Task *engine_admit(Engine *engine, const SimJob *job);

/* Start a job now. If it is `reserved`, the machine holds its room already. */
extern void engine_start(Engine *engine, Task *task, bool reserved);

/* A running job ends now, and its scheduler is not told; or its runtime or prediction has changed. */
extern void engine_interrupt(Engine *engine, Task *task);
extern void engine_move_end(Engine *engine, Task *task);

/* Make a waiting job due at that time, instead of any other; the first also holds for it from then. */
extern void engine_reserve(Engine *engine, Task *task, int64 start);
extern void engine_wake(Engine *engine, Task *task, int64 time);

#endif
