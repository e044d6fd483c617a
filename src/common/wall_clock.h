/* Days as a time zone's wall clock counts them, of which some have 23 or 25 hours. */
#ifndef FAIRSHARE_WALL_CLOCK_H
#define FAIRSHARE_WALL_CLOCK_H

#include "common/times.h"

/* The same time of day so many days later; NO_TIME if that is beyond the last timestamp. */
extern TimestampTz wall_clock_add_days(TimestampTz time, int days, pg_tz *zone);

#endif
