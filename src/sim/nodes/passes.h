/*
 * The policies that decide afresh in each pass. Jobs start in turn (passes.c), and then others are
 * backfilled (backfill.c) if they fit beside what is booked for those ahead:
 *
 *   fcfs   backfills nothing
 *   easy   books for the first job of each partition, and backfills in order
 *   sjbf   books likewise, and backfills the shortest first
 *   slurm  books whole nodes for every job, and backfills in order
 */
#ifndef FAIRSHARE_SIM_NODES_PASSES_H
#define FAIRSHARE_SIM_NODES_PASSES_H

#include "sim/nodes/bookings.h"
#include "sim/nodes/kept_out.h"

/* A job that sjbf tries once the walk along the line is over. */
typedef struct Shortlisted
{
	LineEntry *entry;
	int turn; /* on that walk */
} Shortlisted;

/* What such a policy keeps in a run's `state`. */
typedef struct Passes
{
	Bookings *bookings;
	int64 scans;	  /* of the line for backfilling, so far */
	int64 *closed_in; /* by lane: the last pass that closed it, and that booked for it */
	int64 *booked_in;
	uint64 *withdrawn; /* the nodes of the partitions that this pass has closed */
	VECTOR(Shortlisted) shortlist;
	int64 next_backfill; /* none comes before it */
	SimJob alarm_job;	 /* no job: it is due when one that was put off may be made */
	Task *alarm;
} Passes;

extern Passes *passes_new(Run *run);

static inline Passes *
passes_of(Run *run)
{
	if (run->state == NULL)
		run->state = passes_new(run);
	return run->state;
}

/* The second part of a pass. It may be put off, in a run with slack. */
extern void backfill_if_due(Run *run);

/* Whether it lacks at most room. If not, the walk passes all that is stopped for the same reason. */
static inline bool
is_ready_or_skip(Run *run, LinePlace *place, LineEntry *entry)
{
	if (entry_is_gone(entry))
		return false;

	Reason obstacle = run_obstacle(run, entry->job, entry->choice);

	if (obstacle == REASON_ARRAY_LIMIT || obstacle == REASON_LIMIT)
		line_skip_series(place, entry);
	return obstacle == REASON_NONE;
}

static inline bool
awaits_licences(const Run *run, const LineEntry *entry)
{
	return entry->job && run_awaits_licences(run, entry->job, entry->choice);
}

/* Whether reservations are known to keep it out. If so, later walks see that from the entry alone. */
static inline bool
note_if_kept_out(const Run *run, LineEntry *entry)
{
	if (!is_known_kept_out(run, entry->choice))
		return false;
	if (entry->choice->ask.reservation == NULL)
		entry->kept_out_until = entry->choice->kept_out_until;
	return true;
}

/* It had none at that scan, and no node that was released since has enough. */
static inline bool
has_still_no_room(const LineEntry *entry, int64 scan, const Reach *freed)
{
	return entry->no_room_at == scan && !reach_covers(freed, &entry->least);
}

#endif
