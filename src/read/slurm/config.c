#include "read/slurm/config.h"

/* One word, a space, and the sign. Titles and the controller's status have no such shape. */
static bool
read_setting(Span line, SettingRecord *setting)
{
	Span value = line, before = span_split(&value, '='), name = span_trim(before);

	if (value.data == NULL || name.length == 0 || !is_blank(before.data[before.length - 1]) ||
		span_contains(name, " "))
		return false;
	value = span_trim(value);
	if (value.length == 0 || span_is(value, "(null)") || span_is(value, "N/A"))
		value = (Span){0};
	*setting = (SettingRecord){name, value};
	return true;
}

SettingRecords
settings_read(Reader *reader)
{
	SettingRecords settings = {0};
	SettingRecord setting;

	for (Span line; lines_next_filled(&reader->lines, &line);)
		if (read_setting(line, &setting))
			*vector_push(settings) = setting;
	if (settings.count == 0)
		refuse_file("no line is a setting such as ClusterName = name");
	return settings;
}

bool
settings_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	static const char *const beginnings[] = {
		"AccountingStor", "ClusterName",   "DefMemPer",	   "FairShareDamp",
		"GresTypes",	  "MaxMemPer",	   "PreemptMode",  "PreemptType",
		"PriorityDecay",  "PriorityFlags", "PriorityType", "PriorityWeight",
		"Scheduler",	  "PrivateData",   "SelectType",   "Slurm"};
	SettingRecord setting;

	if (span_skip(&line, "Configuration data as of "))
		return true;
	if (!read_setting(line, &setting))
		return false;
	for (size_t i = 0; i < lengthof(beginnings); i++)
		if (span_skip(&line, beginnings[i]))
			return true;
	return false;
}
