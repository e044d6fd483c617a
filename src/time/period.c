#include "time/period.h"

#include "common/display.h"
#include "utils/datetime.h"

typedef enum TimeUnit
{
	SECOND_UNIT,
	HOUR_UNIT,
	DAY_UNIT,
	WEEK_UNIT,
	MONTH_UNIT,
	QUARTER_UNIT,
	YEAR_UNIT,
	NO_UNIT,
} TimeUnit;

static const char *const unit_names[] = {"", "hour", "day", "week", "month", "quarter", "year"};

/* A gap counts from this part of the period on; among many jobs, from the smaller. */
#define PLAIN_GAP 0.1
#define SMALL_GAP 0.05

/* It must then be this many times the mean time from one end to the next, among this many jobs. */
#define UNLIKELY_LULL 10
#define MANY_RUNS 10

static void __attribute__((noreturn)) refuse_range(void)
{
	ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
			errmsg("the period is out of range"));
}

static struct pg_tm
wall_clock(TimestampTz time, pg_tz *zone)
{
	struct pg_tm wall;
	fsec_t fraction;
	int offset;

	if (time < EARLIEST_TIME || time > LATEST_TIME ||
		timestamp2tm(time, &offset, &wall, &fraction, NULL, zone) != 0)
		refuse_range();
	return wall;
}

/* The start of the date's day, once it has been moved by months, and then by days. */
static TimestampTz
midnight(struct pg_tm date, int months, int days, pg_tz *zone)
{
	int month = date.tm_year * MONTHS_PER_YEAR + date.tm_mon - 1 + months;
	struct pg_tm wall = {.tm_year = month / MONTHS_PER_YEAR, .tm_mon = month % MONTHS_PER_YEAR + 1};
	TimestampTz time;

	if (month < MONTHS_PER_YEAR)
		refuse_range();
	wall.tm_mday = Min(date.tm_mday, day_tab[isleap(wall.tm_year)][wall.tm_mon - 1]);
	j2date(Max(date2j(wall.tm_year, wall.tm_mon, wall.tm_mday) + days, 0), &wall.tm_year,
		   &wall.tm_mon, &wall.tm_mday);

	int offset = DetermineTimeZoneOffset(&wall, zone);

	if (tm2timestamp(&wall, 0, &offset, &time) != 0)
		refuse_range();
	return time;
}

static int
days_since_monday(struct pg_tm date)
{
	int since_sunday = j2day(date2j(date.tm_year, date.tm_mon, date.tm_mday));

	return (since_sunday + 6) % 7;
}

/* A week begins on Monday. */
static TimestampTz
start_of(TimeUnit unit, TimestampTz time, pg_tz *zone)
{
	struct pg_tm wall = wall_clock(time, zone);
	int month = wall.tm_mon - 1, day = wall.tm_mday - 1;
	int64 fraction = (time - EARLIEST_TIME) % USECS_PER_SEC;

	switch (unit)
	{
		case SECOND_UNIT:
			return time - fraction;
		case HOUR_UNIT:
			return time - fraction - wall.tm_min * USECS_PER_MINUTE - wall.tm_sec * USECS_PER_SEC;
		case DAY_UNIT:
			return midnight(wall, 0, 0, zone);
		case WEEK_UNIT:
			return midnight(wall, 0, -days_since_monday(wall), zone);
		case MONTH_UNIT:
			return midnight(wall, 0, -day, zone);
		default:
			wall.tm_mday = 1;
			return midnight(wall, unit == QUARTER_UNIT ? -(month % 3) : -month, 0, zone);
	}
}

Period
day_around(TimestampTz time, pg_tz *zone)
{
	struct pg_tm date = wall_clock(time, zone);

	return (Period){midnight(date, 0, 0, zone), midnight(date, 0, 1, zone)};
}

/* Move past what separates two words. */
static bool
skip_separator(Span *text)
{
	return span_skip(text, "-") || span_skip(text, "_") || span_skip(text, " ");
}

static TimeUnit
unit_named(Span name)
{
	TimeUnit unit = HOUR_UNIT;

	while (unit < NO_UNIT && !span_is(name, unit_names[unit]))
		unit++;
	return unit;
}

/* Of this-week, last-month or today; else NO_UNIT. */
static TimeUnit
calendar_unit(Span text, bool *current)
{
	if (span_is(text, "today"))
		text = span_of("this-day");
	if (span_is(text, "yesterday"))
		text = span_of("last-day");
	*current = span_skip(&text, "this");
	return (*current || span_skip(&text, "last")) && skip_separator(&text) ? unit_named(text)
																		   : NO_UNIT;
}

static bool
read_calendar_period(Span text, TimestampTz at, pg_tz *zone, Period *period)
{
	bool current;
	TimeUnit unit = calendar_unit(text, &current);

	if (unit == NO_UNIT)
		return false;

	TimestampTz start = start_of(unit, at, zone);

	*period = (Period){start, at};
	if (!current)
		*period = (Period){start_of(unit, start - USECS_PER_SEC, zone), start};
	return true;
}

