/*
 * Replaying a workload under a scheduling policy, with the schedules of pyss. A job holds its processors for its
 * prediction, so one that ends just as predicted is free before its termination is handled. A prediction that
 * expires is lengthened, and no job starts because of that. docs/scheduling.md lists the policies.
 */
#ifndef FAIRSHARE_SIM_CPUS_REPLAY_H
#define FAIRSHARE_SIM_CPUS_REPLAY_H

#include "sim/cpus/workload.h"
#include "share/tree.h"

/* The arrays are by job. */
typedef struct Schedule
{
	const Workload *workload;
	int64 cpus;
	int64 *starts; /* NEVER for a job wider than the machine */
	bool *backfilled;
} Schedule;

/* `options` and `tree` may be NULL. */
extern Schedule replay_run(const Workload *workload, int64 cpus, const char *policy,
						   const JsonNode *options, const ShareTree *tree);

/* The policies chosen, checked; without a list, all that there are or that take a tree (policies.c). */
extern Strings policies_or_all(Strings chosen, bool with_tree);

/* Waits and the makespan are in seconds. All but the counts are NaN if no job started. */
typedef struct ScheduleSummary
{
	int64 jobs;
	int64 unstarted;
	double mean_wait;
	double p95_wait;
	double max_wait;
	double bounded_slowdown;
	double utilization;
	double makespan;
} ScheduleSummary;

/* Of one job, from seconds. */
extern double bounded_slowdown(int64 wait, int64 runtime);

extern ScheduleSummary schedule_summarize(const Schedule *schedule);
extern void schedule_free(Schedule *schedule);

#endif
