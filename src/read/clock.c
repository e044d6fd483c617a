#include "read/clock.h"

#include "utils/datetime.h"

static inline bool
take_letter(Span *text, char letter)
{
	if (text->length == 0 || text->data[0] != letter)
		return false;
	*text = (Span){text->data + 1, text->length - 1};
	return true;
}

/* Take exactly `digits` digits. */
static inline bool
take_number(Span *text, int digits, int *number)
{
	if (text->length < digits)
		return false;
	*number = 0;
	for (int i = 0; i < digits; i++)
	{
		if (text->data[i] < '0' || text->data[i] > '9')
			return false;
		*number = 10 * *number + text->data[i] - '0';
	}
	*text = (Span){text->data + digits, text->length - digits};
	return true;
}

static bool
take_date(Span *text, struct pg_tm *wall)
{
	return take_number(text, 4, &wall->tm_year) && take_letter(text, '-') &&
		   take_number(text, 2, &wall->tm_mon) && take_letter(text, '-') &&
		   take_number(text, 2, &wall->tm_mday) && wall->tm_year > 1 && wall->tm_mon >= 1 &&
		   wall->tm_mon <= MONTHS_PER_YEAR && wall->tm_mday >= 1 &&
		   wall->tm_mday <= day_tab[isleap(wall->tm_year)][wall->tm_mon - 1];
}

/* More decimals than the server keeps are left for it to round. */
static bool
take_fraction(Span *text, fsec_t *microseconds)
{
	Span decimals = span_take_digits(text);

	for (int i = 0; i < 6; i++)
		*microseconds = 10 * *microseconds + (i < decimals.length ? decimals.data[i] - '0' : 0);
	return decimals.length <= 6;
}

static bool
take_time_of_day(Span *text, struct pg_tm *wall, fsec_t *microseconds)
{
	if (!take_letter(text, 'T') && !take_letter(text, ' '))
		return text->length == 0;
	if (!take_number(text, 2, &wall->tm_hour) || !take_letter(text, ':') ||
		!take_number(text, 2, &wall->tm_min))
		return false;
	if (take_letter(text, ':') && (!take_number(text, 2, &wall->tm_sec) ||
								   (take_letter(text, '.') && !take_fraction(text, microseconds))))
		return false;
	return wall->tm_hour < HOURS_PER_DAY && wall->tm_min < MINS_PER_HOUR &&
		   wall->tm_sec <= SECS_PER_MINUTE;
}

/* Z, +hh, +hhmm or +hh:mm, as seconds west of UTC. */
static bool
read_offset(Span text, int *offset)
{
	bool east = take_letter(&text, '+');
	int hours, minutes = 0;

	*offset = 0;
	if (!east && !take_letter(&text, '-'))
		return span_is(text, "Z");
	if (!take_number(&text, 2, &hours))
		return false;
	take_letter(&text, ':');
	if (text.length > 0 && !take_number(&text, 2, &minutes))
		return false;
	*offset = (east ? -1 : 1) * (hours * SECS_PER_HOUR + minutes * SECS_PER_MINUTE);
	return text.length == 0 && hours < 16 && minutes < MINS_PER_HOUR;
}

static const ClockDay *
find_day(Clock *clock, const struct pg_tm *wall)
{
	int32 date = (wall->tm_year * MONTHS_PER_YEAR + wall->tm_mon) * 31 + wall->tm_mday;
	ClockDay *day = &clock->days[date % CLOCK_DAYS];

	if (likely(day->date == date))
		return day;

	struct pg_tm midnight = {
		.tm_year = wall->tm_year, .tm_mon = wall->tm_mon, .tm_mday = wall->tm_mday};
	struct pg_tm before = midnight, after = midnight;

	before.tm_mday -= 1;
	after.tm_mday += 2;

	int offset = DetermineTimeZoneOffset(&before, clock->zone);

	day->date = date;
	day->steady = offset == DetermineTimeZoneOffset(&after, clock->zone) &&
				  tm2timestamp(&midnight, 0, &offset, &day->midnight) == 0;
	return day;
}

/* Two digits, or a number that no part of a time is. */
static inline int64
two_digits(const char *text)
{
	unsigned tens = (unsigned char) text[0] - '0', ones = (unsigned char) text[1] - '0';

	return tens <= 9 && ones <= 9 ? 10 * tens + ones : 100;
}

/* Nearly every time of a log is like 2026-12-25T11:48:03, and of a day that came before. */
static inline bool
read_on_known_day(const Clock *clock, const char *text, TimestampTz *time)
{
	int64 century = two_digits(text), year = two_digits(text + 2), month = two_digits(text + 5),
		  day = two_digits(text + 8);
	int64 hour = two_digits(text + 11), minute = two_digits(text + 14),
		  second = two_digits(text + 17);
	int64 date = ((100 * century + year) * MONTHS_PER_YEAR + month) * 31 + day;
	const ClockDay *known = &clock->days[date % CLOCK_DAYS];

	*time = known->midnight +
			((hour * MINS_PER_HOUR + minute) * SECS_PER_MINUTE + second) * USECS_PER_SEC;
	return known->date == date && known->steady && century < 100 && year < 100 && month >= 1 &&
		   month <= MONTHS_PER_YEAR && day >= 1 && day <= 31 && hour < HOURS_PER_DAY &&
		   minute < MINS_PER_HOUR && second < SECS_PER_MINUTE && text[4] == '-' && text[7] == '-' &&
		   (text[10] == 'T' || text[10] == ' ') && text[13] == ':' && text[16] == ':';
}

bool
clock_read(Clock *clock, Span text, TimestampTz *time)
{
	TimestampTz plain;

	if (text.length == (int) strlen("2026-12-25T11:48:03") &&
		read_on_known_day(clock, text.data, &plain))
	{
		*time = plain;
		return true;
	}

	struct pg_tm wall = {0};
	fsec_t microseconds = 0;
	int offset;

	if (!take_date(&text, &wall) || !take_time_of_day(&text, &wall, &microseconds))
		return false;
	if (text.length > 0)
		return read_offset(text, &offset) && tm2timestamp(&wall, microseconds, &offset, time) == 0;

	const ClockDay *day = find_day(clock, &wall);

	if (likely(day->steady))
	{
		*time = day->midnight + wall.tm_hour * USECS_PER_HOUR + wall.tm_min * USECS_PER_MINUTE +
				wall.tm_sec * USECS_PER_SEC + microseconds;
		return true;
	}
	clock->near_change = true;
	offset = DetermineTimeZoneOffset(&wall, clock->zone);
	return tm2timestamp(&wall, microseconds, &offset, time) == 0;
}

bool
time_from_epoch(double seconds, TimestampTz *time)
{
	double microseconds = rint((seconds - (double) SECS_FROM_1970_TO_2000) * USECS_PER_SEC);

	if (!(microseconds >= (double) EARLIEST_TIME && microseconds < (double) LATEST_TIME))
		return false;
	*time = (TimestampTz) microseconds;
	return true;
}

TimestampTz
earlier_reading(TimestampTz time, pg_tz *zone)
{
	pg_time_t now = timestamptz_to_time_t(time), before = now - 3 * SECS_PER_HOUR, change;
	long offset_before, offset_after;
	int summer_before, summer_after;

	if (pg_next_dst_boundary(&before, &offset_before, &summer_before, &change, &offset_after,
							 &summer_after, zone) == 1 &&
		change <= now && now - change < offset_before - offset_after)
		return time - (offset_before - offset_after) * USECS_PER_SEC;
	return time;
}
