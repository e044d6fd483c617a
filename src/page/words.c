#include "page/words.h"

/* What is nearer to 0 is written as 0. */
#define MOST_DECIMALS 12

const char *
decimal_words(const char *decimal)
{
	if (decimal == NULL)
		return "";

	int whole = (int) strcspn(decimal, ".");
	char *words = palloc(2 * strlen(decimal) + 1), *next = words;

	for (int i = 0; decimal[i]; i++)
	{
		if (i > 0 && i < whole && (whole - i) % 3 == 0 && is_digit(decimal[i - 1]))
			*next++ = ',';
		*next++ = decimal[i];
	}
	*next = '\0';
	return words;
}

/* To so many significant digits, or to all of the whole part. */
static const char *
to_digits(double number, int digits)
{
	double size = fabs(number);
	int decimals = size > 0 ? digits - 1 - (int) floor(log10(size)) : 0;
	char *plain = psprintf("%.*f", Min(Max(decimals, 0), MOST_DECIMALS), number);
	int whole = (int) strcspn(plain, "."), length = (int) strlen(plain);

	while (length > whole && (plain[length - 1] == '0' || plain[length - 1] == '.'))
		length--;
	plain[length] = '\0';
	return strcmp(plain, "-0") == 0 ? "0" : decimal_words(plain);
}

const char *
number_words(double number)
{
	if (!isfinite(number))
		return isnan(number) ? "" : "infinite";
	return to_digits(number, 3);
}

const char *
percent_words(double ratio)
{
	return isfinite(100 * ratio) ? psprintf("%s%%", to_digits(100 * ratio, 2)) : "";
}

const char *
count_words(double count, const char *noun)
{
	return psprintf("%s %s%s", number_words(count), noun, count == 1 ? "" : "s");
}

const char *
share_words(const char *name)
{
	return name ? name : "(no share)";
}

const char *
capitalized(const char *text)
{
	char *copy = pstrdup(text);

	*copy = (char) pg_ascii_toupper(*copy);
	return copy;
}

const char *
uncapitalized(const char *text)
{
	char *copy = pstrdup(text);

	*copy = (char) pg_ascii_tolower(*copy);
	return copy;
}

TimeUnit
time_unit_for(double seconds)
{
	if (seconds >= 10 * SECS_PER_DAY)
		return (TimeUnit){"days", SECS_PER_DAY};
	if (seconds >= 2 * SECS_PER_HOUR)
		return (TimeUnit){"hours", SECS_PER_HOUR};
	if (seconds >= 2 * SECS_PER_MINUTE)
		return (TimeUnit){"minutes", SECS_PER_MINUTE};
	return (TimeUnit){"seconds", 1};
}

const char *
time_in_unit_words(double seconds, TimeUnit unit)
{
	return number_words(rint(1000 * seconds / unit.seconds) / 1000);
}

const char *
seconds_words(double seconds)
{
	TimeUnit unit = time_unit_for(seconds);

	if (seconds == 1)
		return "1 second";
	return psprintf("%s %s", number_words(seconds / unit.seconds), unit.name);
}

struct pg_tm
wall_time(TimestampTz time, pg_tz *zone)
{
	struct pg_tm wall;
	fsec_t fraction;
	int offset;

	if (TIMESTAMP_NOT_FINITE(time) ||
		timestamp2tm(time, &offset, &wall, &fraction, NULL, zone) != 0)
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("a time of the page is out of range"));
	return wall;
}

const char *
day_words(TimestampTz time, pg_tz *zone)
{
	struct pg_tm wall = wall_time(time, zone);

	return psprintf("%04d-%02d-%02d", wall.tm_year, wall.tm_mon, wall.tm_mday);
}

const char *
minute_words(TimestampTz time, pg_tz *zone)
{
	struct pg_tm wall = wall_time(time, zone);

	return psprintf("%s %02d:%02d", day_words(time, zone), wall.tm_hour, wall.tm_min);
}

const char *
month_name(int month)
{
	static const char *const names[] = {"January",	 "February", "March",	 "April",
										"May",		 "June",	 "July",	 "August",
										"September", "October",	 "November", "December"};

	return names[month - 1];
}

static bool
is_midnight(const struct pg_tm *wall)
{
	return wall->tm_hour == 0 && wall->tm_min == 0 && wall->tm_sec == 0;
}

static const char *
date_words(const struct pg_tm *wall)
{
	return psprintf("%d %s %d", wall->tm_mday, month_name(wall->tm_mon), wall->tm_year);
}

/* People name the last day of a period, not the one after it. */
const char *
period_words(Period period, pg_tz *zone)
{
	struct pg_tm first = wall_time(period.start, zone), after = wall_time(period.end, zone);
	struct pg_tm last = wall_time(Max(period.end - 1, period.start), zone);
	bool in_one_month = first.tm_year == last.tm_year && first.tm_mon == last.tm_mon;
	bool in_one_day = in_one_month && first.tm_mday == last.tm_mday;

	if (in_one_day && !(is_midnight(&first) && is_midnight(&after)))
		return psprintf("On %s from %02d:%02d to %02d:%02d", date_words(&first), first.tm_hour,
						first.tm_min, after.tm_hour, after.tm_min);
	if (in_one_day)
		return psprintf("On %s", date_words(&first));
	if (in_one_month && is_midnight(&first) && first.tm_mday == 1 && is_midnight(&after) &&
		after.tm_mday == 1)
		return psprintf("In %s %d", month_name(first.tm_mon), first.tm_year);
	return psprintf("From %s to %s", date_words(&first), date_words(&last));
}
