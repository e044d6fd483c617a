/* EASY backfilling and its variants: later jobs may start if they do not delay the first. */
#include "sim/cpus/backfill.h"

/* An owner's last two runtimes, newest first; 0 where there has been none. */
typedef struct Recent
{
	int32 runtimes[2];
} Recent;

static Recent *
recent_of(Replay *replay, const SimJob *job)
{
	if (replay->state == NULL)
		replay->state = new_array(Recent, replay->schedule.workload->owners);
	return (Recent *) replay->state + job->owner;
}

static int64
predict(Replay *replay, const SimJob *job)
{
	const Recent *recent;

	switch (replay->policy.predictor)
	{
		case PREDICT_EXACT:
			return job->runtime;
		case PREDICT_HALF:
			return Max(job->estimate / 2, 1);
		case PREDICT_HISTORY:
			recent = recent_of(replay, job);
			if (recent->runtimes[1] > 0)
				return Min(((int64) recent->runtimes[0] + recent->runtimes[1]) / 2, job->estimate);
			return job->estimate;
		default:
			return job->estimate;
	}
}

/* The prediction of a job that has outrun the last one. */
int64
easy_corrected(const Policy *policy, const Task *task)
{
	static const int minutes[] = {1, 5, 15, 30, 60, 120, 300, 600, 1200, 3000, 6000};

	if (!policy->incremental || task->expiries >= (int) lengthof(minutes))
		return task->job->estimate;
	return Min((int64) task->first_prediction + minutes[task->expiries] * SECS_PER_MINUTE,
			   task->job->estimate);
}

/* The gap only shrinks, so taking the best job again and again is the same as visiting each once. */
static void
run_pass(Replay *replay)
{
	const Policy *policy = &replay->policy;
	int factor = 1 + policy->double_tail;

	replay_start_heads(replay, 1 + policy->double_head);
	if (!queue_may_have_width(&replay->queue, replay_free(replay)))
		return;

	/* The head can start once at most this many processors are held: at the shadow. */
	int64 most = replay->schedule.cpus - queue_head(&replay->queue)->job->cpus;
	int64 now = replay->timetable.now;
	Opening shadow = timetable_earliest(&replay->timetable, now, most, 0, NEVER);
	Gap gap = {replay_free(replay), (shadow.start - now) / factor, most - shadow.held};

	for (Task *task; (task = queue_find(&replay->queue, &gap)) != NULL;)
	{
		gap.free -= task->job->cpus;
		if (task->prediction > gap.window)
			gap.extra -= task->job->cpus;
		replay_backfill(replay, task, factor);
	}
}

void
easy_submitted(Replay *replay, Task *task)
{
	task->prediction = predict(replay, task->job);
	if (replay_start_unqueued(replay, task, 1 + replay->policy.double_head))
		return;
	replay_enqueue(replay, task);
	if (replay->policy.always_pass || task->job->cpus <= replay_free(replay))
		run_pass(replay);
}

static void
repredict(Replay *replay, int owner)
{
	dlist_iter groups, tasks;

	dlist_foreach(groups, &replay->queue.with_tasks)
	{
		Group *group = dlist_container(Group, link, groups.cur);

		dlist_foreach(tasks, &group->tasks)
		{
			Task *task = task_of(tasks.cur);

			CHECK_FOR_INTERRUPTS();
			if (task->job->owner == owner)
				queue_repredict(group, task, predict(replay, task->job));
		}
	}
}

void
easy_terminated(Replay *replay, const Task *task)
{
	if (replay->policy.predictor == PREDICT_HISTORY)
	{
		Recent *recent = recent_of(replay, task->job);

		*recent = (Recent){{task->job->runtime, recent->runtimes[0]}};
		if (replay->policy.repredict)
			repredict(replay, task->job->owner);
	}
	run_pass(replay);
}
