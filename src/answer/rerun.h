/* The finished jobs as the simulator on nodes takes them, and the state from which they run again. */
#ifndef FAIRSHARE_ANSWER_RERUN_H
#define FAIRSHARE_ANSWER_RERUN_H

#include "answer/finished.h"
#include "answer/past_nodes.h"
#include "sim/nodes/rerun.h"

typedef struct RerunJobs
{
	const ScheduleJobs *set; /* never empty */
	TimestampTz first;		 /* these two are submissions */
	TimestampTz last;
	int64 without_start;
} RerunJobs;

/* A set's finished job must have a start. One that has none is given this, which no real job has. */
static inline TimestampTz
made_up_start(TimestampTz submitted)
{
	return submitted - 1;
}

static inline bool
has_real_start(const StoredJob *job)
{
	return job->started != made_up_start(job->submitted);
}

/* With `only_cpus` they ask for nothing else, and in no partition. */
extern RerunJobs rerun_collect(FinishedJobs *finished, bool only_cpus);

/* Take the site's usage and the nodes back to the time of those jobs. */
extern const PastNodes *rerun_go_back(Scheduling *scheduling, const RerunJobs *jobs);

/* Lay a JSON object over the options. */
extern void rerun_set_options(Scheduling *scheduling, const char *object);

/* As "from 2026-10-01 00:08 to 2026-11-29 00:27 UTC". */
extern const char *period_in_words(Period period);

/* `consequence` stands between "3 jobs never start" and "for them". */
extern void unstarted_tell(const Unstarted *unstarted, const Scheduling *scheduling,
						   const Site *site, const char *consequence);

#endif
