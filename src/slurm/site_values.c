#include "slurm/site_values.h"

#include "common/memory.h"
#include "reader/slurm_duration.h"

Strings
site_names(Span list)
{
	VECTOR(const char *) names = {0};

	while (list.length > 0)
	{
		Span name = span_trim(span_split(&list, ','));

		CHECK_FOR_INTERRUPTS();
		if (name.length > 0)
			*vector_push(names) = span_copy(name);
	}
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
