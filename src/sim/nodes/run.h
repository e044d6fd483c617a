/*
 * One run of the event loop on nodes, as its schedulers see it. A map of this folder:
 *
 *   what is given    site.h opens all arguments: jobs.h, settings.h, cluster.h, calendar.h
 *   a job            node_job.h, and what it asks of nodes: node_ask.h
 *   what is free     nodes.h; where a job fits on that: search.h, pick.h, reserved_room.h
 *   what holds it    limit_checks.h, licences.h, dependencies.h, kept_out.h
 *   whose turn       waiting_line.h, ordered by priority.h or ranks.h
 *   the policies     schedulers.h, and preemption.h
 *   from a moment    queue_state.h begins the runs of plan.h, remedies.h and forecast.h
 *   over the past    rerun.h, and many such runs in tune.h
 *
 * Files named *_words.c make sentences, and *_sql.c are the entry points. waits.h runs nothing.
 */
#ifndef FAIRSHARE_SIM_NODES_RUN_H
#define FAIRSHARE_SIM_NODES_RUN_H

#include "sim/nodes/decay.h"
#include "sim/nodes/dependencies.h"
#include "sim/nodes/own_nodes.h"
#include "sim/nodes/waiting_line.h"

typedef struct Run
{
	Engine engine;
	Site *site;
	ChoicesFor purpose; /* of the jobs that are submitted */
	Nodes *nodes;
	Search *search;
	WaitingLine line;
	Dependencies dependencies;
	struct KeptOut *kept_out; /* NULL without advance reservations */
	Decay *decay;			  /* these two are NULL unless the order goes by them */
	Ranks *ranks;
	struct Preemption *preemption; /* NULL if the site has none */
	bool keeps_order;			   /* no job ages, and no share's usage changes */
	int64 next_update;			   /* of the priorities */
	int64 slack; /* how late a run that need not be exact may backfill and reorder; otherwise 0 */
	bool looks_ahead;	/* from second 0: the further it has come, the less a few minutes matter */
	int64 passes;		/* so far, and so the number of this one */
	bool is_first_pass; /* over a given state */
	int watched;		/* jobs that have yet to start */
	void *state;		/* the scheduler's own */
} Run;

static inline Run *
run_of(Engine *engine)
{
	return (Run *) engine;
}

/* It lives in the current memory context. A site has one run at a time. */
extern Run *run_new(Site *site, const Scheduler *scheduler, int64 now, ChoicesFor purpose);

/* Put a job in the line. With `in_place` false, run_reorder must follow. */
extern void run_enqueue(Run *run, Task *task, bool in_place);

/* Nodes that wait so small a part of a runtime for the next backfill lose 1% of their time, at most. */
#define RUNTIME_TO_SLACK 50

/* How long the order may stay as it is. In a long line, jobs wait for longer than that. */
static inline int64
run_leeway(const Run *run)
{
	if (run->looks_ahead)
		return run->engine.now / 4;
	return run->slack * (1 + run->line.waiting / 200);
}

/* Bring the order up to date; the second only if that is due. */
extern void run_reorder(Run *run);
extern void run_begin_pass(Run *run);

/* The limit that a choice with checks would exceed now. */
static inline Breach
run_breach(const Run *run, const PartitionChoice *choice)
{
	Breach breach = checks_breach(choice->checks, choice->amounts, run->engine.now);

	return breach.counter && breach.counter->counts_nodes
			   ? breach_on_own_nodes(run->search, run->nodes, choice)
			   : breach;
}

/* What keeps a job from starting in a partition, even if there is room. */
static inline Reason
run_obstacle(const Run *run, const NodeJob *job, const PartitionChoice *choice)
{
	if (job->stuck != REASON_NONE)
		return job->stuck;
	if (dependency_awaited(job))
		return REASON_DEPENDENCY;
	if (job->not_before > run->engine.now)
		return REASON_BEGIN_TIME;
	if (choice->barrier != REASON_NONE)
		return choice->barrier;
	if (job_is_throttled(job))
		return REASON_ARRAY_LIMIT;
	if (choice->checks && run_breach(run, choice).counter)
		return REASON_LIMIT;
	if (job->licences && !licences_are_free(job->licences))
		return REASON_LICENCE;
	return REASON_NONE;
}

/* Whether it lacks only licences, and is booked for when it has them. */
static inline bool
run_awaits_licences(const Run *run, const NodeJob *job, const PartitionChoice *choice)
{
	return run->site->settings.books_licences && job->licences && choice->barrier == REASON_NONE &&
		   run_obstacle(run, job, choice) == REASON_LICENCE;
}

/* Whether it would take licences that are booked, if it started now. The job keeps a note of that. */
extern bool run_yields_licences(const Run *run, NodeJob *job, const PartitionChoice *choice);

/* As search_earliest, but where licences are booked it has those too: `taken` says which. */
extern Allotment *run_earliest(Run *run, const NodeJob *job, const PartitionChoice *choice,
							   int64 until, int64 *start, int *taken);
extern void run_book_licences(const Run *run, const NodeJob *job, int taken, int64 start,
							  int64 duration, int sign);

/* Whether it can never start, however the run goes. */
extern bool job_is_hopeless(const NodeJob *job);

/* Whether its limits allow it these allotments. */
extern bool run_allows(Run *run, NodeJob *job, const PartitionChoice *choice,
					   const Allotment *allotments);

/* A running job ends then, which may be now. If so, the scheduler is not told. */
extern void run_cut_short(Run *run, NodeJob *job, int64 end);

/* Start a waiting job on these allotments. If they exceed a limit, free them and return false. */
extern bool run_start(Run *run, NodeJob *job, const PartitionChoice *choice, Allotment *allotments,
					  bool backfilled);

/* Of a given state: a job that runs on these allotments, which may be NULL, for so much longer at most. */
extern void run_resume(Run *run, NodeJob *job, Allotment *allotments, int64 remaining);

/* Whether the job's priority needs a fair-share factor that no tree gives. */
extern bool run_lacks_factor(const Run *run, const NodeJob *job);

#endif
