/* The policies that decide afresh in each pass: jobs start in turn, and then others are backfilled. */
#include "sim/nodes/schedulers.h"

#include "sim/nodes/bookings.h"
#include "sim/nodes/diary.h"
#include "sim/nodes/shortening.h"
#include "sim/nodes/preemption.h"

/* How many jobs a pass tries to backfill, unless the options say. A given state's first tries all. */
#define EASY_DEPTH 5000
#define SLURM_DEPTH 500

/* A booking looks at every node, and at its bookings. After a first pass, Slurm's are bounded by both. */
#define BOOKING_WORK 2000
#define BOOKINGS_PER_NODE 4

/* Jobs that start move the bookings, so that the next pass may start others. */
#define FIRST_PASSES 3

/* The partitions that a pass has closed. */
typedef struct Closed
{
	int count;
	int busy; /* those of them in which a job still waits */
} Closed;

/* A job that sjbf tries once the walk along the line is over. */
typedef struct Shortlisted
{
	Entry *entry;
	int turn; /* on that walk */
} Shortlisted;

typedef struct Passes
{
	Bookings *bookings;
	int64 scans;
	int64 *closed_in; /* by lane: the last pass that closed it, and that booked for it */
	int64 *booked_in;
	uint64 *withdrawn;
	VECTOR(Shortlisted) shortlist;
	int64 next_backfill; /* none comes before it */
	SimJob alarm_job;	 /* no job: it is due when one that was put off may be made */
	Task *alarm;
} Passes;

static Passes *
passes_of(Run *run)
{
	const Cluster *cluster = run->site->cluster;

	if (run->state == NULL)
	{
		Passes *passes = run->state = palloc(sizeof(Passes));

		*passes = (Passes){bookings_new(run),
						   0,
						   new_array(int64, lane_count(cluster)),
						   new_array(int64, lane_count(cluster)),
						   new_array(uint64, cluster->count / 64 + 1),
						   .next_backfill = PG_INT64_MIN};
		passes->alarm = engine_admit(&run->engine, &passes->alarm_job);
	}
	return run->state;
}

static inline bool
is_ready(Run *run, Entry *entry)
{
	return !entry_is_gone(entry) && run_obstacle(run, entry->job, entry->choice) == REASON_NONE;
}

/* The same on a walk along the line, which then passes all that is stopped for the same reason. */
static inline bool
is_ready_or_skip(Run *run, LinePlace *place, Entry *entry)
{
	if (entry_is_gone(entry))
		return false;

	Reason obstacle = run_obstacle(run, entry->job, entry->choice);

	if (obstacle == REASON_ARRAY_LIMIT || obstacle == REASON_LIMIT)
		line_skip_series(place, entry);
	return obstacle == REASON_NONE;
}

static inline bool
awaits_licences(const Run *run, const Entry *entry)
{
	return entry->job && run_awaits_licences(run, entry->job, entry->choice);
}

static inline bool
note_if_kept_out(const Run *run, Entry *entry)
{
	if (!choice_is_kept_out(run, entry->choice))
		return false;
	if (entry->choice->ask.reservation == NULL)
		entry->kept_out_until = entry->choice->kept_out_until;
	return true;
}

/* It had none at that scan, and no node that was released since has enough. */
static inline bool
has_still_no_room(const Entry *entry, int64 scan, const Reach *freed)
{
	return entry->no_room_at == scan && !reach_covers(freed, &entry->least);
}

