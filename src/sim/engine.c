/*
 * Events are handled one at a time: by time, then type, then creation. Submissions come straight
 * from the caller. Any other job has one event pending, its next, in a heap that lets it move.
 */
#include "sim/engine.h"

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
put_event(Engine *engine, int place, Event event)
{
	engine->events.items[place] = event;
	event.task->event = place;
}

/* Put an event in the heap where there is a hole, moving it up or down as it needs. */
static void
settle(Engine *engine, int place, Event event)
{
	const Event *heap = engine->events.items;

	for (; place > 0 && precedes(&event, &heap[(place - 1) / 2]); place = (place - 1) / 2)
		put_event(engine, place, heap[(place - 1) / 2]);
	while (2 * place + 1 < engine->events.count)
	{
		int child = 2 * place + 1;

		child += child + 1 < engine->events.count && precedes(&heap[child + 1], &heap[child]);
		if (!precedes(&heap[child], &event))
			break;
		put_event(engine, place, heap[child]);
		place = child;
	}
	put_event(engine, place, event);
}

static void
set_event(Engine *engine, Task *task, int64 time, EventType type)
{
	if (task->event < 0)
	{
		task->event = engine->events.count;
		(void) vector_push(engine->events);
	}
	settle(engine, task->event, (Event){time, (uint64) type << TYPE_SHIFT | task->serial, task});
}

static void
remove_event(Engine *engine, Task *task)
{
	if (--engine->events.count > task->event)
		settle(engine, task->event, engine->events.items[engine->events.count]);
	task->event = -1;
}

/* Where the machine releases early, a prediction that is just right expires too. */
void
engine_move_end(Engine *engine, Task *task)
{
	if (task->prediction < (int64) task->job->runtime + engine->machine->releases_early)
		set_event(engine, task, task->start + task->prediction, EXPIRY);
	else
		set_event(engine, task, task->start + task->job->runtime, TERMINATION);
}

/* Jobs that start at once need no event for it: theirs would come in this same order. */
void
engine_start(Engine *engine, Task *task, bool reserved)
{
	CHECK_FOR_INTERRUPTS();
	task->start = engine->now;
	task->serial = engine->serial++;
	engine->machine->start(engine, task, reserved);
	engine_move_end(engine, task);
}

void
engine_interrupt(Engine *engine, Task *task)
{
	remove_event(engine, task);
	engine->machine->release(engine, task);
	dlist_push_head(&engine->spare_tasks, &task->link);
}

void
engine_wake(Engine *engine, Task *task, int64 time)
{
	task->serial = engine->serial++;
	set_event(engine, task, time, START);
}

void
engine_reserve(Engine *engine, Task *task, int64 start)
{
	task->start = start;
	engine->machine->reserve(engine, task);
	engine_wake(engine, task, start);
}

static void
handle_start(Engine *engine, Task *task)
{
	int64 serial = task->serial;

	engine->scheduler->due(engine, task);

	/* Unless the scheduler has started it, or asked for another time. */
	if (task->serial == serial)
		remove_event(engine, task);
}

static void
handle_expiry(Engine *engine, Task *task)
{
	if (task->prediction == task->job->runtime)
	{
		engine->machine->release(engine, task);
		set_event(engine, task, engine->now, TERMINATION);
		return;
	}
	task->prediction = engine->scheduler->expired(engine, task);
	engine->machine->reserve(engine, task);
	engine_move_end(engine, task);
}

static void
handle_termination(Engine *engine, Task *task)
{
	remove_event(engine, task);
	if (!engine->machine->releases_early || task->prediction != task->job->runtime)
		engine->machine->release(engine, task);
	engine->scheduler->terminated(engine, task);
	dlist_push_head(&engine->spare_tasks, &task->link);
}

Task *
engine_admit(Engine *engine, const SimJob *job)
{
	if (dlist_is_empty(&engine->spare_tasks))
	{
		Task *block = new_array(Task, TASK_BLOCK);

		for (int i = 0; i < TASK_BLOCK; i++)
			dlist_push_tail(&engine->spare_tasks, &block[i].link);
	}

	Task *task = task_of(dlist_pop_head_node(&engine->spare_tasks));

	*task = (Task){.job = job, .prediction = job->estimate, .event = -1};
	return task;
}

static inline void
advance(Engine *engine, int64 now)
{
	engine->now = now;
	engine->machine->advance(engine);
}

/* Handle every pending event that comes before `limit`. */
static void
run_until(Engine *engine, Event limit)
{
	while (engine->events.count > 0 && precedes(&engine->events.items[0], &limit) &&
		   !engine->stopped)
	{
		Event event = engine->events.items[0];

		CHECK_FOR_INTERRUPTS();
		advance(engine, event.time);
		if (event.order >> TYPE_SHIFT == TERMINATION)
			handle_termination(engine, event.task);
		else if (event.order >> TYPE_SHIFT == EXPIRY)
			handle_expiry(engine, event.task);
		else
			handle_start(engine, event.task);
	}
}

void
engine_submit(Engine *engine, const SimJob *job)
{
	CHECK_FOR_INTERRUPTS();
	run_until(engine, (Event){job->submitted, (uint64) SUBMISSION << TYPE_SHIFT});
	if (engine->stopped)
		return;
	advance(engine, job->submitted);
	engine->scheduler->submitted(engine, engine_admit(engine, job));
}

void
engine_run(Engine *engine, int64 until)
{
	run_until(engine, (Event){until});
}
