/*
 * The server's dates and times. In JSON a time is spelled here as its count of microseconds, which
 * puts the ends of the range within a fuzzer's reach. So is a time or an interval that a reader leaves
 * to the server, after an @. There is one zone, whose summer time ends once.
 */
#include "common/times.h"

#include <time.h>

#include "common/text.h"
#include "utils/datetime.h"
#include "utils/fmgrprotos.h"
#include "utils/json.h"

#define SUMMER_ENDS INT64CONST(1792890000) /* 2026-10-25 01:00 UTC */

pg_tz *session_timezone;

const int day_tab[2][13] = {{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31},
							{31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}};

char *
JsonEncodeDateTime(char *buf, Datum value, Oid typid, const int *tzp)
{
	return psprintf(INT64_FORMAT, DatumGetTimestampTz(value));
}

Datum
timestamptz_in(PG_FUNCTION_ARGS)
{
	TimestampTz time;

	if (!span_to_integer(span_of(PG_GETARG_CSTRING(0)), &time) ||
		!(IS_VALID_TIMESTAMP(time) || TIMESTAMP_NOT_FINITE(time)))
		ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT), errmsg("invalid time"));
	PG_RETURN_TIMESTAMPTZ(time);
}

TimestampTz
time_t_to_timestamptz(pg_time_t tm)
{
	return (tm - SECS_FROM_1970_TO_2000) * USECS_PER_SEC;
}

pg_time_t
timestamptz_to_time_t(TimestampTz t)
{
	return t / USECS_PER_SEC + SECS_FROM_1970_TO_2000;
}

static pg_time_t
wall_seconds(const struct pg_tm *wall)
{
	return timegm(&(struct tm){wall->tm_sec, wall->tm_min, wall->tm_hour, wall->tm_mday,
							   wall->tm_mon - 1, wall->tm_year - 1900});
}

int
tm2timestamp(struct pg_tm *tm, fsec_t fsec, int *tzp, Timestamp *dt)
{
	*dt = time_t_to_timestamptz(wall_seconds(tm) + *tzp) + fsec;
	return IS_VALID_TIMESTAMP(*dt) ? 0 : -1;
}

int
timestamp2tm(Timestamp dt, int *tzp, struct pg_tm *tm, fsec_t *fsec, const char **tzn,
			 pg_tz *attimezone)
{
	pg_time_t seconds = timestamptz_to_time_t(dt);
	struct tm wall;

	*tzp = seconds < SUMMER_ENDS ? -2 * SECS_PER_HOUR : -SECS_PER_HOUR;
	*fsec = (fsec_t) (dt % USECS_PER_SEC);
	gmtime_r(&(time_t){seconds - *tzp}, &wall);
	*tm = (struct pg_tm){wall.tm_sec,  wall.tm_min,		wall.tm_hour,
						 wall.tm_mday, wall.tm_mon + 1, wall.tm_year + 1900};
	return 0;
}

int
date2j(int year, int month, int day)
{
	struct pg_tm midnight = {.tm_year = year, .tm_mon = month, .tm_mday = day};

	return (int) (wall_seconds(&midnight) / SECS_PER_DAY) + UNIX_EPOCH_JDATE;
}

void
j2date(int jd, int *year, int *month, int *day)
{
	struct tm wall;

	gmtime_r(&(time_t){(time_t) (jd - UNIX_EPOCH_JDATE) * SECS_PER_DAY}, &wall);
	*year = wall.tm_year + 1900;
	*month = wall.tm_mon + 1;
	*day = wall.tm_mday;
}

/* Only the day of the week is asked for. */
struct pg_tm *
pg_localtime(const pg_time_t *timep, const pg_tz *tz)
{
	static struct pg_tm wall;

	wall.tm_wday = (int) ((*timep / SECS_PER_DAY % 7 + 11) % 7);
	return &wall;
}

bool
pg_get_timezone_offset(const pg_tz *tz, long *gmtoff)
{
	return false;
}

const char *
pg_get_timezone_name(pg_tz *tz)
{
	return "Europe/Berlin";
}

pg_tz *
pg_tzset(const char *tzname)
{
	return palloc(1);
}

int
DetermineTimeZoneOffset(struct pg_tm *tm, pg_tz *tzp)
{
	return wall_seconds(tm) < SUMMER_ENDS + SECS_PER_HOUR ? -2 * SECS_PER_HOUR : -SECS_PER_HOUR;
}

int
pg_next_dst_boundary(const pg_time_t *timep, long *before_gmtoff, int *before_isdst,
					 pg_time_t *boundary, long *after_gmtoff, int *after_isdst, const pg_tz *tz)
{
	*before_gmtoff = 2 * SECS_PER_HOUR;
	*boundary = SUMMER_ENDS;
	*after_gmtoff = SECS_PER_HOUR;
	return *timep < SUMMER_ENDS;
}

/* The whole text is one field. */
int
ParseDateTime(const char *timestr, char *workbuf, size_t buflen, char **field, int *ftype,
			  int maxfields, int *numfields)
{
	field[0] = workbuf;
	*numfields = 1;
	return strlcpy(workbuf, timestr, buflen) < buflen ? 0 : DTERR_BAD_FORMAT;
}

static bool
read_microseconds(const char *field, int64 *microseconds)
{
	return field[0] == '@' && span_to_integer(span_of(field + 1), microseconds);
}

int
DecodeDateTime(char **field, int *ftype, int nf, int *dtype, struct pg_tm *tm, fsec_t *fsec,
			   int *tzp)
{
	TimestampTz time;
	struct tm wall;

	if (!read_microseconds(field[0], &time) ||
		!(IS_VALID_TIMESTAMP(time) || TIMESTAMP_NOT_FINITE(time)))
		return DTERR_BAD_FORMAT;
	*dtype = DTK_DATE;
	if (TIMESTAMP_NOT_FINITE(time))
		*dtype = time > 0 ? DTK_LATE : DTK_EARLY;
	gmtime_r(&(time_t){timestamptz_to_time_t(time)}, &wall);
	*tm = (struct pg_tm){wall.tm_sec,  wall.tm_min,		wall.tm_hour,
						 wall.tm_mday, wall.tm_mon + 1, wall.tm_year + 1900};
	*fsec = (fsec_t) (time % USECS_PER_SEC);
	return 0;
}

int
DecodeInterval(char **field, int *ftype, int nf, int range, int *dtype, struct pg_itm_in *itm_in)
{
	*dtype = DTK_DELTA;
	return read_microseconds(field[0], &itm_in->tm_usec) ? 0 : DTERR_BAD_FORMAT;
}

int
DecodeISO8601Interval(char *str, int *dtype, struct pg_itm_in *itm_in)
{
	return DTERR_BAD_FORMAT;
}

int
itmin2interval(struct pg_itm_in *itm_in, Interval *span)
{
	*span = (Interval){.time = itm_in->tm_usec};
	return 0;
}

/* Intervals are printed only in messages. */
void
interval2itm(Interval span, struct pg_itm *itm)
{
}

void
EncodeInterval(struct pg_itm *itm, int style, char *str)
{
	strlcpy(str, "an interval", MAXDATELEN);
}
