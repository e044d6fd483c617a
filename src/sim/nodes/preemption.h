/* Pre-emption in a run: the jobs that may have to give way, and what becomes of those that do. */
#ifndef FAIRSHARE_SIM_NODES_PREEMPTION_H
#define FAIRSHARE_SIM_NODES_PREEMPTION_H

#include "sim/nodes/preempt_rules.h"
#include "sim/nodes/run.h"

/* A running job that can be pre-empted, on one of its nodes. */
typedef struct Resident
{
	NodeJob *job;
	const Allotment *allotment;
	int64 exempt_until;
	int64 priority;
	int32 kind; /* its tier, or the position of its QOS */
} Resident;

typedef VECTOR(Resident) Residents;

typedef struct Preemption
{
	const PreemptRules *rules;
	PreemptRule *partitions; /* by number */
	int64 lowest_tier;		 /* of those whose jobs give way */
	Residents *residents;	 /* by node */
	int *released;			 /* the last nodes that were, in a ring with a place for each node */
	int64 releases;			 /* of nodes, so far */
	NodeJob alarm; /* no job: it is due when a pass may find more to pre-empt, or more room */
	int64 alarm_at;
	int32 next_number; /* for a job that is requeued */
	int64 gatherings;  /* of candidates, so far: a job on several nodes counts once in each */
	const PartitionChoice *looks_past; /* whose candidates are lent, and which those are */
	VECTOR(NodeJob *) lent;
} Preemption;

/* NULL if the site has none. */
extern Preemption *preemption_new(Run *run);

/* Mark the choices in which the job may pre-empt others. */
extern void preemption_note_waiting(const Run *run, NodeJob *job);
extern void preemption_note_start(Run *run, NodeJob *job);
extern void preemption_note_end(Run *run, const NodeJob *job);

/* Have a pass by then. */
extern void preemption_wake(Run *run, int64 time);

/*
 * For a scheduler's `due`. Returns true if it is time for such a pass. Otherwise the task is a job,
 * which is in the line now if it was requeued.
 */
extern bool preemption_handle_due(Run *run, Task *task);

/* Make the victim give way to the job. Returns when it has: now, or after its grace time. */
extern int64 preemption_evict(Run *run, NodeJob *victim, NodeJob *job);

/* Whether pre-empting could give it room now, but for bookings (victims.c, as are the next two). */
extern bool preemption_may_help(Run *run, const PartitionChoice *choice);

/*
 * Pre-empt what stands in the job's way, and return its allotments. NULL if that would not be enough, and
 * then nobody is pre-empted; or if a victim has time left.
 */
extern Allotment *preempt_for(Run *run, NodeJob *job, const PartitionChoice *choice, int64 duration,
							  const uint64 *withdrawn);

/* Until the next call, the nodes lack the jobs that this choice could pre-empt. End with NULL. */
extern void preemption_look_past(Run *run, const PartitionChoice *choice);

#endif
