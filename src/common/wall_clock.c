#include "common/wall_clock.h"

#include "utils/datetime.h"

TimestampTz
wall_clock_add_days(TimestampTz time, int days, pg_tz *zone)
{
	struct pg_tm wall;
	fsec_t fraction;
	int offset;

	/* In the hour that comes twice, the wall clock alone does not tell which is meant. */
	if (days == 0)
		return time;
	if (timestamp2tm(time, &offset, &wall, &fraction, NULL, zone) != 0)
		return NO_TIME;
	j2date(date2j(wall.tm_year, wall.tm_mon, wall.tm_mday) + days, &wall.tm_year, &wall.tm_mon,
		   &wall.tm_mday);
	offset = DetermineTimeZoneOffset(&wall, zone);
	return tm2timestamp(&wall, fraction, &offset, &time) == 0 ? time : NO_TIME;
}
