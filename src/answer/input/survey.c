#include "answer/input/survey.h"

#include "common/value.h"

JobRecord
job_of_key(Span key)
{
	JobRecord job = unknown_job;
	Span *names[] = {&job.share, &job.partition, &job.account, &job.owner, &job.qos, &job.state};

	for (size_t i = 0; i < lengthof(names) && key.data; i++)
	{
		Span name = span_split(&key, '\0');

		*names[i] = name.length > 0 ? name : (Span){0};
	}
	return job;
}

Survey *
survey_new(int count)
{
	Survey *survey = palloc0(sizeof(Survey));

	survey->count = count;
	survey->facts = (SurveyFacts){.extent = {0, DT_NOEND, DT_NOBEGIN, DT_NOEND, DT_NOBEGIN},
								  .last_event = DT_NOBEGIN,
								  .last_news = DT_NOBEGIN,
								  .last_running = DT_NOBEGIN};
	name_table_init(&survey->keys, sizeof(bool));
	name_table_init(&survey->kinds, 0);
	name_table_init(&survey->resources, 0);
	name_table_init(&survey->oddities, sizeof(OddJobs));
	survey->held = sums_create();
	for (int i = 0; i < count; i++)
	{
		survey->usage[i] = usage_create();
		survey->timelines[i] = timeline_create();
	}
	return survey;
}

static void
add_odd_jobs(Survey *survey, Span name, OddJobs more)
{
	OddJobs *jobs = name_payload(&survey->oddities, name_table_enter(&survey->oddities, name));

	jobs->line = jobs->count == 0 ? more.line : Min(jobs->line, more.line);
	jobs->count += more.count;
}

void
survey_note(Survey *survey, Oddity oddity, const char *about, Span key, int64 line)
{
	int length = (int) strlen(about) + 1;
	char *name = palloc(1 + length + key.length);

	name[0] = (char) ('a' + oddity);
	memcpy(name + 1, about, length);
	memcpy(name + 1 + length, key.data, key.length);
	add_odd_jobs(survey, (Span){name, 1 + length + key.length}, (OddJobs){1, line});
	pfree(name);
}

static void
write_names(StringInfo out, const NameTable *names, int payload_size)
{
	value_write(out, names->entries.count);
	for (int i = 0; i < names->entries.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		value_write_name(out, name_table_name(names, names->entries.items[i]));
		value_append(out, name_payload(names, names->entries.items[i]), payload_size);
	}
}

static void
write_value(StringInfo out, void *value)
{
	value_write_name(out, (Span){value, (int) VARSIZE(value)});
	pfree(value);
}

void
survey_write(StringInfo out, Survey *survey)
{
	value_write(out, survey->facts);
	write_names(out, &survey->keys, sizeof(bool));
	write_names(out, &survey->kinds, 0);
	write_names(out, &survey->resources, 0);
	write_names(out, &survey->oddities, sizeof(OddJobs));
	write_value(out, sums_flatten(survey->held));
	for (int i = 0; i < survey->count; i++)
	{
		write_value(out, usage_flatten(survey->usage[i]));
		write_value(out, timeline_flatten(survey->timelines[i]));
	}
}

static void
merge_facts(SurveyFacts *facts, const SurveyFacts *more)
{
	facts->jobs += more->jobs;
	facts->selected += more->selected;
	facts->extent.runs += more->extent.runs;
	facts->extent.first_start = Min(facts->extent.first_start, more->extent.first_start);
	facts->extent.last_start = Max(facts->extent.last_start, more->extent.last_start);
	facts->extent.first_end = Min(facts->extent.first_end, more->extent.first_end);
	facts->extent.last_end = Max(facts->extent.last_end, more->extent.last_end);
	facts->last_event = Max(facts->last_event, more->last_event);
	facts->last_news = Max(facts->last_news, more->last_news);
	facts->last_running = Max(facts->last_running, more->last_running);
	facts->open_runs += more->open_runs;
	facts->shown |= more->shown;
	facts->has_lists |= more->has_lists;
	facts->lacks_amounts |= more->lacks_amounts;
	facts->has_billing |= more->has_billing;
	facts->is_of_log |= more->is_of_log;
}

static void
merge_names(Survey *survey, NameTable *names, const char **next)
{
	int count;

	for (value_read(*next, count); count > 0; count--)
	{
		Span name = value_read_name(next);
		void *payload = name_payload(names, name_table_enter(names, name));
		OddJobs jobs;

		CHECK_FOR_INTERRUPTS();
		if (names == &survey->keys)
			*(bool *) payload |= *(*next)++;
		if (names == &survey->oddities)
		{
			value_read(*next, jobs);
			add_odd_jobs(survey, name, jobs);
		}
	}
}

/* A value is used in place, so it must be aligned. */
static void
merge_value(void *state, void (*merge)(void *state, const void *value), const char **next)
{
	Span bytes = value_read_name(next);
	StringInfoData value;

	initStringInfo(&value);
	appendBinaryStringInfo(&value, bytes.data, bytes.length);
	merge(state, value.data);
	pfree(value.data);
}

void
survey_merge(Survey *survey, Span bytes)
{
	const char *next = bytes.data;
	SurveyFacts facts;

	value_read(next, facts);
	merge_facts(&survey->facts, &facts);
	merge_names(survey, &survey->keys, &next);
	merge_names(survey, &survey->kinds, &next);
	merge_names(survey, &survey->resources, &next);
	merge_names(survey, &survey->oddities, &next);
	merge_value(survey->held, sums_merge, &next);
	for (int i = 0; i < survey->count; i++)
	{
		merge_value(survey->usage[i], usage_merge, &next);
		merge_value(survey->timelines[i], timeline_merge, &next);
	}
}
