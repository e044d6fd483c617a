#include "read/hours.h"

#include "common/times.h"
#include "read/headings.h"
#include "resource/resources.h"

#define GAPS " _-(["

/* People's words, and the resources that they mean. */
static const char *const nouns[][2] = {
	{"cpu core", "cpu"}, {"cpu-core", "cpu"}, {"cpu_core", "cpu"}, {"cpu", "cpu"},
	{"cpus", "cpu"},	 {"core", "cpu"},	  {"cores", "cpu"},	   {"gpu", "gpu"},
	{"gpus", "gpu"},	 {"node", "node"},	  {"nodes", "node"},   {"billing", "billing"}};

/* If the text ends so, in any letter case, take that off, and any gap before it. */
static bool
take_ending(Span *text, const char *ending)
{
	int stem = text->length - (int) strlen(ending);

	if (stem < 0 || !span_is((Span){text->data + stem, text->length - stem}, ending))
		return false;
	while (stem > 0 && strchr(GAPS, text->data[stem - 1]))
		stem--;
	text->length = stem;
	return true;
}

static bool
take_hours(Span *text)
{
	return take_ending(text, "hours") || take_ending(text, "hour") || take_ending(text, "hrs");
}

Span
resource_of_noun(Span text)
{
	for (size_t i = 0; i < lengthof(nouns); i++)
		if (span_is(text, nouns[i][0]))
			return span_of(nouns[i][1]);
	return (Span){0};
}

double
unit_take_time(Span *text)
{
	Span stem = *text;

	/* As in GPUh. */
	if (take_ending(&stem, "h") && resource_of_noun(stem).data)
	{
		*text = stem;
		return SECS_PER_HOUR;
	}
	return take_hours(text) ? SECS_PER_HOUR : heading_take_time_unit(text);
}

Span
resource_of_unit(Span text)
{
	Span stem = text;

	if (take_hours(&stem) && stem.length > 0)
		text = stem;
	return resource_of_noun(text).data ? resource_of_noun(text)
									   : span_of(resource_canonical_name(text));
}

const char *
resource_folded(const char *name)
{
	if (!resource_is_gpu_type(name))
		return name;

	char *folded = pstrdup(name);

	for (char *letter = folded; *letter; letter++)
		*letter = (char) (*letter == ' ' ? '_' : ascii_lower(*letter));
	return folded;
}

Span
heading_take_hours(Span *heading)
{
	Span stem = *heading;

	if (!take_ending(&stem, ")"))
		take_ending(&stem, "]");
	if (!take_hours(&stem))
		return (Span){0};
	for (size_t i = 0; i < lengthof(nouns); i++)
	{
		Span before = stem;

		/* The noun is a word of its own. */
		if (take_ending(&before, nouns[i][0]) &&
			(before.length == 0 || strchr(GAPS, stem.data[before.length])))
		{
			*heading = before;
			return span_of(nouns[i][1]);
		}
	}
	return (Span){0};
}
