/* When a pass comes, and its first part: jobs start in the order of the line. */
#include "sim/nodes/passes.h"

#include "sim/nodes/preemption.h"
#include "sim/nodes/schedulers.h"

/* Jobs that start move the bookings, so over a given state the pass is repeated while it starts any. */
#define FIRST_PASSES 3

/* The partitions that a pass has closed. */
typedef struct Closed
{
	int count;
	int busy; /* those of them in which a job still waits */
} Closed;

Passes *
passes_new(Run *run)
{
	const Cluster *cluster = run->site->cluster;
	Passes *passes = palloc(sizeof(Passes));

	*passes = (Passes){.bookings = bookings_new(run),
					   .closed_in = new_array(int64, lane_count(cluster)),
					   .booked_in = new_array(int64, lane_count(cluster)),
					   .withdrawn = node_bits_none(cluster->count),
					   .next_backfill = PG_INT64_MIN};
	passes->alarm = engine_admit(&run->engine, &passes->alarm_job);
	return passes;
}

static inline bool
are_all_closed(const Run *run, const Closed *closed)
{
	return closed->busy >= run->line.busy_partitions;
}

static void
close_partition(Run *run, Closed *closed, const Partition *partition)
{
	Passes *passes = passes_of(run);
	bool is_first = closed->count == 0;

	passes->closed_in[partition->number] = run->passes;
	closed->count++;
	closed->busy++;
	if (are_all_closed(run, closed))
		return;
	for (int word = 0; word < node_bits_words(run->site->cluster->count); word++)
		passes->withdrawn[word] =
			(is_first ? 0 : passes->withdrawn[word]) | partition->members[word];
}

/* A job that starts in one partition may have been the last to wait in others. */
static void
note_emptied(Run *run, Closed *closed, const NodeJob *job)
{
	for (int i = 0; i < job->choice_count; i++)
	{
		int number = job->choices[i].partition->number;

		if (i > 0 && job->choices[i - 1].partition->number == number)
			continue;
		if (passes_of(run)->closed_in[number] == run->passes && run->line.by_partition[number] == 0)
			closed->busy--;
	}
}

/* For a job that has found no room. One that reservations keep out holds nobody up. */
static void
close_lane(Run *run, Closed *closed, PartitionChoice *choice)
{
	int64 *closed_in = passes_of(run)->closed_in;
	const Reservation *own = choice->ask.reservation;
	bool is_kept_out = run->kept_out && reservations_keep_out(run, choice);

	if (own)
		closed_in[lane_of(run, choice)] = is_kept_out ? 0 : run->passes;
	if (is_kept_out)
		return;

	/* One in a reservation closes its partition too only if it waits for nodes outside. */
	if (own && (!(own->flags & (IS_FLEXIBLE | ON_ANY_NODES)) || choice->ask.is_attracted))
		return;
	if (closed_in[choice->partition->number] != run->passes)
		close_partition(run, closed, choice->partition);
}

/*
 * The first job that does not fit closes its partition, and withdraws its nodes from all others.
 * With `one`, it returns true as soon as a job has started.
 */
static bool
start_from_front(Run *run, Closed *closed, bool one)
{
	Passes *passes = passes_of(run);
	LinePlace place = {&run->line};

	for (LineEntry *entry = line_next(&place); entry; entry = line_next(&place))
	{
		if (are_all_closed(run, closed))
			break;
		if (passes->closed_in[entry->partition] == run->passes ||
			entry->kept_out_until > run->engine.now)
			continue;
		if (!is_ready_or_skip(run, &place, entry))
		{
			/* Only backfilling can tell which of the rest would delay it. */
			if (awaits_licences(run, entry))
				break;
			continue;
		}

		PartitionChoice *choice = entry->choice;

		if (note_if_kept_out(run, entry) ||
			(choice->ask.reservation && passes->closed_in[lane_of(run, choice)] == run->passes))
			continue;

		const uint64 *withdrawn = closed->count > 0 ? passes->withdrawn : NULL;
		Allotment *allotments = NULL;

		CHECK_FOR_INTERRUPTS();
		if (!has_still_no_room(entry, passes->scans, &run->nodes->freed))
			allotments =
				search_own_first(run->search, run->nodes, choice, choice->duration, withdrawn);
		if (allotments == NULL && choice->preempts)
			allotments = preempt_for(run, entry->job, choice, choice->duration, withdrawn);
		if (allotments == NULL)
			close_lane(run, closed, choice);
		else if (run_start(run, entry->job, choice, allotments, false))
		{
			note_emptied(run, closed, entry->job);
			if (entry_is_gone(entry) && one)
				return true;
		}
	}
	return false;
}

/* Where the order follows the ranks, each start changes it. */
static void
start_in_turn(Run *run)
{
	Closed closed = {0};
	bool one_at_a_time = run->ranks && !run->keeps_order && !run->is_first_pass;

	while (start_from_front(run, &closed, one_at_a_time))
	{
		line_tidy(&run->line);
		line_rank(&run->line);
	}
}

static void
run_pass(Run *run)
{
	if (run->line.waiting == 0)
		return;
	run_begin_pass(run);
	start_in_turn(run);

	/* A job that waits alone may yet fit with a shorter limit. */
	bool may_help = run->line.waiting > 1 || run->line.busy_partitions > 1 ||
					(run->kept_out && run->line.waiting > 0);

	if (run->site->settings.policy != POLICY_FCFS && may_help)
		backfill_if_due(run);
	line_tidy(&run->line);
}

static void
first_pass(Run *run)
{
	for (int pass = 0, before = -1; pass < FIRST_PASSES && run->line.waiting != before; pass++)
	{
		before = run->line.waiting;
		run_pass(run);
	}
	kept_out_set_alarm(run, NULL);
}

static bool
may_start(Run *run, const NodeJob *job)
{
	if (run->line.waiting == 1 || run->site->settings.policy == POLICY_FCFS)
		return true;
	for_each_choice(choice, job)
		if (search_has_room(run->search, &choice->ask) ||
			(choice->preempts && preemption_may_help(run, choice)))
			return true;
	return false;
}

/* A job that has no room itself makes none for others, and needs no pass. */
static void
try_job(Run *run, const NodeJob *job)
{
	search_forget(run->search);
	if (job_is_waiting(job) && may_start(run, job))
		run_pass(run);
}

static void
due(Engine *engine, Task *task)
{
	Run *run = run_of(engine);

	if (task_is_alarm(run, task) || task == passes_of(run)->alarm)
		run_pass(run);
	else if (run->preemption && preemption_handle_due(run, task))
	{
		bookings_forget(passes_of(run)->bookings);
		run_pass(run);
	}
	else
		try_job(run, node_job_of(task));
	kept_out_set_alarm(run, task);
}

static void
submitted(Engine *engine, Task *task)
{
	run_enqueue(run_of(engine), task, true);
	due(engine, task);
}

static void
terminated(Engine *engine, Task *task)
{
	Run *run = run_of(engine);

	if (task->job->runtime < task->prediction)
		bookings_note_release(passes_of(run)->bookings, node_job_of(task)->allotments);
	run_pass(run);
	kept_out_set_alarm(run, task);
}

const NodeScheduler pass_scheduler = {{submitted, due, terminated}, first_pass};
