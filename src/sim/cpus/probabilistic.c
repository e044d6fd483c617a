/*
 * Probabilistic backfilling: a job may start if the risk that it delays the first one is small, by
 * each owner's recent runtimes. Times here are powers of two, and named by their exponents.
 */
#include "sim/cpus/backfill.h"

#include "port/pg_bitutils.h"

#define POWERS 32

/* pyss adds this to each count that it divides by. */
#define PYSS_SMOOTHING 0.1

/* The tables below have an entry for each processor. */
#define MAX_PROBABILISTIC_CPUS 1000000

typedef struct OwnerHistory
{
	int32 counts[POWERS]; /* of the runtimes in the window */
	VECTOR(uint8) window; /* a ring, once full */
	int oldest;
} OwnerHistory;

/* chances[c] is that of the running jobs freeing at least c processors within this time. */
typedef struct Horizon
{
	double *chances;
	const dlist_node *last; /* of the running jobs that it covers; NULL if it is out of date */
} Horizon;

typedef struct Risks
{
	OwnerHistory **owners;
	Horizon horizons[POWERS];
	int64 reach; /* the last entry of each table that this pass may need */
} Risks;

static inline int
power_above(int64 seconds)
{
	return (int) pg_ceil_log2_64(seconds);
}

static Risks *
risks_of(Replay *replay)
{
	if (replay->state == NULL)
	{
		Risks *risks = palloc0(sizeof(Risks));

		if (replay->schedule.cpus > MAX_PROBABILISTIC_CPUS)
			ereport(
				ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the probabilistic policy takes at most %d cpus", MAX_PROBABILISTIC_CPUS));
		risks->owners = new_array(OwnerHistory *, replay->schedule.workload->owners);
		replay->state = risks;
	}
	return replay->state;
}

/* Every runtime is taken to have been seen once more than it was. */
static inline double
times_seen(const Risks *risks, const SimJob *job, int power)
{
	return risks->owners[job->owner] ? risks->owners[job->owner]->counts[power] + 1 : 1;
}

static double
chance_of_ending(const Risks *risks, const Task *task, int64 now, int64 within)
{
	int64 passed = now > task->start ? (int64) pg_prevpower2_64(now - task->start) : 0;
	int last = power_above(task->job->estimate - passed);
	double ending = 0, all = 0;

	if (within >= INT64CONST(1) << last)
		return 1;
	for (int power = passed > 0 ? power_above(passed) + 1 : 0; power <= last; power++)
	{
		int64 whole = INT64CONST(1) << power, half = whole / 2;
		double seen = times_seen(risks, task->job, power);

		all += seen;
		if (whole <= within + passed)
			ending += seen;
		else if (half < within + passed)
			ending += seen * (double) (within + passed - half) / (double) half;
	}
	return ending / (all + PYSS_SMOOTHING);
}

/* pyss goes upward, and so lets one job free its processors again and again. */
static void
add_running_job(double *chances, int64 reach, int64 cpus, double chance, bool upward)
{
	int64 within = Min(cpus, reach);

	for (int64 c = reach; !upward && c > within; c--)
		chances[c] += (chances[c - cpus] - chances[c]) * chance;
	for (int64 c = 1; c <= within; c++)
		chances[c] += (1 - chances[c]) * chance;
	for (int64 c = within + 1; upward && c <= reach; c++)
		chances[c] += (chances[c - cpus] - chances[c]) * chance;
}

/* A table is made when a pass first needs it, and extended as the pass starts jobs. */
static const double *
chances_within(Replay *replay, Risks *risks, int power)
{
	Horizon *horizon = &risks->horizons[power];

	if (horizon->chances == NULL)
		horizon->chances = new_array(double, replay->schedule.cpus + 1);
	if (horizon->last == NULL)
	{
		memset(horizon->chances, 0, (risks->reach + 1) * sizeof(double));
		horizon->chances[0] = 1;
		horizon->last = &replay->running.head;
	}
	while (horizon->last->next != &replay->running.head)
	{
		const Task *task = task_of(horizon->last->next);
		double chance =
			chance_of_ending(risks, task, replay->timetable.now, INT64CONST(1) << power);

		CHECK_FOR_INTERRUPTS();
		if (chance > 0)
			add_running_job(horizon->chances, risks->reach, task->job->cpus, chance,
							replay->policy.pyss);
		horizon->last = &task->link;
	}
	return horizon->chances;
}

static bool
is_safe(Replay *replay, Risks *risks, const SimJob *head, const SimJob *job)
{
	int64 needed = head->cpus - (replay->policy.pyss ? 0 : replay_free(replay));
	int last = power_above(job->estimate);
	double all = 0, bottleneck = 0, risk = 0;

	for (int power = 0; power <= last; power++)
		all += times_seen(risks, job, power);
	for (int power = 0; power <= last && risk <= replay->policy.threshold; power++)
	{
		const double *chances = chances_within(replay, risks, power);
		double blocked =
			chances[needed]; /* the chance that the head could start, but for this job */

		if (needed + job->cpus <= replay->schedule.cpus)
			blocked -= chances[needed + job->cpus];
		bottleneck = Max(bottleneck, blocked);
		risk += times_seen(risks, job, power) / (all + PYSS_SMOOTHING) * bottleneck;
	}
	return risk <= replay->policy.threshold;
}

static void
run_pass(Replay *replay)
{
	Risks *risks = risks_of(replay);
	dlist_mutable_iter iterator;

	replay_start_heads(replay, 1);

	const Task *head = queue_head(&replay->queue);

	if (head == NULL)
		return;
	risks->reach = replay->policy.pyss
					   ? Min(head->job->cpus + replay_free(replay), replay->schedule.cpus)
					   : head->job->cpus;
	for (int power = 0; power < POWERS; power++)
		risks->horizons[power].last = NULL;

	dlist_foreach_modify(iterator, &replay_group(replay, head)->tasks)
	{
		Task *task = task_of(iterator.cur);

		CHECK_FOR_INTERRUPTS();
		if (replay_free(replay) == 0)
			break;
		if (task->job->cpus <= replay_free(replay) && is_safe(replay, risks, head->job, task->job))
			replay_backfill(replay, task, 1);
	}
}

void
probabilistic_submitted(Replay *replay, Task *task)
{
	replay_enqueue(replay, task);
	run_pass(replay);
}

static void
remember_runtime(OwnerHistory *history, int64 window, uint8 power)
{
	history->counts[power]++;
	if (history->window.count < window)
	{
		*vector_push(history->window) = power;
		return;
	}
	history->counts[history->window.items[history->oldest]]--;
	history->window.items[history->oldest] = power;
	history->oldest = (history->oldest + 1) % history->window.count;
}

void
probabilistic_terminated(Replay *replay, const Task *task)
{
	OwnerHistory **history = &risks_of(replay)->owners[task->job->owner];

	if (*history == NULL)
		*history = palloc0(sizeof(OwnerHistory));
	if (replay->policy.window > 0)
		remember_runtime(*history, replay->policy.window, power_above(task->job->runtime));
	run_pass(replay);
}
