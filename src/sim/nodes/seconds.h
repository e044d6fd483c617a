/* A run counts whole seconds from its site's origin, and NEVER is later than all of them. */
#ifndef FAIRSHARE_SIM_NODES_SECONDS_H
#define FAIRSHARE_SIM_NODES_SECONDS_H

#include "common/times.h"

/* A period in a run's seconds. Half open. */
typedef struct Window
{
	int64 start;
	int64 end;
} Window;

/* A time in a run's seconds, rounded up or down. */
static inline int64
second_after(TimestampTz origin, TimestampTz time)
{
	int64 span = time - origin;

	return span / USECS_PER_SEC + (span % USECS_PER_SEC > 0);
}

static inline int64
second_before(TimestampTz origin, TimestampTz time)
{
	int64 span = time - origin;

	return span / USECS_PER_SEC - (span % USECS_PER_SEC < 0);
}

/* How many of the seconds from `start` to `end` lie in the window. */
static inline double
seconds_in_window(Window window, int64 start, int64 end)
{
	return fmax((double) Min(end, window.end) - (double) Max(start, window.start), 0);
}

#endif
