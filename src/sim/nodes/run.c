#include "sim/nodes/run.h"

#include "sim/nodes/admission.h"
#include "sim/nodes/kept_out.h"
#include "sim/nodes/preemption.h"
#include "sim/nodes/priority.h"

static void
advance(Engine *engine)
{
	run_of(engine)->nodes->now = engine->now;
	if (run_of(engine)->kept_out)
		kept_out_advance(run_of(engine));
}

static void
reserve(Engine *engine, const Task *task)
{
	nodes_book(run_of(engine)->nodes, node_job_of(task)->allotments, task->start,
			   task->start + task->prediction);
}

/* In its limits and licences, and for the order of the line. */
static void
charge(Run *run, const NodeJob *job, int sign)
{
	const Task *task = job->task;

	if (job->licences)
		licences_hold(job->licences, job->licence_taken, task->start + task->prediction, sign);
	if (job->charged)
		checks_charge(job->chosen->checks, job->charged, job->allotments, job->chosen->duration,
					  task->start + task->prediction, sign);
	if ((run->decay == NULL && run->ranks == NULL) || (run->keeps_order && !run->is_first_pass))
		return;

	MemoryContext caller = MemoryContextSwitchTo(run->site->scratch);
	Resources held = node_job_held(run->site, job, job->allotments);

	if (run->decay)
		decay_charge(run->decay, job, &held, run->engine.now, sign);
	if (run->ranks)
		ranks_charge(run->ranks, job, &held, sign);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(run->site->scratch);
}

/* A scheduler lifts a booking before it starts the job, since a limit may yet refuse that. */
static void
start(Engine *engine, Task *task, bool reserved)
{
	NodeJob *job = node_job_of(task);

	nodes_occupy(run_of(engine)->nodes, job->allotments, task->start + task->prediction);
	dependencies_note_start(job);
	charge(run_of(engine), job, 1);
	if (run_of(engine)->preemption)
		preemption_note_start(run_of(engine), job);
}

static void
release(Engine *engine, const Task *task)
{
	NodeJob *job = node_job_of(task);

	nodes_vacate(run_of(engine)->nodes, job->allotments, task->start + task->prediction);
	dependencies_note_end(job);
	charge(run_of(engine), job, -1);
	if (run_of(engine)->preemption)
		preemption_note_end(run_of(engine), job);
	if (job->charged)
		pfree(job->charged);
	choices_free(job);
}

static const SimMachine node_machine = {advance, reserve, start, release, .releases_early = true};

Run *
run_new(Site *site, const Scheduler *scheduler, int64 now, ChoicesFor purpose)
{
	const PrioritySettings *priority = &site->settings.priority;
	Run *run = palloc(sizeof(Run));

	*run = (Run){{&node_machine, scheduler, now}, site, purpose, nodes_new(site->cluster)};
	run->nodes->now = now;
	run->next_update = PG_INT64_MIN;
	run->search = search_new(run->nodes);
	run->kept_out = kept_out_new(run);
	dependencies_init(&run->dependencies);
	licences_clear(site->licences);
	if (site->limits)
		limits_clear(site->limits);
	if (site->tree && priority->weights[TERM_FAIRSHARE] > 0)
		run->decay = decay_new(site, now, purpose == TO_WAIT);
	if (site->tree && !priority->given)
		run->ranks = ranks_new(site);
	run->preemption = preemption_new(run);
	line_init(&run->line, site, run->ranks);
	return run;
}

/* A job's age counts from when it no longer waits for another. */
static void
update_priority(Run *run, NodeJob *job, PartitionChoice *choice)
{
	double factor = run->decay ? decay_factor(run->decay, job) : NAN;

	if (!run->is_first_pass && !run->site->settings.priority.accrue_always &&
		dependency_awaited(job))
		job->accruing = Max(run->engine.now, job->not_before);
	priority_update(run->site, job, choice, run->engine.now, isnan(factor) ? 0 : factor);
}

bool
run_lacks_factor(const Run *run, const NodeJob *job)
{
	return run->site->settings.priority.weights[TERM_FAIRSHARE] > 0 &&
		   (!run->decay || isnan(decay_factor(run->decay, job)));
}

void
run_enqueue(Run *run, Task *task, bool in_place)
{
	Site *site = run->site;
	NodeJob *job = node_job_of(task);

	job->task = task;
	choices_make(site, job, run->purpose);
	if (site->set->is_linked)
		dependencies_enter(&run->dependencies, job);
	if (run_lacks_factor(run, job))
		site_note(site, ODD_NO_SHARE, job->id);
	for (int i = 0; i < job->choice_count; i++)
		if (site->settings.priority.given)
			update_priority(run, job, &job->choices[i]);
		else if (run->ranks)
			job->choices[i].priority = NO_PRIORITY;
	if (run->preemption)
		preemption_note_waiting(run, job);

	line_add(&run->line, job, in_place);
	if (in_place && job_is_hopeless(job))
		line_leave(&run->line, job, STAGE_LEFT_OUT);
	else if (job->not_before > run->engine.now)
		engine_wake(&run->engine, task, job->not_before);
}

