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

/* How many times its prediction a job is held for, if it starts in turn or is backfilled. */
static inline int
head_factor(const Replay *replay)
{
	return replay->policy.double_head ? 2 : 1;
}

static inline int
tail_factor(const Replay *replay)
{
	return replay->policy.double_tail ? 2 : 1;
}

/*
 * Backfill behind a head that does not fit, and return what is left of the gap. That only shrinks, so
 * taking the best job again and again is the same as visiting each once.
 */
static Gap
backfill(Replay *replay)
{
	/* The head can start once at most this many processors are held: at the shadow. */
	int64 most = replay->schedule.cpus - queue_head(&replay->queue)->job->cpus;
	int64 now = replay->timetable.now;
	Opening shadow = timetable_earliest(&replay->timetable, now, most, 0, NEVER);
	Gap gap = {replay_free(replay), (shadow.start - now) / tail_factor(replay), most - shadow.held};

	while (queue_may_have_width(&replay->queue, gap.free))
	{
		Task *task = queue_find(&replay->queue, &gap);

		if (task == NULL)
			break;
		gap.free -= task->job->cpus;
		if (task->prediction > gap.window)
			gap.extra -= task->job->cpus;
		replay_backfill(replay, task, tail_factor(replay));
	}
	return gap;
}

static void
run_pass(Replay *replay)
{
	replay_start_heads(replay, head_factor(replay));
	if (queue_may_have_width(&replay->queue, replay_free(replay)))
		backfill(replay);
}

/* A pass in which a new job comes last. Most such jobs start, so it joins the queue only if it does not. */
static void
run_pass_ending_in(Replay *replay, Task *task)
{
	replay_start_heads(replay, head_factor(replay));
	if (queue_head(&replay->queue) == NULL)
	{
		if (task->job->cpus <= replay_free(replay))
			return replay_start(replay, task, head_factor(replay), false);
	}
	else
	{
		Gap gap = backfill(replay);

		if (gap_may_take(&gap, (Least){task->job->cpus, (int32) task->prediction}))
			return replay_start(replay, task, tail_factor(replay), true);
	}
	replay_enqueue(replay, task);
}

void
easy_submitted(Replay *replay, Task *task)
{
	bool needs_pass = replay->policy.always_pass || task->job->cpus <= replay_free(replay);
	bool goes_by_arrival = replay->fair_order == NULL && !replay->policy.shortest_first;

	task->prediction = predict(replay, task->job);
	if (needs_pass && (goes_by_arrival || queue_head(&replay->queue) == NULL))
		return run_pass_ending_in(replay, task);
	replay_enqueue(replay, task);
	if (needs_pass)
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
