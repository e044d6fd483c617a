#include "common/times.h"

#include "catalog/pg_type_d.h"
#include "common/text.h"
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

void
report_reversed_run(TimestampTz started, TimestampTz ended)
{
	ereport(
		ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		errmsg("a run ends at %s, before its start at %s", time_text(ended), time_text(started)),
		errhint("Use NULL for an end that is not known."));
}

pg_tz *
zone_named(const char *name)
{
	pg_tz *zone = pg_tzset(name);
	Span offset = span_of(name);

	/* PostgreSQL would read +02:00 and UTC+2 as POSIX does: two hours west. */
	span_skip(&offset, "UTC");
	span_skip(&offset, "GMT");
	if (zone == NULL || span_skip(&offset, "+") || span_skip(&offset, "-"))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("unknown time zone \"%s\"", name),
				errhint("The view pg_timezone_names lists them, such as Europe/Zurich."));
	return zone;
}
