/* The second part of a pass: a job starts if it fits now, for all its time, beside the bookings of those ahead. */
#include "sim/nodes/passes.h"

#include "sim/nodes/preemption.h"
#include "sim/nodes/shortening.h"

/* How many jobs a pass tries to backfill, unless the options say. A given state's first tries all. */
#define EASY_DEPTH 5000
#define SLURM_DEPTH 500

/* A booking looks at every node, and at its bookings. After a first pass, Slurm's are bounded by both. */
#define BOOKING_WORK 2000
#define BOOKINGS_PER_NODE 4

static inline bool
is_ready(Run *run, LineEntry *entry)
{
	return !entry_is_gone(entry) && run_obstacle(run, entry->job, entry->choice) == REASON_NONE;
}

static inline bool
may_make_room(Run *run, LineEntry *entry)
{
	return entry->preempts && !entry_is_gone(entry) && preemption_may_help(run, entry->choice);
}

/* Returns whether it has started. */
static bool
try_backfill(Run *run, LineEntry *entry)
{
	PartitionChoice *choice = entry->choice;

	entry->job->was_tried = true;
	if (run->kept_out && reservations_keep_out(run, choice))
		return false;
	bookings_make(passes_of(run)->bookings);
	entry->job->yielded_limit =
		choice->checks &&
		checks_take_booked(choice->checks, choice->amounts, run->engine.now + choice->duration);
	if (entry->job->yielded_limit || run_yields_licences(run, entry->job, choice))
		return false;

	Allotment *allotments =
		search_own_first(run->search, run->nodes, choice, choice_least_time(choice), NULL);

	if (allotments == NULL && choice->preempts)
		allotments = preempt_for(run, entry->job, choice, choice_least_time(choice), NULL);
	return allotments && run_start_shortened(run, entry->job, choice, allotments, true) &&
		   entry_is_gone(entry);
}

/* Equally long jobs keep their order. */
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
	{
		LineEntry *entry = passes->shortlist.items[i].entry;

		CHECK_FOR_INTERRUPTS();
		if (is_ready(run, entry))
			try_backfill(run, entry);
	}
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
try_entry(Run *run, LineEntry *entry, bool is_due_a_booking)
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

/*
 * A job gets one at most, and none where it is only attracted or its QOS has NoReserve. Unless all jobs are booked, a
 * lane has one too. Returns whether it got one.
 */
static bool
promise_booking(Run *run, LineEntry *entry, bool books_all)
{
	Passes *passes = passes_of(run);
	PartitionChoice *choice = entry->choice;
	int lane = books_all ? entry->partition : lane_of(run, choice);

	if (entry->job->last_visit == run->passes || choice->ask.is_attracted ||
		choice->is_never_booked)
		return false;
	if (!books_all && passes->booked_in[lane] == run->passes)
		return false;
	bookings_promise(passes->bookings, entry->job, choice);
	passes->booked_in[lane] = entry->job->last_visit = run->passes;
	return true;
}

/* One walk along the line. Each job is tried and, if it does not start, may be promised a booking. */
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
	for (LineEntry *entry = line_next(&place); entry && depth > 0; entry = line_next(&place))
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

		if (promise_booking(run, entry, books_all))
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

void
backfill_if_due(Run *run)
{
	if (!is_backfill_due(run))
		return;
	backfill(run);
	backfill_shortest_first(run);
	bookings_lift(passes_of(run)->bookings);
}
