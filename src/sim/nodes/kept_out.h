/*
 * The jobs that advance reservations keep out: they could not start now even if all nodes were
 * idle. Such a job holds nobody up. That changes only when a reservation begins or ends, and an
 * alarm then brings a pass.
 */
#ifndef FAIRSHARE_SIM_NODES_KEPT_OUT_H
#define FAIRSHARE_SIM_NODES_KEPT_OUT_H

#include "sim/nodes/calendar.h"
#include "sim/nodes/run.h"

typedef struct KeptOut
{
	Nodes *idle;	/* the machine with nothing on it */
	Search *search; /* on that */
	Nodes later;	/* the same once only repeats are left */
	Search *later_search;
	int64 next_turn;	   /* at which any begins or ends */
	int64 next_first_turn; /* the same without repeats */
	int64 quiet_since;	   /* nothing but repeats has happened since */
	SimJob alarm_job;	   /* no job: the engine wakes only tasks */
	Task *alarm;
	int64 alarm_time;
} KeptOut;

/* NULL if the site has no reservations. */
extern KeptOut *kept_out_new(Run *run);

/* The engine's time has moved. */
extern void kept_out_advance(Run *run);

/* Make the alarm due when waiting jobs may next get in. `task` is what was just handled, or NULL. */
extern void kept_out_set_alarm(Run *run, const Task *task);

static inline bool
task_is_alarm(const Run *run, const Task *task)
{
	return run->kept_out && task == run->kept_out->alarm;
}

/* Whether it could not start now even if all nodes were idle. */
extern bool reservations_keep_out(const Run *run, PartitionChoice *choice);

/* The same, if that is known already. */
static inline bool
is_known_kept_out(const Run *run, const PartitionChoice *choice)
{
	return run->kept_out && choice->kept_out_until > run->engine.now;
}

/*
 * A job holds up only those in its lane. Each partition has one, and another for those that are kept
 * out, and each reservation has one.
 */
static inline int
lane_count(const Cluster *cluster)
{
	return cluster->calendar ? 2 * cluster->partition_count + cluster->calendar->reservations.count
							 : cluster->partition_count;
}

/* For a job that is not kept out. */
static inline int
usual_lane(const Cluster *cluster, const PartitionChoice *choice)
{
	return choice->ask.reservation ? 2 * cluster->partition_count + choice->ask.reservation->number
								   : choice->partition->number;
}

static inline int
lane_of(const Run *run, PartitionChoice *choice)
{
	const Cluster *cluster = run->site->cluster;
	bool is_apart = run->kept_out && !choice->ask.reservation && reservations_keep_out(run, choice);

	return usual_lane(cluster, choice) + (is_apart ? cluster->partition_count : 0);
}

#endif