/* h, hour or hours; but an m could be minutes. */
static TimeUnit
counted_unit(Span name)
{
	for (TimeUnit unit = HOUR_UNIT; unit < NO_UNIT; unit++)
	{
		Span rest = name;
		bool initial = name.length == 1 && pg_strncasecmp(name.data, unit_names[unit], 1) == 0;

		if (unit != QUARTER_UNIT &&
			((initial && unit != MONTH_UNIT) ||
			 (span_skip(&rest, unit_names[unit]) && (rest.length == 0 || span_is(rest, "s")))))
			return unit;
	}
	return NO_UNIT;
}

/* 30d, last-12-hours */
static bool
read_recent_period(Span text, TimestampTz at, pg_tz *zone, Period *period)
{
	static const int months[NO_UNIT] = {[MONTH_UNIT] = 1, [YEAR_UNIT] = MONTHS_PER_YEAR};
	static const int days[NO_UNIT] = {[DAY_UNIT] = 1, [WEEK_UNIT] = 7};
	int64 count;

	if (span_skip(&text, "last") && !skip_separator(&text))
		return false;

	Span digits = span_take_digits(&text);

	skip_separator(&text);

	TimeUnit unit = counted_unit(text);

	if (digits.length > 5 || !span_to_integer(digits, &count) || unit == NO_UNIT)
		return false;
	period->end = at;
	if (unit == HOUR_UNIT)
		period->start = start_of(HOUR_UNIT, at - count * USECS_PER_HOUR, zone);
	else
		period->start = midnight(wall_clock(at, zone), -(int) count * months[unit],
								 -(int) count * days[unit], zone);
	return true;
}

/* 2026, 2026-11 or 2026-11-02 */
static bool
read_dated_period(Span text, pg_tz *zone, Period *period)
{
	int64 parts[] = {0, 1, 1};
	int count = 0;

	do
	{
		Span digits = span_take_digits(&text);

		if (digits.length != (count == 0 ? 4 : 2) || !span_to_integer(digits, &parts[count++]))
			return false;
	} while (count < 3 && span_skip(&text, "-"));

	struct pg_tm date = {
		.tm_year = (int) parts[0], .tm_mon = (int) parts[1], .tm_mday = (int) parts[2]};

	if (text.length > 0 || date.tm_mon < 1 || date.tm_mon > MONTHS_PER_YEAR || date.tm_mday < 1 ||
		date.tm_mday > day_tab[isleap(date.tm_year)][date.tm_mon - 1])
		return false;
	period->start = midnight(date, 0, 0, zone);
	if (count == 3)
		period->end = midnight(date, 0, 1, zone);
	else
		period->end = midnight(date, count == 1 ? MONTHS_PER_YEAR : 1, 0, zone);
	return true;
}

/* A time, or the start of a period that has a name. */
static bool
read_bound(Span text, TimestampTz at, pg_tz *zone, TimestampTz *bound)
{
	Period period = {at};

	text = span_trim(text);
	if (span_is(text, "tomorrow"))
		period.start = midnight(wall_clock(at, zone), 0, 1, zone);
	else if (!span_is(text, "now") && !read_dated_period(text, zone, &period) &&
			 !read_calendar_period(text, at, zone, &period))
		return time_from_text(span_copy(text), zone, bound);
	*bound = period.start;
	return true;
}

/* FROM..TO, or FROM.. until now */
static bool
read_bounded_period(Span text, TimestampTz at, pg_tz *zone, Period *period)
{
	const char *dots = memmem(text.data, text.length, "..", 2);

	if (dots == NULL)
		return false;

	Span from = {text.data, (int) (dots - text.data)},
		 to = {dots + 2, text.length - from.length - 2};

	period->end = at;
	return read_bound(from, at, zone, &period->start) &&
		   (to.length == 0 || read_bound(to, at, zone, &period->end));
}

Period
period_named(const char *name, TimestampTz at, pg_tz *zone)
{
	Span text = span_of(name);
	Period period = {DT_NOBEGIN, DT_NOEND};

	if (at < EARLIEST_TIME || at > LATEST_TIME)
		refuse_range();
	if (!span_is(text, "all") && !read_calendar_period(text, at, zone, &period) &&
		!read_recent_period(text, at, zone, &period) && !read_dated_period(text, zone, &period) &&
		!read_bounded_period(text, at, zone, &period))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg(
				"the period is \"%s\", which is not like last-month, this-week, yesterday, 30d, 2026-11, 2026-10-01..2026-12-01 or all",
				name));
	if (period.start >= period.end)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the period \"%s\" is empty", name));
	return period;
}

static bool
is_made_of(TimeUnit unit, Period period, pg_tz *zone)
{
	return start_of(unit, period.start, zone) == period.start &&
		   start_of(unit, period.end, zone) == period.end;
}

/* From its first date to that of its end. */
static int
days_in(Period period, pg_tz *zone)
{
	struct pg_tm first = wall_clock(period.start, zone);
	struct pg_tm after = wall_clock(period.end, zone);

	return date2j(after.tm_year, after.tm_mon, after.tm_mday) -
		   date2j(first.tm_year, first.tm_mon, first.tm_mday);
}

