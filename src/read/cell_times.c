/* Times with the day or the month first, or as seconds; and durations. */
#include "read/cells.h"

#include "read/slurm_duration.h"

#define DATE_ORDER (SHOWS_DAY_FIRST | SHOWS_MONTH_FIRST)

/* Seconds since 1970 have so many digits from 1973 to the year 5138. Fewer may be a date. */
#define FEWEST_EPOCH_DIGITS 9
#define MOST_EPOCH_DIGITS 11

/* No time is spelt at greater length. */
#define MAX_TIME_LENGTH 100

/* A date whose year comes last: 01/02/2026, 1. 2. 26 and the like. */
typedef struct ShortDate
{
	int64 first;
	int64 second;
	int64 year;
	bool dotted;
	Span time; /* what follows */
} ShortDate;

static bool
take_date_part(Span *text, int64 *part)
{
	Span digits = span_take_digits(text);

	if (digits.length > 2 || !span_to_integer(digits, part) ||
		!(span_skip(text, "/") || span_skip(text, ".") || span_skip(text, "-")))
		return false;
	span_skip(text, " ");
	return true;
}

static bool
read_short_date(Span text, ShortDate *date)
{
	Span after_first = text;

	if (!take_date_part(&text, &date->first) || !take_date_part(&text, &date->second))
		return false;
	span_take_digits(&after_first);
	date->dotted = after_first.data[0] == '.';

	Span year = span_take_digits(&text);

	if ((year.length != 2 && year.length != 4) || !span_to_integer(year, &date->year))
		return false;
	if (year.length == 2)
		date->year += date->year < 70 ? 2000 : 1900;
	span_skip(&text, ",");
	date->time = text;
	return text.length == 0 || text.data[0] == ' ' || text.data[0] == 'T';
}

/* The first date that can be read in only one way decides. */
static void
note_date_order(Cells *cells, const ShortDate *date)
{
	if (cells->evidence & DATE_ORDER)
		return;
	if (date->first > MONTHS_PER_YEAR)
		cells->evidence |= SHOWS_DAY_FIRST;
	else if (date->second > MONTHS_PER_YEAR)
		cells->evidence |= SHOWS_MONTH_FIRST;
}

void
cell_observe_time(Cells *cells, Span text)
{
	ShortDate date;

	if (read_short_date(text, &date))
		note_date_order(cells, &date);
}

/* Where dots separate, the day is first unless the file shows otherwise. */
static bool
is_month_first(Cells *cells, const ShortDate *date, Span text)
{
	uint32 order = (cells->stated & DATE_ORDER) != 0 ? cells->stated : cells->evidence;

	if ((order & DATE_ORDER) != 0 || date->first == date->second)
		return (order & SHOWS_MONTH_FIRST) != 0;
	if (!(cells->evidence & SHOWS_ALL))
		cells->in_doubt = true;
	else if (!date->dotted && !cells->forgiving)
		ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
				errmsg("%s may have the day or the month first", quoted(text)),
				errhint("Say which with %s.", choice_advice(cells->caller, "dates", "dmy", "mdy")));
	return false;
}

static Span
in_iso_order(Cells *cells, const ShortDate *date, Span text)
{
	note_date_order(cells, date);

	bool month_first = is_month_first(cells, date, text);

	return span_of(psprintf(
		"%04d-%02d-%02d%.*s", (int) date->year, (int) (month_first ? date->first : date->second),
		(int) (month_first ? date->second : date->first), SPAN_FORMAT(date->time)));
}

/* Digits, and perhaps decimals. Returns how many digits the whole part has, or 0. */
static int
read_seconds(Span text, double *seconds)
{
	Span rest = text, digits = span_take_digits(&rest);
	int64 whole;

	if (rest.length == 0 && span_to_integer(digits, &whole))
	{
		*seconds = (double) whole;
		return digits.length;
	}
	if (!span_skip(&rest, ".") && !span_skip(&rest, ","))
		return 0;

	Span decimals = span_take_digits(&rest);

	if (rest.length > 0 || digits.length == 0 ||
		!span_to_float(span_join(digits, '.', decimals), seconds))
		return 0;
	return digits.length;
}

static bool
is_no_time(Span text)
{
	return cell_is_missing(text) || span_is(text, "Unknown") || span_is(text, "None");
}

static bool
read_time(Cells *cells, Span text, TimestampTz *time)
{
	ShortDate date;
	double seconds;

	if (likely(clock_read(&cells->clock, text, time)))
		return true;

	int digits = read_seconds(text, &seconds);

	if (digits >= FEWEST_EPOCH_DIGITS && digits <= MOST_EPOCH_DIGITS)
		return time_from_epoch(seconds, time);
	if (text.length > MAX_TIME_LENGTH)
		return false;
	if (read_short_date(text, &date))
	{
		text = in_iso_order(cells, &date, text);
		if (clock_read(&cells->clock, text, time))
			return true;
	}
	cells->clock.near_change = true;
	return time_from_text(span_copy(text), cells->clock.zone, time);
}

