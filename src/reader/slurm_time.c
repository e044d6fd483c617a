#include "reader/slurm_time.h"

#include "reader/table.h"
#include "utils/datetime.h"

/* The year 9999, and some thousand years */
#define LAST_EPOCH INT64CONST(253402300799)
#define LONGEST_DURATION (INT64CONST(100000000000) * USECS_PER_SEC)

/* Take exactly `digits` digits, and then one of `separators` if those are given. */
static bool
take_number(Span *text, int digits, const char *separators, int *number)
{
	int64 value;
	int length = digits + (separators != NULL);

	if (text->length < length || !span_to_integer((Span){text->data, digits}, &value) ||
		value < 0 || (separators && !strchr(separators, text->data[digits])))
		return false;
	*text = (Span){text->data + length, text->length - length};
	*number = (int) value;
	return true;
}

/* Z, +hh, +hhmm or +hh:mm, as seconds west of UTC. */
static bool
read_offset(Span text, int *offset)
{
	int sign = span_skip(&text, "+") ? -1 : span_skip(&text, "-") ? 1 : 0;
	int hours, minutes = 0;

	*offset = 0;
	if (sign == 0)
		return span_is(text, "Z");
	if (!take_number(&text, 2, NULL, &hours))
		return false;
	span_skip(&text, ":");
	take_number(&text, 2, NULL, &minutes);
	*offset = sign * (hours * SECS_PER_HOUR + minutes * SECS_PER_MINUTE);
	return text.length == 0 && hours < 16 && minutes < MINS_PER_HOUR;
}

bool
slurm_time(Span text, pg_tz *zone, TimestampTz *time, bool *on_wall_clock)
{
	struct pg_tm wall = {0};
	int64 epoch;
	int offset;

	*time = NO_TIME;
	if (slurm_is_unset(text))
		return true;
	if (span_to_integer(text, &epoch))
	{
		if (epoch > 0 && epoch <= LAST_EPOCH)
			*time = time_t_to_timestamptz(epoch);
		return epoch >= 0 && epoch <= LAST_EPOCH;
	}

	if (!take_number(&text, 4, "-", &wall.tm_year) || !take_number(&text, 2, "-", &wall.tm_mon) ||
		!take_number(&text, 2, "T ", &wall.tm_mday) || !take_number(&text, 2, ":", &wall.tm_hour) ||
		!take_number(&text, 2, ":", &wall.tm_min) || !take_number(&text, 2, NULL, &wall.tm_sec) ||
		wall.tm_year < 1 || wall.tm_mon < 1 || wall.tm_mon > MONTHS_PER_YEAR || wall.tm_mday < 1 ||
		wall.tm_mday > day_tab[isleap(wall.tm_year)][wall.tm_mon - 1] ||
		wall.tm_hour >= HOURS_PER_DAY || wall.tm_min >= MINS_PER_HOUR ||
		wall.tm_sec > SECS_PER_MINUTE)
		return false;

	*on_wall_clock |= text.length == 0;
	if (text.length == 0)
		offset = DetermineTimeZoneOffset(&wall, zone);
	else if (!read_offset(text, &offset))
		return false;
	return tm2timestamp(&wall, 0, &offset, time) == 0;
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

static bool
take_count(Span *text, int64 *count)
{
	Span digits = span_take_digits(text);

	return digits.length <= 10 && span_to_integer(digits, count);
}

bool
slurm_duration(Span text, int unit, int64 *duration)
{
	int64 days = 0, parts[3] = {0}, microseconds = 0;
	int count = 1;

	*duration = NO_DURATION;
	if (slurm_is_unset(text) || span_is(text, "UNLIMITED") || span_is(text, "Partition_Limit") ||
		span_is(text, "infinite") || span_is(text, "INVALID") || span_is(text, "NOT_SET"))
		return true;
	if (!take_count(&text, &parts[0]))
		return false;

	bool has_days = span_skip(&text, "-");

	if (has_days)
	{
		days = parts[0];
		if (!take_count(&text, &parts[0]))
			return false;
	}
	for (; count < 3 && span_skip(&text, ":"); count++)
		if (!take_count(&text, &parts[count]) || parts[count] >= 60)
			return false;
	if (span_skip(&text, "."))
	{
		Span decimals = span_take_digits(&text);

		for (int i = 0; i < 6; i++)
			microseconds = 10 * microseconds + (i < decimals.length ? decimals.data[i] - '0' : 0);
	}

	/* After days the parts begin with hours; otherwise they end with seconds. */
	int64 seconds = has_days || count == 3 ? days * SECS_PER_DAY + parts[0] * SECS_PER_HOUR +
												 parts[1] * SECS_PER_MINUTE + parts[2]
					: count == 2 ? parts[0] * SECS_PER_MINUTE + parts[1]
								 : parts[0] * unit;

	if (text.length > 0 || seconds > LONGEST_DURATION / USECS_PER_SEC)
		return false;
	*duration = seconds * USECS_PER_SEC + microseconds;
	return true;
}
