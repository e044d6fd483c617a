/*
 * The jobs that are yet to come, copied from the same hours of one of the site's last eight weeks
 * or, in a shorter past, days.
 */
#ifndef FAIRSHARE_SIM_NODES_ARRIVALS_H
#define FAIRSHARE_SIM_NODES_ARRIVALS_H

#include "sim/nodes/run.h"
#include "sim/nodes/runtimes.h"

/*
 * The first end of a job that ran, or `now` if that is earlier. Of the time before, an export has only the jobs that waited
 * or ran for long, and not all that came.
 */
extern TimestampTz known_past_begins(const ScheduleJobs *set, TimestampTz now);

/* Submit those of one draw, numbered from `number`, until the run stops. Returns the second up to which all have come. */
extern int64 arrivals_submit(Run *run, const Runtimes *runtimes, int number, uint64 key);

#endif
