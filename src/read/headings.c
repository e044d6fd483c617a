#include "read/headings.h"

#include "common/times.h"
#include "resource/resources.h"

/* What may stand before a heading's last word. */
#define WORD_GAPS " _-/(["

static bool
is_gap(char letter)
{
	return letter == ' ' || letter == '-';
}

static char
take_heading_letter(Span *text)
{
	char letter = text->data[0];

	do
		*text = (Span){text->data + 1, text->length - 1};
	while (is_gap(letter) && text->length > 0 && is_gap(text->data[0]));
	return (char) (is_gap(letter) ? '_' : pg_ascii_tolower(letter));
}

bool
headings_match(Span heading, Span name)
{
	while (heading.length > 0 && name.length > 0)
		if (take_heading_letter(&heading) != take_heading_letter(&name))
			return false;
	return heading.length == 0 && name.length == 0;
}

/* Its length without those of these letters that it ends in. */
static int
length_before(Span text, const char *letters)
{
	while (text.length > 0 && strchr(letters, text.data[text.length - 1]))
		text.length--;
	return text.length;
}

/* It is taken off, with the gap before it, and the "in" of "Memory in GB". */
static Span
take_last_word(Span *heading)
{
	int end = length_before(*heading, " )]"), start = end;

	while (start > 0 && !strchr(WORD_GAPS, heading->data[start - 1]))
		start--;
	heading->length = length_before((Span){heading->data, start}, WORD_GAPS);
	if (heading->length > 3 && strchr(WORD_GAPS, heading->data[heading->length - 3]) &&
		span_is((Span){heading->data + heading->length - 2, 2}, "in"))
		heading->length = length_before((Span){heading->data, heading->length - 2}, WORD_GAPS);
	return (Span){heading->data + start, end - start};
}

Span
heading_take_unit(Span *heading)
{
	Span rest = *heading, unit = take_last_word(&rest);

	if (unit.data == heading->data)
		return (Span){0};
	if (span_is(unit, "bytes"))
		unit = span_of("B");
	if (resource_multiple(unit) == 0 && !span_is(unit, "milli"))
		return (Span){0};
	*heading = rest;
	return unit;
}

Span
heading_take_scale(Span *heading)
{
	static const char *const endings[][2] = {{"%", "percent"},		   {"pct", "percent"},
											 {"percent", "percent"},   {"percentage", "percent"},
											 {"fraction", "fraction"}, {"frac", "fraction"},
											 {"ratio", "fraction"}};
	int end = length_before(*heading, " )]");

	for (size_t i = 0; i < lengthof(endings); i++)
	{
		int start = end - (int) strlen(endings[i][0]);

		if (start > 0 && span_is((Span){heading->data + start, end - start}, endings[i][0]))
		{
			heading->length = length_before((Span){heading->data, start}, " _-([");
			return span_of(endings[i][1]);
		}
	}
	return (Span){0};
}

/* `words` have spaces between them. */
static bool
is_among(Span word, const char *words)
{
	for (Span rest = span_of(words); rest.data;)
		if (headings_match(word, span_split(&rest, ' ')))
			return true;
	return false;
}

double
heading_take_time_unit(Span *heading)
{
	static const struct
	{
		const char *words;
		double seconds;
	} units[] = {{"ms msec msecs millis milliseconds", 0.001},
				 {"s sec secs second seconds", 1},
				 {"m min mins minute minutes", SECS_PER_MINUTE},
				 {"h hr hrs hour hours", SECS_PER_HOUR},
				 {"d day days", SECS_PER_DAY}};
	Span rest = *heading, word = take_last_word(&rest);

	for (size_t i = 0; i < lengthof(units); i++)
		if (is_among(word, units[i].words))
		{
			*heading = rest;
			return units[i].seconds;
		}
	return 0;
}

static bool
has_word(Span heading, const char *words)
{
	while (heading.length > 0)
	{
		CHECK_FOR_INTERRUPTS();
		if (is_among(take_last_word(&heading), words))
			return true;
	}
	return false;
}

bool
heading_suggests_cpus(Span heading)
{
	if (is_among(heading, "cpu ncpu core_count"))
		return true;
	return has_word(heading, "cpus cores ncpus ncores vcpus numcpus procs nprocs processors") &&
		   !has_word(heading, "per x time cost price") && heading_take_time_unit(&heading) == 0 &&
		   heading_take_unit(&heading).data == NULL;
}

bool
heading_suggests_memory(Span heading)
{
	return has_word(heading, "mem memory ram reqmem allocmem vmem pmem memgb memmb") &&
		   !has_word(heading, "used usage peak util efficiency gpu");
}

bool
heading_suggests_status(Span heading)
{
	return has_word(heading, "state status jobstate jobstatus statecode statuscode");
}

bool
heading_is_for_remarks(Span heading)
{
	return heading.length == 0 ||
		   is_among(heading, "id ids note notes comment comments remark remarks description "
							 "descriptions label labels reason reasons");
}
