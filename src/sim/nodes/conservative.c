/*
 * Conservative backfilling on nodes: every job that could start gets a booking, which can only
 * move earlier. A job that a limit stops at its time gives its booking up.
 */
#include "sim/nodes/schedulers.h"

#include "sim/nodes/preemption.h"
#include "sim/nodes/shortening.h"

/* Over a given state, the jobs after this many, or after those that are planned, can only start at once. */
#define FIRST_BOOKINGS 1000

typedef struct Conservative
{
	int booked;	   /* jobs */
	bool may_move; /* something was freed that the last sweep has not seen */
} Conservative;

static Conservative *
state_of(Run *run)
{
	if (run->state == NULL)
		run->state = palloc0(sizeof(Conservative));
	return run->state;
}

/* The job keeps its allotments and its event. */
static void
lift(Run *run, NodeJob *job)
{
	nodes_unbook(run->nodes, job->allotments, job->task->start,
				 job->task->start + job->task->prediction);
	run_book_licences(run, job, job->licence_taken, job->task->start, job->task->prediction, -1);
	job->stage = STAGE_QUEUED;
	state_of(run)->booked--;
}

static void
note_booked(Run *run, NodeJob *job)
{
	run_book_licences(run, job, job->licence_taken, job->task->start, job->task->prediction, 1);
	job->stage = STAGE_BOOKED;
	state_of(run)->booked++;
}

/* A job is backfilled if one before it in the line must still wait. */
static bool
passes_another(Run *run, const NodeJob *job)
{
	line_foreach(entry, &run->line)
	{
		if (entry->job == job)
			break;
		if (entry_is_gone(entry))
			continue;
		if (entry->job->stage == STAGE_BOOKED && entry->job->task->start > run->engine.now)
			return true;
		if (entry->job->stage != STAGE_BOOKED &&
			run_obstacle(run, entry->job, entry->choice) == REASON_NONE)
			return true;
	}
	return false;
}

/* Otherwise it waits for the end of this second, as on a machine of processors. */
static bool
starts_at_once(const Run *run, const NodeJob *job, const PartitionChoice *choice)
{
	return run->is_first_pass || choice->checks || job->details->throttle > 0 ||
		   choice->ask.fraction > 0 || job->licences || choice->is_never_booked || choice->preempts;
}

static bool
start_if_it_fits(Run *run, NodeJob *job)
{
	for_each_choice(choice, job)
	{
		if (!starts_at_once(run, job, choice) || run_obstacle(run, job, choice) != REASON_NONE)
			continue;
		if (!run->is_first_pass)
			search_forget(run->search);
		job->was_tried = true;
		if (run_yields_licences(run, job, choice))
			continue;

		Allotment *allotments =
			search_own_first(run->search, run->nodes, choice, choice_least_time(choice), NULL);

		if (allotments == NULL && choice->preempts)
			allotments = preempt_for(run, job, choice, choice_least_time(choice), NULL);
		if (allotments && run_start_shortened(run, job, choice, allotments,
											  !run->is_first_pass && passes_another(run, job)))
			return true;
	}
	return false;
}

/* Returns whether it found a time before `until`. Any allotments that the job had are then gone. */
static bool
book_before(Run *run, NodeJob *job, int64 until)
{
	int64 before = until, start;

	for_each_choice(choice, job)
	{
		if (choice->is_never_booked || (run_obstacle(run, job, choice) != REASON_NONE &&
										!run_awaits_licences(run, job, choice)))
			continue;

		int taken;
		Allotment *allotments = run_earliest(run, job, choice, until, &start, &taken);

		/* It had its chance to start at once, so a limit has refused these. */
		if (allotments && start == run->engine.now && starts_at_once(run, job, choice))
			allotments_free(allotments);
		else if (allotments)
		{
			allotments_free(job->allotments);
			job->allotments = allotments;
			job->chosen = choice;
			job->licence_taken = taken;
			until = start;
		}
	}
	if (until == before)
		return false;
	job->task->prediction = choice_least_time(job->chosen);
	engine_reserve(&run->engine, job->task, until);
	note_booked(run, job);
	return true;
}

static void
place(Run *run, NodeJob *job)
{
	if (!start_if_it_fits(run, job))
		book_before(run, job, NEVER);
}

static bool
move_earlier(Run *run, NodeJob *job)
{
	Task *task = job->task;
	Allotment *old = job->allotments;

	lift(run, job);
	if (start_if_it_fits(run, job))
	{
		allotments_free(old);
		return true;
	}
	if (book_before(run, job, task->start))
		return true;
	nodes_book(run->nodes, old, task->start, task->start + task->prediction);
	note_booked(run, job);
	return false;
}

static inline bool
is_first_visit(Run *run, LineEntry *entry)
{
	CHECK_FOR_INTERRUPTS();
	if (entry_is_gone(entry) || entry->job->last_visit == run->passes)
		return false;
	entry->job->last_visit = run->passes;
	return true;
}

/* Book the jobs that have no booking and, if something was freed, try to move the others earlier. */
static void
sweep(Run *run)
{
	Conservative *state = state_of(run);
	bool may_move = state->may_move;

	if (!may_move && state->booked == run->line.waiting)
		return;
	state->may_move = false;
	run_begin_pass(run);
	line_foreach(entry, &run->line)
	{
		if (!is_first_visit(run, entry))
			continue;
		if (entry->job->stage == STAGE_QUEUED)
			place(run, entry->job);
		else if (may_move && entry->job->task->start > run->engine.now &&
				 move_earlier(run, entry->job))
			state->may_move = true;
	}
	line_tidy(&run->line);
}

static void
first_pass(Run *run)
{
	run_begin_pass(run);
	line_foreach(entry, &run->line)
	{
		if (!is_first_visit(run, entry))
			continue;
		if (state_of(run)->booked < Max(run->site->settings.planned, FIRST_BOOKINGS))
			place(run, entry->job);
		else
			start_if_it_fits(run, entry->job);
	}
}

static void
submitted(Engine *engine, Task *task)
{
	run_enqueue(run_of(engine), task, true);
	if (job_is_waiting(node_job_of(task)))
		place(run_of(engine), node_job_of(task));
}

static void
due(Engine *engine, Task *task)
{
	Run *run = run_of(engine);
	NodeJob *job = node_job_of(task);
	Allotment *allotments = job->allotments;

	if (run->preemption && preemption_handle_due(run, task))
	{
		state_of(run)->may_move = true;
		sweep(run);
	}
	else if (job->stage == STAGE_QUEUED)
		place(run, job);
	else if (job->stage == STAGE_BOOKED)
	{
		lift(run, job);
		job->allotments = NULL;
		if (run_obstacle(run, job, job->chosen) != REASON_NONE)
			allotments_free(allotments);
		else if (run_start_shortened(run, job, unconstify(PartitionChoice *, job->chosen),
									 allotments, passes_another(run, job)))
			line_tidy(&run->line);
		if (job_is_waiting(job))
		{
			state_of(run)->may_move = true;
			sweep(run);
		}
	}
}

static void
terminated(Engine *engine, Task *task)
{
	state_of(run_of(engine))->may_move |=
		task->job->runtime < task->prediction || run_of(engine)->preemption;
	sweep(run_of(engine));
}

const NodeScheduler conservative_scheduler = {{submitted, due, terminated}, first_pass};
