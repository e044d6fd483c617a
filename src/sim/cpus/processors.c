#include "sim/cpus/processors.h"

#include "common/progress.h"

#define JOBS_PER_PROGRESS 64

static inline Replay *
replay_of(Engine *engine)
{
	return (Replay *) engine;
}

static void
advance(Engine *engine)
{
	Replay *replay = replay_of(engine);

	timetable_advance(&replay->timetable, engine->now);
	if (replay->fair_order)
		fair_order_advance(replay->fair_order, engine->now);
}

static void
reserve(Engine *engine, const Task *task)
{
	timetable_hold(&replay_of(engine)->timetable, task->start, task->start + task->prediction,
				   task->job->cpus);
}

static void
release(Engine *engine, const Task *task)
{
	timetable_hold(&replay_of(engine)->timetable, task->start, task->start + task->prediction,
				   -task->job->cpus);
}

static void
start(Engine *engine, Task *task, bool reserved)
{
	if (!reserved)
		reserve(engine, task);
}

static const SimMachine processors = {advance, reserve, start, release};

static void
note_start(Replay *replay, Task *task, bool backfilled)
{
	ptrdiff_t job = task->job - replay->schedule.workload->jobs;

	dlist_push_tail(&replay->running, &task->link);
	replay->schedule.starts[job] = task->start;
	replay->schedule.backfilled[job] = backfilled;
	if (replay->fair_order)
		fair_order_charge(replay->fair_order, task->start, task->job, task->job->cpus);
}

void
replay_start(Replay *replay, Task *task, int factor, bool backfilled)
{
	task->first_prediction = (int32) task->prediction;
	task->prediction *= factor;
	engine_start(&replay->engine, task, false);
	note_start(replay, task, backfilled);
}

void
replay_backfill(Replay *replay, Task *task, int factor)
{
	queue_remove(&replay->queue, replay_group(replay, task), task);
	replay_start(replay, task, factor, true);
}

void
replay_start_heads(Replay *replay, int factor)
{
	for (;;)
	{
		Task *head = queue_head(&replay->queue);

		if (head == NULL || head->job->cpus > replay_free(replay))
			return;
		queue_remove(&replay->queue, replay_group(replay, head), head);
		replay_start(replay, head, factor, false);
	}
}

void
replay_reserve(Replay *replay, Task *task, int64 start)
{
	if (task->event >= 0)
		release(&replay->engine, task);
	engine_reserve(&replay->engine, task, start);
}

static void
submitted(Engine *engine, Task *task)
{
	replay_of(engine)->policy.submitted(replay_of(engine), task);
}

/* A reserved job is backfilled if one before it in the queue must still wait. */
static void
due(Engine *engine, Task *task)
{
	Replay *replay = replay_of(engine);
	const Task *earlier = queue_head(&replay->queue);
	int64 start = task->start;

	while (earlier != task && earlier->start == start)
		earlier = task_of(earlier->link.next);
	queue_remove(&replay->queue, replay_group(replay, task), task);
	engine_start(engine, task, true);
	note_start(replay, task, earlier != task);
}

static void
terminated(Engine *engine, Task *task)
{
	Replay *replay = replay_of(engine);

	dlist_delete(&task->link);
	if (replay->fair_order)
		fair_order_charge(replay->fair_order, engine->now, task->job, -task->job->cpus);
	replay->policy.terminated(replay, task);
}

static int64
expired(Engine *engine, Task *task)
{
	const Policy *policy = &replay_of(engine)->policy;
	int64 prediction = policy->corrected(policy, task);

	task->expiries++;
	return prediction;
}

static const Scheduler by_policy = {submitted, due, terminated, expired};

void
processors_run(Schedule schedule, Policy policy, const ShareTree *tree)
{
	const Workload *workload = schedule.workload;
	Replay replay = {{&processors, &by_policy}, policy, schedule, EMPTY_TIMETABLE};
	Group unranked = {.share = NO_SHARE, .host = &replay.queue.top};

	replay.queue.indexed = policy.searches_queue;
	replay.queue.shortest_first = policy.shortest_first;
	replay.groups = new_array(Group *, workload->shares);
	for (int i = 0; i < workload->shares; i++)
		replay.groups[i] = tree ? &unranked : &replay.queue.top;
	if (tree)
		replay.fair_order = fair_order_new(tree, workload, &replay.queue, replay.groups,
										   policy.half_life, policy.recalculate);

	for (int i = 0; i < workload->count; i++)
	{
		if (i % JOBS_PER_PROGRESS == 0)
			progress_at(i, workload->count);
		schedule.starts[i] = NEVER;
		if (workload->jobs[i].cpus <= schedule.cpus)
			engine_submit(&replay.engine, &workload->jobs[i]);
	}
	engine_run(&replay.engine, NEVER);
}