static Period
as_long_before(Period period, bool by_months, pg_tz *zone)
{
	struct pg_tm first = wall_clock(period.start, zone);
	struct pg_tm after = wall_clock(period.end, zone);
	int months = (after.tm_year - first.tm_year) * MONTHS_PER_YEAR + after.tm_mon - first.tm_mon;

	if (by_months && is_made_of(MONTH_UNIT, period, zone))
		return (Period){midnight(first, -months, 0, zone), period.start};
	if (is_made_of(DAY_UNIT, period, zone))
		return (Period){midnight(first, 0, -days_in(period, zone), zone), period.start};
	return (Period){period.start - (period.end - period.start), period.start};
}

/* Days count on the wall clock, so that a part of whole days is one of whole days. */
static Period
as_much_of(Period whole, Period part, pg_tz *zone)
{
	TimestampTz end = whole.start + (part.end - part.start);

	if (is_made_of(DAY_UNIT, whole, zone))
		end = midnight(wall_clock(whole.start, zone), 0, days_in(part, zone), zone) +
			  (part.end - start_of(DAY_UNIT, part.end, zone));
	return (Period){whole.start, Min(end, whole.end)};
}

Period
period_before(const char *name, Period during, TimestampTz at, pg_tz *zone)
{
	Period named = period_named(name, at, zone), recent;
	bool current;
	TimeUnit unit = calendar_unit(span_of(name), &current);

	if (named.start == DT_NOBEGIN || named.end > LATEST_TIME ||
		named.start - (named.end - named.start) < -USECS_FROM_1970_TO_2000)
		return (Period){0};
	if (unit != NO_UNIT && current)
		return as_much_of((Period){start_of(unit, named.start - USECS_PER_SEC, zone), named.start},
						  during, zone);
	if (read_recent_period(span_of(name), at, zone, &recent))
		return as_long_before(during, false, zone);

	Period whole = as_long_before(named, true, zone);

	return during.end < named.end ? as_much_of(whole, during, zone) : whole;
}

static TimeUnit
unit_within(double seconds)
{
	if (seconds >= DAYS_PER_MONTH * SECS_PER_DAY)
		return MONTH_UNIT;
	if (seconds >= SECS_PER_DAY)
		return DAY_UNIT;
	return seconds >= SECS_PER_HOUR ? HOUR_UNIT : SECOND_UNIT;
}

Period
period_fitted(Period period, TimestampTz at, const RunsExtent *extent, double bucket_seconds,
			  pg_tz *zone)
{
	TimestampTz first = extent->runs > 0 ? extent->first_start : at;
	TimestampTz last = extent->runs > 0 ? extent->last_end : at;

	if (period.start == DT_NOBEGIN && period.end == DT_NOEND)
	{
		period.start = start_of(unit_within(bucket_seconds), first, zone);
		period.end = Max(last, first + USECS_PER_SEC);
	}
	else if (period.start < at && at < period.end)
		period.end = Min(period.end, Max(at, last));
	return period;
}

Period
period_from_bucket(Period period, const Interval *bucket, pg_tz *zone)
{
	if (bucket)
		period.start = start_of(unit_within(interval_seconds(bucket)), period.start, zone);
	return period;
}

/* In seconds: the longest time without a start or an end that is no sign of missing jobs. */
static double
longest_lull(Period period, const RunsExtent *extent)
{
	if (extent->runs < MANY_RUNS)
		return INFINITY;
	return fmax(SMALL_GAP * seconds_between(period.start, period.end),
				UNLIKELY_LULL * seconds_between(extent->first_end, extent->last_end) /
					extent->runs);
}

bool
period_gap_is_sure(Period period, const RunsExtent *extent)
{
	double lull = longest_lull(period, extent);

	return extent->runs == 0 || extent->first_end > period.end ||
		   extent->last_end <= period.start ||
		   seconds_between(period.start, extent->first_end) > lull ||
		   seconds_between(extent->last_end, period.end) > lull;
}

/*
 * An export has the jobs that ran in its window, and some of those started long before. So it is the
 * ends that show where the window begins, if there are enough of them.
 */
const char *
period_gap(Period period, const RunsExtent *extent, pg_tz *zone)
{
	double length = seconds_between(period.start, period.end);

	if (extent->runs == 0)
		return "no job has run";

	double noticeable = longest_lull(period, extent);

	if (seconds_between(period.start, extent->first_start) > fmin(PLAIN_GAP * length, noticeable))
		return psprintf("the first starts at %s", display_time_in(extent->first_start, zone).text);
	if (seconds_between(period.start, extent->first_end) > noticeable &&
		extent->first_end < extent->last_start)
		return psprintf("none ends before %s", display_time_in(extent->first_end, zone).text);
	if (extent->last_end <= period.start ||
		seconds_between(extent->last_end, period.end) > noticeable)
		return psprintf("the last ends at %s", display_time_in(extent->last_end, zone).text);
	return NULL;
}
