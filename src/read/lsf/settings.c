/* The lines of lsf.conf, lsb.params and lsb.resources that say what an amount in rusage means. */
#include "read/lsf/lsf.h"

#include "resource/resources.h"

const char *const lsf_resource_names[LSF_RESOURCES] = {"mem", "ngpus_physical", "ngpus_excl_p",
													   "ngpus_excl_t", "ngpus_shared"};

static LsfScope
scope_of_method(Span method)
{
	if (span_is(method, "PER_TASK") || span_is(method, "PER_SLOT"))
		return FOR_EACH_TASK;
	if (span_is(method, "PER_HOST"))
		return FOR_EACH_HOST;
	return span_is(method, "PER_JOB") ? FOR_THE_JOB : SCOPE_UNTOLD;
}

/* A row of the section ReservationUsage. */
static void
read_method(LsfSettings *settings, Span line)
{
	Span name = take_word(&line);
	LsfScope scope = scope_of_method(take_word(&line));

	for (int i = 0; i < LSF_RESOURCES && scope != SCOPE_UNTOLD; i++)
		if (span_is(name, lsf_resource_names[i]))
			settings->scopes[i] = scope;
}

static Span
without_quotes(Span value)
{
	if (span_skip(&value, "\"") && value.length > 0)
		return span_split(&value, '"');
	return value;
}

/* A site that gives its settings has LSF's defaults for those that it does not name. */
LsfSettings
lsf_read_settings(Span text)
{
	LsfSettings settings = {.are_given = text.data != NULL, .unit = MEBIBYTE};
	Lines lines = {text};
	bool per_task = false;

	for (Span line; text.length > 0 && lines_next_filled(&lines, &line);)
	{
		Span value = span_split(&line, '#'), name = span_trim(span_split(&value, '='));

		if (value.data == NULL)
		{
			read_method(&settings, name);
			continue;
		}
		value = without_quotes(span_trim(value));
		if (span_is(name, "RESOURCE_RESERVE_PER_TASK") ||
			span_is(name, "RESOURCE_RESERVE_PER_SLOT"))
			per_task = span_is(value, "Y");
		if (!span_is(name, "LSF_UNIT_FOR_LIMITS"))
			continue;
		settings.unit = value.length > 0 ? resource_multiple(value) : 0;
		if (settings.unit == 0)
			refuse_value("LSF_UNIT_FOR_LIMITS", value, "a unit such as MB");
	}
	for (int i = 0; i < LSF_RESOURCES; i++)
		if (settings.scopes[i] == SCOPE_UNTOLD)
			settings.scopes[i] = per_task && i != LSF_PHYSICAL_GPUS ? FOR_EACH_TASK : FOR_EACH_HOST;
	return settings;
}
