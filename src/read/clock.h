/* Times in ISO 8601, which nearly every file has, read many times faster than the server does. */
#ifndef FAIRSHARE_READ_CLOCK_H
#define FAIRSHARE_READ_CLOCK_H

#include "common/text.h"
#include "common/times.h"

#define CLOCK_DAYS 512

typedef struct ClockDay
{
	int32 date;	 /* year, month and day in one number; 0 in a free slot */
	bool steady; /* the zone's offset does not change on or near it */
	TimestampTz midnight;
} ClockDay;

/* A zone's wall clock, which remembers the days that it has seen. */
typedef struct Clock
{
	pg_tz *zone;
	bool near_change; /* set by any time that was read near a change of the offset */
	ClockDay days[CLOCK_DAYS];
} Clock;

/* 2026-12-25, with any of T11:48, :03, .5 and an offset. Returns false for other text. */
extern bool clock_read(Clock *clock, Span text, TimestampTz *time);

/* Seconds since 1970. Returns false if they are out of range. */
extern bool time_from_epoch(double seconds, TimestampTz *time);

/* When summer time ends, an hour's times come twice and are read as the later. This is the earlier. */
extern TimestampTz earlier_reading(TimestampTz time, pg_tz *zone);

#endif
