/*
 * A survey's stored form, and merging. Stored, it is the number of resources, the facts, the tables of
 * names, and then each of its sums as a value of its own.
 */
#include "answer/input/survey.h"

#define FACT(member, kind)                                                                         \
	{                                                                                              \
#member, offsetof(SurveyFacts, member), kind                                               \
	}

const Fact survey_facts[] = {
	FACT(jobs, FACT_COUNT),
	FACT(selected, FACT_COUNT),
	FACT(extent.runs, FACT_COUNT),
	FACT(extent.first_start, FACT_FIRST),
	FACT(extent.last_start, FACT_LAST),
	FACT(extent.first_end, FACT_FIRST),
	FACT(extent.last_end, FACT_LAST),
	FACT(last_event, FACT_LAST),
	FACT(last_news, FACT_LAST),
	FACT(last_running, FACT_LAST),
	FACT(open_runs, FACT_COUNT),
	FACT(shown, FACT_BITS),
	FACT(has_lists, FACT_FLAG),
	FACT(has_billing, FACT_FLAG),
	FACT(lacks_amounts, FACT_FLAG),
	FACT(is_of_log, FACT_FLAG),
	{NULL},
};

int64
fact_of(const Survey *survey, const Fact *fact)
{
	const void *place = (const char *) &survey->facts + fact->offset;

	if (fact->kind == FACT_FLAG)
		return *(const bool *) place;
	return fact->kind == FACT_BITS ? *(const uint32 *) place : *(const int64 *) place;
}

void
fact_merge(Survey *survey, const Fact *fact, int64 more)
{
	void *place = (char *) &survey->facts + fact->offset;

	switch (fact->kind)
	{
		case FACT_COUNT:
			*(int64 *) place += more;
			break;
		case FACT_FIRST:
			*(int64 *) place = Min(*(int64 *) place, more);
			break;
		case FACT_LAST:
			*(int64 *) place = Max(*(int64 *) place, more);
			break;
		case FACT_BITS:
			*(uint32 *) place |= (uint32) more;
			break;
		case FACT_FLAG:
			*(bool *) place |= more != 0;
			break;
	}
}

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

void *
survey_flatten(Survey *survey)
{
	StringInfoData out;

	value_begin(&out, sizeof(ValueHeader));
	value_write(&out, survey->count);
	for (const Fact *fact = survey_facts; fact->name; fact++)
	{
		int64 value = fact_of(survey, fact);

		value_write(&out, value);
	}
	write_names(&out, &survey->keys, sizeof(bool));
	write_names(&out, &survey->kinds, 0);
	write_names(&out, &survey->resources, 0);
	write_names(&out, &survey->oddities, sizeof(OddJobs));
	write_value(&out, sums_flatten(survey->held));
	for (int i = 0; i < survey->count; i++)
	{
		write_value(&out, usage_flatten(survey->usage[i]));
		write_value(&out, timeline_flatten(survey->timelines[i]));
	}
	return value_finish(&out, &job_survey_type);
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
survey_merge(Survey *survey, const void *value)
{
	const char *next = (const char *) value + sizeof(ValueHeader);
	int count;

	value_read(next, count);
	if (count != survey->count)
		refuse("the parts of one survey have different plans");
	for (const Fact *fact = survey_facts; fact->name; fact++)
	{
		int64 more;

		value_read(next, more);
		fact_merge(survey, fact, more);
	}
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

Survey *
survey_expand(const void *value)
{
	Survey *survey = survey_new(*(const int *) ((const ValueHeader *) value + 1));

	survey_merge(survey, value);
	return survey;
}
