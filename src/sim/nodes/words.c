#include "sim/nodes/words.h"

#include "datatype/timestamp.h"

const char *
duration_in_words(int64 seconds)
{
	static const int sizes[] = {SECS_PER_DAY, SECS_PER_HOUR, SECS_PER_MINUTE, 1};
	static const char *const units[] = {"d", "h", "min", "s"};
	const char *words = NULL;

	for (size_t i = 0; i < lengthof(sizes); i++)
	{
		if (seconds < sizes[i])
			continue;

		const char *part = psprintf(INT64_FORMAT " %s", seconds / sizes[i], units[i]);

		words = words ? psprintf("%s %s", words, part) : part;
		seconds %= sizes[i];
	}
	return words ? words : "0 s";
}

const char *
units_in_words(const char *name, double units)
{
	if (resource_is_size(name))
		return float_text(rint(units / (1024.0 * MEBIBYTE) * 100) / 100);
	return float_text(rint(units) / MILLI);
}

const char *
amount_in_words(const char *name, double units)
{
	const char *noun = strcmp(name, "node") == 0 ? "nodes" : resource_noun(name);
	bool is_plural = noun != name && !resource_is_size(name);

	return psprintf("%s %.*s", units_in_words(name, units),
					(int) strlen(noun) - (is_plural && units == MILLI), noun);
}

const char *
count_in_words(int64 count, const char *noun)
{
	return psprintf(INT64_FORMAT " %s%s", count, noun, count == 1 ? "" : "s");
}

const char *
list_in_words(const char *const *items, int count)
{
	const char *words = count > 0 ? items[0] : "";

	for (int i = 1; i < count; i++)
		words = psprintf("%s%s%s", words, i + 1 < count ? ", " : " and ", items[i]);
	return words;
}

void
few_add(FewNames *few, const char *name)
{
	if (few->count < (int) lengthof(few->first))
		few->first[few->count] = name;
	few->count++;
}

const char *
few_in_words(FewNames few)
{
	int listed = Min(few.count, (int) lengthof(few.first));

	if (few.count > listed)
		few.first[listed - 1] = psprintf("%d more", few.count - listed + 1);
	return list_in_words(few.first, listed);
}