static inline bool
may_make_room(Run *run, Entry *entry)
{
	return entry->preempts && !entry_is_gone(entry) && preemption_may_help(run, entry->choice);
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
	for (int word = 0; word <= run->site->cluster->count / 64; word++)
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

/* One in a reservation closes that, and one that reservations keep out holds nobody up. */
static void
close_lane(Run *run, Closed *closed, Choice *choice)
{
	int lane = lane_of(run, choice);
	const Reservation *own = choice->ask.reservation;

	if (own)
		passes_of(run)->closed_in[lane] = diary_keeps_out(run, choice) ? 0 : run->passes;
	if (own ? (own->flags & (IS_FLEXIBLE | ON_ANY_NODES)) && !diary_keeps_out(run, choice) &&
				  !choice->ask.is_attracted &&
				  passes_of(run)->closed_in[choice->partition->number] != run->passes
			: lane == choice->partition->number)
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

	for (Entry *entry = line_next(&place); entry; entry = line_next(&place))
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

		Choice *choice = entry->choice;

		if (note_if_kept_out(run, entry) ||
			(choice->ask.reservation && passes->closed_in[lane_of(run, choice)] == run->passes))
			continue;

		const uint64 *withdrawn = closed->count > 0 ? passes->withdrawn : NULL;
		Grant *grants = NULL;

		if (!has_still_no_room(entry, passes->scans, &run->nodes->freed))
			grants = search_own_first(run->search, run->nodes, choice, choice->duration, withdrawn);
		if (grants == NULL && choice->preempts)
			grants = preempt_for(run, entry->job, choice, choice->duration, withdrawn);
		if (grants == NULL)
			close_lane(run, closed, choice);
		else if (run_start(run, entry->job, choice, grants, false))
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

	while (start_from_front(run, &closed, run->ranks && !run->keeps_order && !run->is_first_pass))
	{
		line_tidy(&run->line);
		line_rank(&run->line);
	}
}

static bool
try_backfill(Run *run, Entry *entry)
{
	Choice *choice = entry->choice;

	entry->job->was_tried = true;
	if (run->diary && diary_keeps_out(run, choice))
		return false;
	bookings_make(passes_of(run)->bookings);
	entry->job->yielded_limit =
		choice->checks &&
		checks_take_booked(choice->checks, choice->amounts, run->engine.now + choice->duration);
	if (entry->job->yielded_limit || run_yields_licences(run, entry->job, choice))
		return false;

	Grant *grants =
		search_own_first(run->search, run->nodes, choice, choice_least_time(choice), NULL);

	if (grants == NULL && choice->preempts)
		grants = preempt_for(run, entry->job, choice, choice_least_time(choice), NULL);
	return grants && run_start_shortened(run, entry->job, choice, grants, true) &&
		   entry_is_gone(entry);
}

static int
compare_durations(const void *left, const void *right, void *unused)
{
	const Shortlisted *a = left, *b = right;
	int order = three_way(a->entry->choice->duration, b->entry->choice->duration);

	return order != 0 ? order : three_way(a->turn, b->turn);
}

static void
backfill_shortest_first(Run *run)
{
	Passes *passes = passes_of(run);

	if (passes->shortlist.count > 1)
		qsort_interruptible(passes->shortlist.items, passes->shortlist.count, sizeof(Shortlisted),
							compare_durations, NULL);
	for (int i = 0; i < passes->shortlist.count; i++)
		if (is_ready(run, passes->shortlist.items[i].entry))
			try_backfill(run, passes->shortlist.items[i].entry);
	passes->shortlist.count = 0;
}

static int64
depth_of(const Run *run)
{
	const Settings *settings = &run->site->settings;

	if (settings->backfill_jobs > 0)
		return settings->backfill_jobs;
	if (settings->policy == POLICY_SLURM)
		return SLURM_DEPTH;
	return run->is_first_pass ? NEVER : EASY_DEPTH;
}

static int64
later_bookings(int64 nodes)
{
	return Min(BOOKING_WORK / Max(nodes, 1), BOOKINGS_PER_NODE * nodes) + 1;
}

/* Returns false if the job need not be booked: it starts, or will be tried with the others. */
static bool
try_entry(Run *run, Entry *entry, bool is_due_a_booking)
{
	Passes *passes = passes_of(run);

	if (note_if_kept_out(run, entry))
		return is_due_a_booking;
	if (!search_has_room(run->search, &entry->choice->ask) && !may_make_room(run, entry))
		entry->no_room_at = passes->scans;
	else if (run->site->settings.policy == POLICY_SJBF && !is_due_a_booking)
	{
		Shortlisted last = {entry, passes->shortlist.count};

		*vector_push(passes->shortlist) = last;
	}
	else if (try_backfill(run, entry))
		return false;
	return is_due_a_booking;
}

static void
backfill(Run *run)
{
	Passes *passes = passes_of(run);
	bool books_all = run->site->settings.policy == POLICY_SLURM;
	int64 depth = depth_of(run), last_scan = passes->scans++;
	int64 bookings_left = run->is_first_pass ? depth : later_bookings(run->site->cluster->count);
	int partitions = run->site->cluster->partition_count;
	Reach freed = run->nodes->freed;
	LinePlace place = {&run->line};

	run->nodes->freed = (Reach){0};
	for (Entry *entry = line_next(&place); entry && depth > 0; entry = line_next(&place))
	{
		bool no_room = has_still_no_room(entry, last_scan, &freed) && !may_make_room(run, entry);
		bool books =
			books_all ? bookings_left > 0 : passes->booked_in[entry->partition] != run->passes;

		if (no_room)
			entry->no_room_at = passes->scans;
		if (entry->kept_out_until > run->engine.now)
		{
			no_room = true;
			books &= books_all || passes->booked_in[partitions + entry->partition] != run->passes;
		}
		if (no_room && !books)
		{
			/* Most entries end here, without a look at their jobs. */
			if (entry->job)
				depth--;
			continue;
		}

		bool could_start = is_ready_or_skip(run, &place, entry);

		if (!could_start && !(books && awaits_licences(run, entry)))
			continue;
		CHECK_FOR_INTERRUPTS();
		depth--;
		if (could_start && !no_room && !try_entry(run, entry, books))
			continue;

		int lane = books_all ? entry->partition : lane_of(run, entry->choice);

		if (entry->job->last_visit == run->passes || entry->choice->ask.is_attracted ||
			entry->choice->is_never_booked ||
			(!books_all && passes->booked_in[lane] == run->passes))
			continue;
		bookings_promise(passes->bookings, entry->job, entry->choice);
		passes->booked_in[lane] = entry->job->last_visit = run->passes;
		bookings_left--;
	}
}

/* With slack, one backfill serves for all that has happened since the last, as on a real site. */
static bool
is_backfill_due(Run *run)
{
	Passes *passes = passes_of(run);

	if (run->engine.now < passes->next_backfill)
	{
		if (passes->alarm->event < 0)
			engine_wake(&run->engine, passes->alarm, passes->next_backfill);
		return false;
	}
	if (run->slack > 0)
		passes->next_backfill = run->engine.now + Min(run->slack, run_leeway(run));
	return true;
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
					(run->diary && run->line.waiting > 0);

	if (run->site->settings.policy != POLICY_FCFS && may_help && is_backfill_due(run))
	{
		backfill(run);
		backfill_shortest_first(run);
		bookings_lift(passes_of(run)->bookings);
	}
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
	diary_set_alarm(run, NULL);
}

/* A job that has no room itself makes none for others. */
static void
try_job(Run *run, const NodeJob *job)
{
	search_forget(run->search);
	for (int i = 0; job_is_waiting(job) && i < job->choice_count; i++)
		if (run->line.waiting == 1 || run->site->settings.policy == POLICY_FCFS ||
			search_has_room(run->search, &job->choices[i].ask) ||
			(job->choices[i].preempts && preemption_may_help(run, &job->choices[i])))
		{
			run_pass(run);
			return;
		}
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
	diary_set_alarm(run, task);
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
		bookings_note_release(passes_of(run)->bookings, node_job_of(task)->grants);
	run_pass(run);
	diary_set_alarm(run, task);
}

const NodeScheduler by_passes = {{submitted, due, terminated}, first_pass};
