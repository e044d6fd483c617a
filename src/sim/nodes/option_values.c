#include "sim/nodes/option_values.h"

#include "common/memory.h"

const JsonNode *
object_or_empty(const JsonNode *node)
{
	static const JsonNode empty = {JSON_OBJECT};

	return json_given(node) ? json_expect(node, JSON_OBJECT) : &empty;
}

const JsonNode *
object_with_keys(const JsonNode *node, const char *const *keys)
{
	const JsonNode *object = object_or_empty(node);
	int count = 0;

	while (keys[count])
		count++;

	const JsonNode **members = new_array(const JsonNode *, count);

	json_members(object, keys, 0, members);
	pfree(members);
	return object;
}

int64
count_or(const JsonNode *node, int64 absent, int64 most)
{
	if (!json_given(node))
		return absent;

	int64 count = json_integer(node);

	if (count < 0 || count > most)
		json_fail(node, "\"%s\" must be from 0 to " INT64_FORMAT ", not %s", node->key, most,
				  node->text);
	return count;
}

double
amount_or(const JsonNode *node, double absent)
{
	return json_given(node) ? json_amount(node) : absent;
}

int64
seconds_or(const JsonNode *node, int64 absent)
{
	Interval interval;

	if (!json_given(node))
		return absent;
	if (node->kind != JSON_NUMBER && !interval_from_text(json_string(node), &interval))
		json_fail(node, "\"%s\" needs seconds, or a length of time like 12:00:00, not \"%s\"",
				  node->key, node->text);

	double seconds = node->kind == JSON_NUMBER ? json_float(node) : interval_seconds(&interval);

	if (seconds < 0)
		json_fail(node, "\"%s\" is negative: %s", node->key, node->text);
	return (int64) fmin(ceil(seconds), PG_INT32_MAX);
}

Strings
names_or_none(const JsonNode *node)
{
	if (!json_given(node))
		return (Strings){0};

	Strings names = json_strings(node);

	/* None may be null. */
	json_foreach(name, node)
		json_expect(name, JSON_STRING);
	return names.items ? names : (Strings){new_array(const char *, 1)};
}

TimestampTz
iso_time_of(const JsonNode *node)
{
	TimestampTz time;

	if (!time_from_iso_text(json_string(node), &time) || time < EARLIEST_TIME || time > LATEST_TIME)
		json_fail(node, "\"%s\" needs a time like 2026-01-31T22:00:00+00:00, not \"%s\"", node->key,
				  node->text);
	return time;
}
