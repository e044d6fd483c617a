/* Moments and lengths of time, in ways that no session setting changes. */
#ifndef FAIRSHARE_TIMES_H
#define FAIRSHARE_TIMES_H

#include "common/json.h"

#include "pgtime.h"
#include "utils/timestamp.h"

/* What a file does not tell. A duration is in microseconds. */
#define NO_TIME DT_NOEND
#define NO_DURATION (-1)

/* After a date: the moment at which that day is over. */
#define END_OF_DAY " 24:00:00"

/* In a timetable or a replay, whatever its unit of time. */
#define NEVER PG_INT64_MAX

/* From Unix's zero of time to PostgreSQL's. */
#define SECS_FROM_1970_TO_2000 ((int64) (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * SECS_PER_DAY)
#define USECS_FROM_1970_TO_2000 (SECS_FROM_1970_TO_2000 * USECS_PER_SEC)

/* What a file may tell: from the year 1 to 9999, and some thousand years. */
#define EARLIEST_TIME (INT64CONST(-63082368000) * USECS_PER_SEC)
#define LATEST_TIME (INT64CONST(252455702400) * USECS_PER_SEC)
#define LONGEST_DURATION (INT64CONST(100000000000) * USECS_PER_SEC)

/* Half open. An unbounded side is -infinity or infinity; an empty period has equal ends. */
typedef struct Period
{
	TimestampTz start;
	TimestampTz end;
} Period;

static inline bool
period_is_empty(Period period)
{
	return period.start >= period.end;
}

/* The time that they have in common. */
static inline Period
period_overlap(Period a, Period b)
{
	TimestampTz start = Max(a.start, b.start);

	return (Period){start, Max(start, Min(a.end, b.end))};
}

/*
 * A scheduler's tables have the Unix time 0 for the start of a job that never started. Logs that
 * count from 0 have true starts there, but those runs are over within ten years.
 */
static inline bool
never_started(TimestampTz started, TimestampTz until)
{
	const TimestampTz zero = -USECS_FROM_1970_TO_2000;

	return unlikely(started == zero) && until > zero + 3650 * USECS_PER_DAY;
}

/* later - earlier, which may not fit an int64. */
static inline double
seconds_between(TimestampTz earlier, TimestampTz later)
{
	return (double) ((int128) later - earlier) / USECS_PER_SEC;
}

/* A day is 24 hours and a month 30 days. The infinite intervals of PostgreSQL 17 are very long. */
static inline double
interval_seconds(const Interval *interval)
{
	return (double) interval->time / USECS_PER_SEC +
		   ((double) interval->month * DAYS_PER_MONTH + interval->day) * SECS_PER_DAY;
}

/* ISO 8601 in UTC; and back from exactly that. */
extern char *time_text(TimestampTz time);
extern void json_write_time(StringInfo out, const char *key, TimestampTz time);
extern TimestampTz json_time(const JsonNode *node);

/*
 * Any spelling that the server reads, without an offset on the zone's wall clock; and any of an
 * interval. Both return false if it is none. So are "now" and its kin, which would read the clock.
 */
extern bool time_from_text(const char *text, pg_tz *zone, TimestampTz *time);
extern bool interval_from_text(const char *text, Interval *interval);

/*
 * For an immutable function, only what is the same time in every session: the year comes first, and
 * an offset is a number. Without one it is UTC's.
 */
extern bool time_from_iso_text(const char *text, TimestampTz *time);

/* An error if a run ends before it starts. */
extern void report_reversed_run(const char *run, TimestampTz started, TimestampTz ended)
	__attribute__((noreturn));

/* An error if there is no such zone. */
extern pg_tz *zone_named(const char *name);

/* A name that zone_named takes. The server's own zone may be POSIX's JST-9, which it takes only as <JST>-9. */
extern const char *name_of_zone(pg_tz *zone);

/* The zone that a stored value names, which may be such an offset as UTC2. */
extern pg_tz *zone_stored(const char *name);

/* From the earliest. */
extern void sort_times(TimestampTz *first, size_t n);

#endif
