/*
 * The server's dates and times. In JSON a time is spelled here as its count of microseconds, which
 * puts the ends of the range within a fuzzer's reach. There is one zone, whose summer time ends once.
 */
#include "common/times.h"

#include <time.h>

#include "common/text.h"
#include "utils/datetime.h"
#include "utils/fmgrprotos.h"
#include "utils/json.h"

#define SECS_FROM_1970_TO_2000 INT64CONST(946684800)
#define SUMMER_ENDS INT64CONST(1792890000) /* 2026-10-25 01:00 UTC */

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

Datum
DirectFunctionCall3Coll(PGFunction func, Oid collation, Datum arg1, Datum arg2, Datum arg3)
{
	LOCAL_FCINFO(call, 3);

	call->args[0].value = arg1;
	call->args[1].value = arg2;
	call->args[2].value = arg3;
	return func(call);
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
	return 0;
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

/* Intervals are spelled only in messages. */
void
interval2itm(Interval span, struct pg_itm *itm)
{
}

void
EncodeInterval(struct pg_itm *itm, int style, char *str)
{
	strlcpy(str, "an interval", MAXDATELEN);
}
