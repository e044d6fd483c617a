/* Conservative backfilling: every job gets a reservation, which can only move earlier. */
#include "sim/cpus/backfill.h"

static int64
earliest_start(const Replay *replay, const Task *task, int64 until)
{
	return timetable_earliest(&replay->timetable, replay->timetable.now,
							  replay->schedule.cpus - task->job->cpus, task->prediction, until)
		.start;
}

void
conservative_submitted(Replay *replay, Task *task)
{
	replay_enqueue(replay, task);
	replay_reserve(replay, task, earliest_start(replay, task, NEVER));
}

/*
 * Sweep the queue once. A job's own hold need not be lifted: from its present start on it is known
 * to fit, so the search ends there. If the last sweep moved nothing and this job freed nothing
 * early, neither would this one.
 */
void
conservative_terminated(Replay *replay, const Task *task)
{
	dlist_iter iterator;

	if (!replay->sweep_moved && task->prediction == task->job->runtime)
		return;
	replay->sweep_moved = false;
	dlist_foreach(iterator, &replay_group(replay, task)->tasks)
	{
		Task *queued = task_of(iterator.cur);
		int64 start = earliest_start(replay, queued, queued->start);

		CHECK_FOR_INTERRUPTS();
		if (start < queued->start)
		{
			replay_reserve(replay, queued, start);
			replay->sweep_moved = true;
		}
	}
}
