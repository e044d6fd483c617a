#include "read/slurm/site_values.h"

#include "common/memory.h"
#include "job/record.h"
#include "read/slurm_duration.h"
#include "read/table.h"

/* Old releases' JSON has -1. */
static bool
means_no_limit(Span text)
{
	return slurm_is_unset(text) || span_is(text, "UNLIMITED") || span_is(text, "-1");
}

int64
site_count(const char *name, Span text)
{
	int64 count = NO_COUNT;

	if (!means_no_limit(text) && (!span_to_integer(text, &count) || count < 0))
		refuse_value(name, text, "a count");
	return count;
}

int64
site_duration(const char *name, Span text, int unit)
{
	int64 duration = NO_DURATION;

	if (!means_no_limit(text) && !slurm_read_duration(text, unit, &duration))
		refuse_value(name, text, "a length of time");
	return duration;
}

Strings
site_preempt_mode(Span text)
{
	if (text.length == 0 || span_is(text, "OFF") || span_is(text, "cluster") ||
		span_is(text, "disabled"))
		return (Strings){0};

	Strings modes = site_names(span_of(span_upper(text)));

	for (int i = 0; i < modes.count; i++)
		if (strcmp(modes.items[i], "GANG_SCHEDULE") == 0)
			modes.items[i] = "GANG";
	return modes;
}

Strings
site_names(Span list)
{
	VECTOR(const char *) names = {0};

	if (span_is(list, "(null)"))
		return (Strings){0};
	while (list.length > 0)
	{
		Span name = span_trim(span_split(&list, ','));

		CHECK_FOR_INTERRUPTS();
		if (name.length > 0)
			*vector_push(names) = span_copy(name);
	}
	if (names.count == 0)
		return (Strings){0};
	return (Strings){names.items, sort_distinct(names.items, names.count)};
}

void
json_write_names(StringInfo object, const char *key, Strings names)
{
	if (names.count == 0)
		return;
	json_write_open(object, key, '[');
	for (int i = 0; i < names.count; i++)
		json_write_string(object, NULL, names.items[i]);
	appendStringInfoChar(object, ']');
}

void
json_write_duration(StringInfo object, const char *key, int64 microseconds)
{
	if (microseconds != NO_DURATION)
		json_write_string(object, key,
						  psprintf("%02lld:%02d:%02d", (long long) (microseconds / USECS_PER_HOUR),
								   (int) (microseconds / USECS_PER_MINUTE % MINS_PER_HOUR),
								   (int) (microseconds / USECS_PER_SEC % SECS_PER_MINUTE)));
}
