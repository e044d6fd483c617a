/*
 * A job in a run on nodes. It has a choice for each way in which it could start: each of its
 * partitions, with each of its QOS and each reservation that it may run in.
 */
#ifndef FAIRSHARE_SIM_NODES_NODE_JOB_H
#define FAIRSHARE_SIM_NODES_NODE_JOB_H

#include "sim/engine.h"
#include "sim/nodes/nodes.h"
#include "sim/nodes/site.h"

/* Why a job waits. The first that applies counts. Only jobs with the last two hold others up. */
typedef enum Reason
{
	REASON_NONE,
	REASON_HELD,
	REASON_DEPENDENCY,
	REASON_BEGIN_TIME,
	REASON_PARTITION, /* that does not exist, is down, or refuses it */
	REASON_NO_NODE,	  /* it would not fit the nodes that are up, even if they were idle */
	REASON_ARRAY_LIMIT,
	REASON_LIMIT,
	REASON_LICENCE,
	REASON_RESERVATION, /* reservations keep it out, or its own cannot have it */
	REASON_UNKNOWN,		/* no plan gives it: only the scheduler, or a long wait, tells of it */
	REASON_RESOURCES,	/* it is the first in its partition or reservation that lacks only room */
	REASON_PRIORITY,	/* it is behind that one */
} Reason;

/* What a job still lacked if it pre-empted all that it may, after so many releases of nodes. */
typedef struct Shortfall
{
	int64 until; /* it says nothing from the earlier of these on */
	int64 exempt_until;
	int64 releases;
	int64 nodes;
	int64 tasks;
} Shortfall;

/* One way in which a job could start. */
typedef struct PartitionChoice
{
	const Partition *partition;
	const char *partition_name; /* as the job or the options have it, or NULL */
	const QosSettings *qos;		/* that it would run in; NULL if the options lack it */
	const char *qos_name;		/* only while the choice is made; NULL if it names none */
	bool is_never_booked;		/* its QOS has NoReserve */
	NodeAsk ask;
	int64 duration;			   /* its time limit here */
	int64 time_min;			   /* with which it may be backfilled; 0 for none */
	int64 kept_out_until;	   /* by reservations, as far as is known */
	Reason barrier;			   /* why it can never start here, if so */
	const char *refusal;	   /* the partition's or the reservation's, as a sentence */
	const LimitChecks *checks; /* NULL if it is under no limit */
	double *amounts;		   /* by check */
	double terms[TERMS];	   /* of its priority, with their weights */
	double tres_term;
	int64 priority;
	const struct PreemptRule *preempts; /* its own, if it may pre-empt others here */
	Shortfall shortfall;
	struct LineSection *section; /* of its entry in the line */
} PartitionChoice;

static inline int64
choice_least_time(const PartitionChoice *choice)
{
	return choice->time_min > 0 ? Min(choice->time_min, choice->duration) : choice->duration;
}

/* Whether it would exceed a limit even if nothing else ran. */
static inline bool
choice_exceeds_limit_alone(const PartitionChoice *choice)
{
	return choice->checks && checks_breach_alone(choice->checks, choice->amounts).counter;
}

typedef enum Stage
{
	STAGE_QUEUED,
	STAGE_BOOKED,	/* it waits, and holds its allotments for later */
	STAGE_LEFT_OUT, /* it can never start, or the run does not follow it */
	STAGE_RUNNING,	/* or over */
} Stage;

/* Times are a run's seconds. */
typedef struct NodeJob
{
	SimJob job; /* for the engine: its submission, and its runtime if that is less than its limit */
	const char *id;
	const StoredJob *stored;
	const CommonDetails *details;
	const void *request; /* stored; may be NULL */
	int64 time_limit;
	int64 not_before;
	int64 accruing;					   /* NEVER while its age does not count */
	int32 number;					   /* in order of submission */
	const struct PriorityCheck *check; /* reported.h; may be NULL */
	Reason stuck;					   /* what no run can lift */

	/* The rest is a run's. */
	Stage stage;
	Task *task;
	PartitionChoice *choices;
	int choice_count;
	const PartitionChoice *chosen; /* in which it runs, or is booked */
	Allotment *allotments;
	const LicenceAsk *licences; /* NULL if it needs none */
	int licence_taken;			/* as it runs, or is booked */
	double *charged;			/* by check of the chosen one */
	Breach refused;				/* by a limit that only its allotments showed to be too small */
	int64 start;
	int64 last_visit;			/* the pass that has dealt with it last */
	const char *partition_name; /* these two are those with which it started */
	int64 priority;
	struct NamedJobs *runs;	  /* of its id; these three are NULL unless the set is linked */
	struct NamedJobs *array;  /* NULL if it is no task */
	struct NamedJobs **after; /* that it depends on, as many as its details name */
	bool was_tried;			  /* for backfilling */
	bool yielded_limit;		  /* then, to a booked job */
	bool yielded_licence;
	bool backfilled;
	bool watched; /* the run may stop once all such have started */

	/* Pre-emption's */
	bool was_running; /* at the origin, and for how long */
	int64 ran_before;
	int32 requeues;
	int64 gathered_in; /* the last gathering of candidates that has it */
	VECTOR(const struct NodeJob *) victims;
	int64 victims_gone;					/* when the last of their grace times ends */
	const struct NodeJob *preempted_by; /* its runtime then ends there */
	struct NodeJob *next_run;			/* if it is requeued */
} NodeJob;

#define for_each_choice(each, of_job)                                                              \
	for (PartitionChoice * (each) = (of_job)->choices;                                             \
		 (each) < (of_job)->choices + (of_job)->choice_count; (each)++)

/* For a job that is to run to its limit. */
#define WHOLE_LIMIT PG_INT32_MAX

static inline NodeJob *
node_job_of(const Task *task)
{
	return (NodeJob *) task->job;
}

static inline bool
job_is_waiting(const NodeJob *job)
{
	return job->stage <= STAGE_BOOKED;
}

/* As the set has it, for a run in which it is submitted at that second. */
extern NodeJob node_job_new(const Site *site, const StoredJob *stored, int32 number,
							int64 submitted);

/* Nothing if it has none. This allocates. */
extern Resources node_job_request(const NodeJob *job);

/* The same with what it was allotted in the place of what it asked of nodes. */
extern Resources node_job_held(const Site *site, const NodeJob *job, const Allotment *allotments);

/* How choices are made (partition_choices.c). */
typedef enum ChoicesFor
{
	TO_WAIT,
	TO_RESUME, /* it runs already, whatever its partition would say */
	TO_RERUN,  /* it has its true runtime, and a partition that is down now was not then */
} ChoicesFor;

extern void choices_make(Site *site, NodeJob *job, ChoicesFor purpose);
extern void choices_free(NodeJob *job);

/* The job's in that choice's partition: the best of its QOS, as Slurm shows it. */
extern int64 choice_best_priority(const NodeJob *job, const PartitionChoice *choice);

#endif
