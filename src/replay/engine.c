/*
 * Events are handled one at a time: by time, then type, then creation. Submissions come straight
 * from the workload. Any other job has one event pending, its next, in a heap that lets it move.
 */
#include "replay/engine.h"

typedef enum EventType
{
	EXPIRY, /* of a prediction */
	SUBMISSION,
	TERMINATION,
	START,
} EventType;

typedef struct Event
{
	int64 time;
	uint64 order; /* the type above the serial number */
	Task *task;
} Event;

#define TYPE_SHIFT 60
#define TASK_BLOCK 256

static inline bool
precedes(const Event *a, const Event *b)
{
	return a->time < b->time || (a->time == b->time && a->order < b->order);
}

static inline void
put_event(Replay *replay, int place, Event event)
{
	replay->events.items[place] = event;
	event.task->event = place;
}

/* Put an event in the heap where there is a hole, moving it up or down as it needs. */
static void
settle(Replay *replay, int place, Event event)
{
	const Event *heap = replay->events.items;

	for (; place > 0 && precedes(&event, &heap[(place - 1) / 2]); place = (place - 1) / 2)
		put_event(replay, place, heap[(place - 1) / 2]);
	for (int child; (child = 2 * place + 1) < replay->events.count; place = child)
	{
		child += child + 1 < replay->events.count && precedes(&heap[child + 1], &heap[child]);
		if (!precedes(&heap[child], &event))
			break;
		put_event(replay, place, heap[child]);
	}
	put_event(replay, place, event);
}

static void
set_event(Replay *replay, Task *task, int64 time, EventType type)
{
	if (task->event < 0)
	{
		task->event = replay->events.count;
		(void) vector_push(replay->events);
	}
	settle(replay, task->event, (Event){time, (uint64) type << TYPE_SHIFT | task->serial, task});
}

static void
await_end(Replay *replay, Task *task)
{
	bool expires = task->prediction < task->job->runtime;

	set_event(replay, task, task->start + (expires ? task->prediction : task->job->runtime),
			  expires ? EXPIRY : TERMINATION);
}

/* Jobs that start at once need no event for it: theirs would come in this same order. */
static void
begin_running(Replay *replay, Task *task, bool backfilled)
{
	ptrdiff_t job = task->job - replay->schedule.workload->jobs;

	queue_remove(&replay->queue, replay_group(replay, task), task);
	dlist_push_tail(&replay->running, &task->link);
	replay->schedule.starts[job] = task->start;
	replay->schedule.backfilled[job] = backfilled;
	task->serial = replay->serial++;
	await_end(replay, task);
	if (replay->fair_order)
		fair_order_charge(replay, task->job, task->job->cpus);
}

void
replay_start(Replay *replay, Task *task, int factor, bool backfilled)
{
	CHECK_FOR_INTERRUPTS();
	task->start = replay->timetable.now;
	task->first_prediction = (int32) task->prediction;
	task->prediction *= factor;
	timetable_hold(&replay->timetable, task->start, task->start + task->prediction,
				   task->job->cpus);
	begin_running(replay, task, backfilled);
}

void
replay_start_heads(Replay *replay, int factor)
{
	for (Task *head;
		 (head = queue_head(&replay->queue)) != NULL && head->job->cpus <= replay_free(replay);)
		replay_start(replay, head, factor, false);
}

void
replay_reserve(Replay *replay, Task *task, int64 start)
{
	if (task->event >= 0)
		timetable_hold(&replay->timetable, task->start, task->start + task->prediction,
					   -task->job->cpus);
	timetable_hold(&replay->timetable, start, start + task->prediction, task->job->cpus);
	task->start = start;
	task->serial = replay->serial++;
	set_event(replay, task, start, START);
}

/* A reserved job is backfilled if one before it in the queue must still wait. */
static void
handle_start(Replay *replay, Task *task)
{
	const Task *earlier = queue_head(&replay->queue);

	while (earlier != task && earlier->start == task->start)
		earlier = task_of(earlier->link.next);
	begin_running(replay, task, earlier != task);
}

static void
handle_expiry(Replay *replay, Task *task)
{
	task->prediction = easy_corrected(&replay->policy, task);
	task->expiries++;
	timetable_hold(&replay->timetable, replay->timetable.now, task->start + task->prediction,
				   task->job->cpus);
	await_end(replay, task);
}

static void
handle_termination(Replay *replay, Task *task)
{
	if (--replay->events.count > 0)
		settle(replay, 0, replay->events.items[replay->events.count]);
	timetable_hold(&replay->timetable, replay->timetable.now, task->start + task->prediction,
				   -task->job->cpus);
	dlist_delete(&task->link);
	if (replay->fair_order)
		fair_order_charge(replay, task->job, -task->job->cpus);
	replay->policy.terminated(replay, task);
	dlist_push_head(&replay->spare_tasks, &task->link);
}

static void
handle_submission(Replay *replay, const Job *job)
{
	if (dlist_is_empty(&replay->spare_tasks))
	{
		Task *block = new_array(Task, TASK_BLOCK);

		for (int i = 0; i < TASK_BLOCK; i++)
			dlist_push_tail(&replay->spare_tasks, &block[i].link);
	}

	Task *task = task_of(dlist_pop_head_node(&replay->spare_tasks));

	*task = (Task){.job = job, .prediction = job->estimate, .event = -1};
	replay->policy.submitted(replay, task);
}

static void
advance(Replay *replay, int64 now)
{
	timetable_advance(&replay->timetable, now);
	if (replay->fair_order)
		fair_order_advance(replay);
}

/* Handle every pending event that comes before `limit`. */
static void
run_until(Replay *replay, Event limit)
{
	while (replay->events.count > 0 && precedes(&replay->events.items[0], &limit))
	{
		Event event = replay->events.items[0];

		CHECK_FOR_INTERRUPTS();
		advance(replay, event.time);
		if (event.order >> TYPE_SHIFT == TERMINATION)
			handle_termination(replay, event.task);
		else if (event.order >> TYPE_SHIFT == EXPIRY)
			handle_expiry(replay, event.task);
		else
			handle_start(replay, event.task);
	}
}

Schedule
replay_run(const Workload *workload, int64 cpus, const char *policy, const JsonNode *options,
		   const ShareTree *tree)
{
	Replay replay = {
		.policy = policy_configure(policy, options, tree != NULL),
		.schedule = {workload, cpus, new_array(int64, workload->count),
					 new_array(bool, workload->count)},
		.timetable = EMPTY_TIMETABLE,
	};
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	Group unranked = {.share = NO_SHARE};

	replay.queue.indexed = replay.policy.searches_queue;
	replay.groups = new_array(Group *, workload->shares);
	for (int i = 0; i < workload->shares; i++)
		replay.groups[i] = &unranked;
	if (tree)
		fair_order_begin(&replay, tree);

	for (int i = 0; i < workload->count; i++)
	{
		const Job *job = &workload->jobs[i];

		CHECK_FOR_INTERRUPTS();
		replay.schedule.starts[i] = NEVER;
		if (job->cpus > cpus)
			continue;
		run_until(&replay, (Event){job->submitted, (uint64) SUBMISSION << TYPE_SHIFT});
		advance(&replay, job->submitted);
		handle_submission(&replay, job);
	}
	run_until(&replay, (Event){NEVER});

	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return replay.schedule;
}