bool
job_is_hopeless(const NodeJob *job)
{
	if (job->stuck != REASON_NONE)
		return true;
	for_each_choice(choice, job)
		if (choice->barrier == REASON_NONE)
			return false;
	return true;
}

void
run_reorder(Run *run)
{
	const Settings *settings = &run->site->settings;

	if (run->decay)
		decay_update_factors(run->decay, run->engine.now);
	if (settings->priority.given)
		line_foreach(entry, &run->line)
			if (!entry_is_gone(entry))
				update_priority(run, entry->job, entry->choice);
	line_sort(&run->line);
	line_rank(&run->line);

	int64 interval = Max(Max(settings->recalculate, run_leeway(run)), 1);

	run->next_update = settings->priority.given ? run->engine.now + interval : NEVER;
}

void
run_begin_pass(Run *run)
{
	run->passes++;
	search_forget(run->search);
	if (run->keeps_order || run->is_first_pass || run->line.waiting < 2)
		return;
	if (run->ranks)
		line_rank(&run->line);
	else if (run->engine.now >= run->next_update)
		run_reorder(run);
}

static void
measure_allotments(Run *run, NodeJob *job, const PartitionChoice *choice,
				   const Allotment *allotments)
{
	job->charged = new_array(double, choice->checks->count);

	MemoryContext caller = MemoryContextSwitchTo(run->site->scratch);
	Resources held = node_job_held(run->site, job, allotments);

	checks_measure(choice->checks, &held, choice->duration, job->charged);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(run->site->scratch);
}

static void
begin_running(Run *run, NodeJob *job, const PartitionChoice *choice, Allotment *allotments,
			  int64 duration)
{
	job->chosen = choice;
	job->partition_name = choice->partition_name;
	job->priority = choice_best_priority(job, choice);
	if (job->licences)
		job->licence_taken = licences_choose(job->licences, run->engine.now, duration);
	job->allotments = allotments;
	job->start = run->engine.now;
	job->job.runtime = (int32) Min(job->job.runtime, duration);
	if (run->purpose != TO_RERUN)
		job->job.runtime =
			(int32) Min(job->job.runtime, admission_time_left(choice, run->engine.now));
	job->task->prediction = duration;
	engine_start(&run->engine, job->task, false);
}

/* If so, the job has what it would be charged. */
static bool
is_within_limits(Run *run, NodeJob *job, const PartitionChoice *choice, const Allotment *allotments)
{
	if (choice->checks == NULL)
		return true;
	measure_allotments(run, job, choice, allotments);
	job->refused = checks_breach_on(choice->checks, job->charged, allotments, run->engine.now);
	if (job->refused.counter == NULL)
		return true;
	pfree(job->charged);
	job->charged = NULL;
	return false;
}

bool
run_allows(Run *run, NodeJob *job, const PartitionChoice *choice, const Allotment *allotments)
{
	bool allows = is_within_limits(run, job, choice, allotments);

	if (job->charged)
		pfree(job->charged);
	job->charged = NULL;
	return allows;
}

void
run_cut_short(Run *run, NodeJob *job, int64 end)
{
	Task *task = job->task;

	job->job.runtime = (int32) (end - job->start);
	if (end == run->engine.now)
	{
		engine_interrupt(&run->engine, task);
		return;
	}
	charge(run, job, -1);
	nodes_move_end(run->nodes, job->allotments, task->start + task->prediction, end);
	task->prediction = job->job.runtime;
	charge(run, job, 1);
	engine_move_end(&run->engine, task);
}

bool
run_start(Run *run, NodeJob *job, const PartitionChoice *choice, Allotment *allotments,
		  bool backfilled)
{
	if (!is_within_limits(run, job, choice, allotments))
	{
		allotments_free(allotments);
		return false;
	}
	line_leave(&run->line, job, STAGE_RUNNING);
	job->backfilled = backfilled;
	begin_running(run, job, choice, allotments, choice->duration);
	if (job->watched && --run->watched == 0)
		run->engine.stopped = true;
	return true;
}

void
run_resume(Run *run, NodeJob *job, Allotment *allotments, int64 remaining)
{
	job->task = engine_admit(&run->engine, &job->job);
	job->stage = STAGE_RUNNING;
	if (run->site->set->is_linked)
		dependencies_enter(&run->dependencies, job);
	if (job->choices->checks)
		measure_allotments(run, job, job->choices, allotments);
	begin_running(run, job, job->choices, allotments, remaining);
}
