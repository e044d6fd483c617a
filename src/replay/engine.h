/* The one event loop, as policies see it. A policy reacts to submissions and terminations. */
#ifndef FAIRSHARE_REPLAY_ENGINE_H
#define FAIRSHARE_REPLAY_ENGINE_H

#include "replay/queue.h"
#include "replay/replay.h"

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
	Policy policy;
	Schedule schedule;
	Timetable timetable; /* which knows the present */
	Queue queue;
	dlist_head running; /* in the order in which their starts were decided */
	void *state;		/* the policy's own */

	/* The rest is the engine's. */
	Group **groups; /* by share of the workload */
	struct FairOrder *fair_order;
	VECTOR(struct Event) events;
	int64 serial;
	dlist_head spare_tasks;
};

extern Policy policy_configure(const char *name, const JsonNode *options, bool with_tree);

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

/* Start a queued job now, holding its processors for `factor` times its prediction. */
extern void replay_start(Replay *replay, Task *task, int factor, bool backfilled);

/* Start the first job of the queue for as long as it fits. */
extern void replay_start_heads(Replay *replay, int factor);

/* Give a queued job a start time, or another one. It then starts whatever else happens. */
extern void replay_reserve(Replay *replay, Task *task, int64 start);

/* The policies' own pieces. */
extern void easy_submitted(Replay *replay, Task *task);
extern void easy_terminated(Replay *replay, const Task *task);
extern int64 easy_corrected(const Policy *policy, const Task *task);
extern void conservative_submitted(Replay *replay, Task *task);
extern void conservative_terminated(Replay *replay, const Task *task);
extern void probabilistic_submitted(Replay *replay, Task *task);
extern void probabilistic_terminated(Replay *replay, const Task *task);

/* Ordering the queue's groups by the rank of their shares (fair_order.c). */
extern void fair_order_begin(Replay *replay, const ShareTree *tree);
extern void fair_order_advance(Replay *replay);
extern void fair_order_charge(Replay *replay, const Job *job, int64 cpus);

#endif
