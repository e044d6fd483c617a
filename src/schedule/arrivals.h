/* The jobs that are yet to come, copied from the same hours of the site's own past. */
#ifndef FAIRSHARE_SCHEDULE_ARRIVALS_H
#define FAIRSHARE_SCHEDULE_ARRIVALS_H

#include "schedule/run.h"
#include "schedule/runtimes.h"

/* Submit those of one draw, numbered from `number`, until that second or until the run stops. */
extern void arrivals_submit(Run *run, const Runtimes *runtimes, int number, int64 until,
							uint64 key);

#endif