bool
cell_try_time(Cells *cells, Span text, TimestampTz *time)
{
	*time = NO_TIME;

	/* The test of the first letter only saves time. */
	if (text.length == 0 || (text.data[0] > '9' && is_no_time(text)))
		return true;
	if (!read_time(cells, text, time))
		return false;
	if (*time == DT_NOBEGIN)
		*time = EARLIEST_TIME;
	return *time == NO_TIME || (*time >= EARLIEST_TIME && *time <= LATEST_TIME);
}

void
cell_refuse_time(Span text)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
			errmsg("%s is not a date and time", quoted(text)));
}

TimestampTz
cell_time(Cells *cells, Span text)
{
	TimestampTz time;

	if (!cell_try_time(cells, text, &time))
		cell_refuse_time(text);
	return time;
}

TimestampTz
cell_end_time(Cells *cells, Span text)
{
	TimestampTz time = cell_time(cells, text), evening;

	if (time == NO_TIME || span_contains(text, ":") ||
		!cell_try_time(cells, span_of(psprintf("%.*s" END_OF_DAY, SPAN_FORMAT(text))), &evening))
		return time;
	return evening;
}

/* As 20261102 could. */
static bool
could_be_compact_date(Span text, double number)
{
	int64 date = text.length == 8 ? (int64) number : 0;
	int64 month = date / 100 % 100, day = date % 100;

	return date >= 19700101 && date < 21000101 && month >= 1 && month <= MONTHS_PER_YEAR &&
		   day >= 1 && day <= 31;
}

bool
cell_counts_seconds(Cells *cells, Span text, bool certain, TimestampTz *time)
{
	double seconds;

	if (read_seconds(text, &seconds) == 0)
		return false;
	if (certain || !could_be_compact_date(text, seconds))
		cells->evidence |= SHOWS_COUNTED_SECONDS;
	else if (!(cells->evidence & (SHOWS_COUNTED_SECONDS | SHOWS_ALL)))
		cells->in_doubt = true;
	return (cells->evidence & SHOWS_COUNTED_SECONDS) && time_from_epoch(seconds, time);
}

/* Such as 1:30, which is minutes and seconds to Slurm, and hours and minutes to others. */
static bool
is_two_parts(Span text)
{
	return span_take_digits(&text).length > 0 && span_skip(&text, ":") &&
		   span_take_digits(&text).length > 0 && text.length == 0;
}

/* Seconds with a mark, which in 4,200 may be one of thousands. */
static bool
is_marked_number(Span text)
{
	return span_take_digits(&text).length > 0 && (span_skip(&text, ".") || span_skip(&text, ",")) &&
		   span_take_digits(&text).length > 0 && text.length == 0;
}

static bool
is_bare_number(Span text)
{
	double number;

	return is_marked_number(text) || (span_to_float(text, &number) && isfinite(number));
}

/* Logs mark an unknown length with -1. Returns false if it is too long. */
static bool
duration_of_seconds(double seconds, int64 *duration)
{
	double microseconds = rint(seconds * USECS_PER_SEC);

	if (microseconds > (double) LONGEST_DURATION)
		return false;
	if (microseconds >= 0)
		*duration = (int64) microseconds;
	return true;
}

/* Slurm's spellings come first, since PostgreSQL would read 2-00:00:00 as two years. */
bool
cell_try_duration(Cells *cells, Span text, double unit, int64 *duration)
{
	Interval interval;

	*duration = NO_DURATION;
	if (cell_is_missing(text))
		return true;
	if (is_two_parts(text) || text.length > MAX_TIME_LENGTH)
		return false;
	if (unit != 1 && is_bare_number(text))
		return duration_of_seconds(cell_number(cells, text) * unit, duration);
	if (is_marked_number(text))
		text = span_of(psprintf("%.6f", cell_number(cells, text)));
	else if (memchr(text.data, ',', text.length))
	{
		Span whole = span_split(&text, ',');

		text = span_join(whole, '.', text);
	}
	if (slurm_read_duration(text, 1, duration))
		return true;
	return interval_from_text(span_copy(text), &interval) &&
		   duration_of_seconds(interval_seconds(&interval), duration);
}

int64
cell_duration(Cells *cells, Span text, double unit)
{
	int64 duration;

	if (is_two_parts(text))
		ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
				errmsg("%s may be hours or minutes", quoted(text)),
				errhint("Write it as HH:MM:SS."));
	if (!cell_try_duration(cells, text, unit, &duration))
		ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
				errmsg("%s is not a duration", quoted(text)));
	return duration;
}
