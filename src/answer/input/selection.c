#include "answer/input/selection.h"

#include "share/status.h"

typedef struct Filter
{
	OptionId id;
	Role role;
	const char *field; /* in sacct */
} Filter;

static const Filter filters[] = {
	{OPTION_PARTITION, ROLE_PARTITION, "Partition"},
	{OPTION_QOS, ROLE_QOS, "QOS"},
	{OPTION_STATUS, ROLE_STATUS, "State"},
};

#define for_each_filter(filter)                                                                    \
	for (const Filter *(filter) = filters; (filter) < filters + lengthof(filters); (filter)++)

bool
selection_narrows(const Question *question)
{
	for_each_filter(filter)
		if (option_given(question, filter->id))
			return true;
	return grouped_by(question) != OPTIONS;
}

void
selection_check(const Jobs *jobs)
{
	for_each_filter(filter)
		if (option_given(jobs->question, filter->id) || grouped_by(jobs->question) == filter->id)
			jobs_require(jobs, filter->role, filter->field);
}

static bool
list_has(Span list, const char *value)
{
	while (list.length > 0)
		if (span_equal(span_split(&list, ','), span_of(value)))
			return true;
	return false;
}

static bool
list_has_in_any_case(Span list, const char *value)
{
	while (list.length > 0)
		if (span_is(span_split(&list, ','), value))
			return true;
	return false;
}

static bool
job_has_value(const JobRecord *job, OptionId filter, const char *value)
{
	if (filter == OPTION_PARTITION)
		return list_has(job->partition, value);
	if (filter == OPTION_QOS)
		return list_has_in_any_case(job->qos, value);
	return span_is(job->state, value) || span_is(status_counted_as(job->state), value);
}

bool
job_passes(const Question *question, OptionId filter, const JobRecord *job)
{
	Strings values = option_items(question, filter);

	for (int i = 0; i < values.count; i++)
		if (job_has_value(job, filter, values.items[i]))
			return true;
	return values.count == 0;
}

bool
job_is_selected(const Question *question, const JobRecord *job)
{
	for_each_filter(filter)
		if (!job_passes(question, filter->id, job))
			return false;
	return true;
}

Sought
sought_by_filters(const Question *question)
{
	Sought sought = {0};

	for_each_filter(filter)
	{
		Strings values = option_items(question, filter->id);

		for (int i = 0; i < values.count; i++)
			*vector_push(sought) = (SoughtValue){filter->id, values.items[i]};
	}
	return sought;
}

void
sought_note(const Sought *sought, const JobRecord *job)
{
	for (int i = 0; i < sought->count; i++)
	{
		SoughtValue *one = &sought->items[i];

		one->is_found = one->is_found || job_has_value(job, one->filter, one->value);
	}
}

void
sought_tell(const Sought *sought, Question *question)
{
	for (int i = 0; i < sought->count; i++)
		for_each_filter(filter)
			if (filter->id == sought->items[i].filter && !sought->items[i].is_found)
				caveat(question, "no job has the %s \"%s\"", role_infos[filter->role].name,
					   sought->items[i].value);
}

OptionId
grouped_by(const Question *question)
{
	return option_given(question, OPTION_BY) ? option_of_key(option(question, OPTION_BY)) : OPTIONS;
}

static Span
values_of(const JobRecord *job, OptionId by)
{
	return by == OPTION_PARTITION ? job->partition : job->qos;
}

bool
job_is_in_group(const JobRecord *job, JobGroup group)
{
	if (group.by == OPTIONS)
		return true;
	return group.value ? list_has(values_of(job, group.by), group.value)
					   : values_of(job, group.by).length == 0;
}

void
groups_note(NameTable *values, const Question *question, const JobRecord *job)
{
	OptionId by = grouped_by(question);
	Span list = values_of(job, by), chosen = span_of(option(question, OPTION_PARTITION));

	if (list.length == 0)
		name_table_enter(values, (Span){0});
	while (list.length > 0)
	{
		Span value = span_split(&list, ',');

		if (value.length > 0 &&
			(by != OPTION_PARTITION || chosen.data == NULL || list_has(chosen, span_copy(value))))
			name_table_enter(values, value);
	}
}

JobGroups
groups_listed(const NameTable *values, const Question *question)
{
	NameEntry **sorted = name_table_sorted(values);
	JobGroups groups = {0};

	for (int i = 0; i < values->entries.count && grouped_by(question) != OPTIONS; i++)
		*vector_push(groups) =
			(JobGroup){grouped_by(question), name_table_name(values, sorted[i]).data};
	if (groups.count == 0)
		*vector_push(groups) = (JobGroup){grouped_by(question)};
	return groups;
}

Strings
group_partitions(const Question *question, const JobGroup *group)
{
	if (group->by == OPTION_PARTITION && group->value)
		return (Strings){(const char **) &group->value, 1};
	return option_items(question, OPTION_PARTITION);
}

const char *
selection_in_words(const Question *question, JobGroup group)
{
	const char *words = NULL;

	for_each_filter(filter)
	{
		const char *name = role_infos[filter->role].name;
		const char *value = group.by == filter->id ? group.value : option(question, filter->id);
		const char *part = value ? psprintf("%s %s", name, value) : psprintf("no %s", name);

		if (value || group.by == filter->id)
			words = words ? psprintf("%s, %s", words, part) : part;
	}
	return words;
}
