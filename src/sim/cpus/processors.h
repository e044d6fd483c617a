/* The machine that is a count of processors, and its queue, as policies see them. */
#ifndef FAIRSHARE_SIM_CPUS_PROCESSORS_H
#define FAIRSHARE_SIM_CPUS_PROCESSORS_H

#include "sim/cpus/fair_order.h"
#include "sim/cpus/replay.h"
#include "sim/cpus/timetable.h"

typedef struct Replay Replay;

typedef enum Predictor
{
	PREDICT_ESTIMATE,
	PREDICT_EXACT,
	PREDICT_HISTORY,
	PREDICT_HALF,
} Predictor;

/* A policy's behaviour and its settings, which options may change in a copy. */
typedef struct Policy
{
	const char *name;
	void (*submitted)(Replay *replay, Task *task); /* it has yet to join the queue */
	void (*terminated)(Replay *replay, const Task *task);

	/* The next prediction, once one has expired. */
	int64 (*corrected)(const struct Policy *policy, const Task *task);

	const char *const *options; /* the keys that it takes */
	bool takes_tree;
	bool searches_queue;

	/* The EASY family's (easy.c) */
	Predictor predictor;
	bool incremental; /* an expired prediction grows by steps, not to the estimate at once */
	bool repredict;
	bool shortest_first;
	bool always_pass;
	bool double_head; /* the prediction of a job started in that phase is doubled */
	bool double_tail;

	/* probabilistic's */
	bool pyss;
	double threshold;
	int64 window;

	/* Fair-share order's, in seconds */
	double half_life;
	double recalculate;
} Policy;

struct Replay
{
	Engine engine;
	Policy policy;
	Schedule schedule;
	Timetable timetable; /* which knows the present */
	Queue queue;
	dlist_head running; /* in the order in which their starts were decided */
	void *state;		/* the policy's own */
	bool sweep_moved;	/* conservative's last sweep moved a reservation */

	Group **groups; /* by share of the workload */
	FairOrder *fair_order;
};

static inline int64
replay_free(const Replay *replay)
{
	return replay->schedule.cpus - replay->timetable.held;
}

static inline Group *
replay_group(const Replay *replay, const Task *task)
{
	return replay->groups[task->job->share];
}

static inline void
replay_enqueue(Replay *replay, Task *task)
{
	queue_add(&replay->queue, replay_group(replay, task), task);
}

/* Start a job that is not in the queue, holding its processors for `factor` times its prediction. */
extern void replay_start(Replay *replay, Task *task, int factor, bool backfilled);

/* The same for a queued job out of turn, and for the first of the queue for as long as that fits. */
extern void replay_backfill(Replay *replay, Task *task, int factor);
extern void replay_start_heads(Replay *replay, int factor);

/* Give a queued job a start time, or another one. It then starts whatever else happens. */
extern void replay_reserve(Replay *replay, Task *task, int64 start);

/* Fill in the schedule, which has its workload and cpus. `tree` may be NULL. */
extern void processors_run(Schedule schedule, Policy policy, const ShareTree *tree);

#endif
