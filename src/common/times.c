#include "common/times.h"

#include "catalog/pg_type_d.h"
#include "common/text.h"
#include "utils/datetime.h"
#include "utils/fmgrprotos.h"
#include "utils/json.h"

char *
time_text(TimestampTz time)
{
	return JsonEncodeDateTime(NULL, TimestampTzGetDatum(time), TIMESTAMPTZOID, &(int){0});
}

void
json_write_time(StringInfo out, const char *key, TimestampTz time)
{
	char *text = time_text(time);

	json_write_string(out, key, text);
	pfree(text);
}

/* Other spellings, such as "now" or one with no zone, would depend on the session. */
TimestampTz
json_time(const JsonNode *node)
{
	const char *text = json_string(node);
	TimestampTz time = DatumGetTimestampTz(DirectFunctionCall3(
		timestamptz_in, CStringGetDatum(text), ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));

	if (strcmp(time_text(time), text) != 0)
		json_fail(node, "\"%s\" needs a time like 2026-01-31T22:00:00+00:00, not \"%s\"", node->key,
				  text);
	return time;
}

/* A text as the server's date and time parsers take it. They write into it. */
typedef struct DateFields
{
	char buffer[MAXDATELEN + MAXDATEFIELDS];
	char *items[MAXDATEFIELDS];
	int kinds[MAXDATEFIELDS];
	int count;
} DateFields;

static bool
split_date_fields(const char *text, DateFields *fields)
{
	return ParseDateTime(text, fields->buffer, sizeof(fields->buffer), fields->items, fields->kinds,
						 MAXDATEFIELDS, &fields->count) == 0;
}

/* With no `offset` to fill, a text that has one is refused. */
static bool
decode_time(const char *text, int *kind, struct pg_tm *wall, fsec_t *fraction, int *offset)
{
	DateFields fields;

	if (!split_date_fields(text, &fields))
		return false;
	for (int i = 0; i < fields.count; i++)
	{
		Span word = span_of(fields.items[i]);

		if (span_is(word, "now") || span_is(word, "today") || span_is(word, "yesterday") ||
			span_is(word, "tomorrow"))
			return false;
	}
	return decode_date_time(fields.items, fields.kinds, fields.count, kind, wall, fraction,
							offset) == 0;
}

bool
time_from_text(const char *text, pg_tz *zone, TimestampTz *time)
{
	struct pg_tm wall;
	fsec_t fraction;
	int kind, offset = 0;
	bool on_wall_clock = decode_time(text, &kind, &wall, &fraction, NULL);

	if (!on_wall_clock && !decode_time(text, &kind, &wall, &fraction, &offset))
		return false;
	switch (kind)
	{
		case DTK_LATE:
			*time = DT_NOEND;
			return true;
		case DTK_EARLY:
			*time = DT_NOBEGIN;
			return true;
		case DTK_EPOCH:
			*time = time_t_to_timestamptz(0);
			return true;
		default:
			if (on_wall_clock)
				offset = DetermineTimeZoneOffset(&wall, zone);
			return tm2timestamp(&wall, fraction, &offset, time) == 0;
	}
}

/* What another, such as CST, stands for is a setting. */
static bool
is_iso_word(Span word)
{
	static const char *const words[] = {"", "T", "Z", "UTC", "GMT", "BC", "infinity"};

	for (size_t i = 0; i < lengthof(words); i++)
		if (span_is(word, words[i]))
			return true;
	return false;
}

bool
time_from_iso_text(const char *text, TimestampTz *time)
{
	Span rest = span_trim(span_of(text));
	int digits = span_take_digits(&rest).length;

	if (digits > 0 && digits < 4)
		return false;
	for (const char *next = text; *next != '\0';)
	{
		Span word = {next, 0};

		while (is_letter(next[word.length]))
			word.length++;
		if (!is_iso_word(word))
			return false;
		next += Max(word.length, 1);
	}
	return time_from_text(text, zone_stored("UTC"), time);
}

bool
interval_from_text(const char *text, Interval *interval)
{
	DateFields fields;
	struct pg_itm_in parts = {0};
	int kind;
	bool valid =
		split_date_fields(text, &fields) && DecodeInterval(fields.items, fields.kinds, fields.count,
														   INTERVAL_FULL_RANGE, &kind, &parts) == 0;

	valid = valid || DecodeISO8601Interval(pstrdup(text), &kind, &parts) == 0;
	return valid && kind == DTK_DELTA && itmin2interval(&parts, interval) == 0;
}

void
report_reversed_run(const char *run, TimestampTz started, TimestampTz ended)
{
	ereport(
		ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		errmsg("%s ends at %s, before its start at %s", run, time_text(ended), time_text(started)),
		errhint("Use NULL for an end that is not known."));
}

static void __attribute__((noreturn)) refuse_zone(const char *name)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("unknown time zone \"%s\"", name),
			errhint("The view pg_timezone_names lists them, such as Europe/Zurich."));
}

/*
 * PostgreSQL would read +02:00, UTC+2 and UTC2 as POSIX does: two hours west. Who writes POSIX's
 * brackets or its rules for summer time means that.
 */
static bool
is_doubtful_offset(const char *name)
{
	static const char *const real[] = {"EST5EDT", "CST6CDT", "MST7MDT", "PST8PDT"};
	Span rest = span_of(name);
	int64 hours;

	if (strpbrk(name, "123456789") == NULL || name[0] == '<' || strchr(name, ','))
		return false;
	span_skip(&rest, "posix/");
	for (size_t i = 0; i < lengthof(real); i++)
		if (span_is(rest, real[i]))
			return false;
	return !((span_skip(&rest, "Etc/GMT+") || span_skip(&rest, "Etc/GMT-")) &&
			 span_to_integer(rest, &hours));
}

pg_tz *
zone_stored(const char *name)
{
	pg_tz *zone = pg_tzset(name);

	if (zone == NULL)
		refuse_zone(name);
	return zone;
}

pg_tz *
zone_named(const char *name)
{
	if (is_doubtful_offset(name))
		refuse_zone(name);
	return zone_stored(name);
}

const char *
name_of_zone(pg_tz *zone)
{
	const char *name = pg_get_timezone_name(zone);
	int letters = (int) strcspn(name, "+-0123456789");

	return is_doubtful_offset(name) && letters > 0
			   ? psprintf("<%.*s>%s", letters, name, name + letters)
			   : name;
}

#define ST_SORT sort_times
#define ST_ELEMENT_TYPE TimestampTz
#define ST_COMPARE(a, b) three_way(*(a), *(b))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE
#define ST_DEFINE
#include "lib/sort_template.h"
