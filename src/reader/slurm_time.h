/* Slurm's spellings of moments and durations. Each parser returns false if the text is none. */
#ifndef FAIRSHARE_READER_SLURM_TIME_H
#define FAIRSHARE_READER_SLURM_TIME_H

#include "common/text.h"
#include "common/times.h"

#define NO_TIME DT_NOEND
#define NO_DURATION (-1)

/* Seconds since 1970, or ISO 8601; without an offset, on the zone's wall clock. */
extern bool slurm_time(Span text, pg_tz *zone, TimestampTz *time, bool *on_wall_clock);

/* When summer time ends, an hour's times come twice and are read as the later. This is the earlier. */
extern TimestampTz earlier_reading(TimestampTz time, pg_tz *zone);

/* [D-]HH:MM:SS or MM:SS, in microseconds. A bare number counts `unit` seconds. */
extern bool slurm_duration(Span text, int unit, int64 *duration);

#endif
