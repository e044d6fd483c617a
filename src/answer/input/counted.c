#include "answer/input/counted.h"

#include "answer/input/site_files.h"
#include "read/hours.h"

const char *
resource_as_counted(Span name)
{
	return resource_folded(resource_canonical_name(name));
}

Strings
resources_asked_for(const Question *question)
{
	Strings typed = option_items(question, OPTION_RESOURCE);
	const char **names = new_array(const char *, typed.count);

	for (int i = 0; i < typed.count; i++)
	{
		Span name = span_of(typed.items[i]);

		if (span_is(name, "cpus") || span_is(name, "gpus"))
			name.length--;
		names[i] = resource_as_counted(name);
	}
	return (Strings){names, typed.count};
}

Counting *
counting_new(Strings names)
{
	Counting *counting = palloc0(sizeof(Counting));

	names.count = sort_distinct(names.items, names.count);
	if (names.count > MAX_COUNTED)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("at most %d resources can be counted at a time", MAX_COUNTED));
	for (int i = 0; i < names.count; i++)
		counting->items[counting->count++] =
			(Counted){names.items[i], .is_cpu = strcmp(names.items[i], "cpu") == 0,
					  .is_size = resource_is_size(names.items[i]),
					  .is_compared = resource_is_compared(names.items[i])};
	return counting;
}

/* Its unit over time. `given` is the option `unit`, or NULL. */
static const char *
hours_of(const Counted *resource, const char *given)
{
	const char *unit = resource->unit;

	if (unit == NULL)
		return "amount times hours";
	if (given && strcasestr(given, "hour"))
		return given;
	if (!given && counts(resource, "energy"))
		return "joules";
	if (!given && resource->is_size)
		return psprintf("GiB-hours of %s", resource->name);

	int length = (int) strlen(unit);
	bool is_plural =
		!counts(resource, unit) && length > 1 && unit[length - 1] == 's' && unit[length - 2] != 's';

	return psprintf("%.*s-hours", is_plural ? length - 1 : length, unit);
}

static void
name_units(Counted *resource, const Jobs *jobs, bool is_alone, const char *given)
{
	if (resource->is_cpu)
	{
		bool are_cores =
			jobs_count_cpus(jobs) || option_given(jobs->question, OPTION_RESOURCE) || !is_alone;

		resource->noun = are_cores ? "cores" : NULL;
	}
	else if (counts(resource, "energy"))
		resource->noun = "joules an hour";
	else
		resource->noun = resource_noun(resource->name);
	resource->unit = given ? given : resource->noun;
	resource->unit_over_time = hours_of(resource, given);
}

/* Of the column that shows it. */
static Role
role_of_resource(const char *name)
{
	if (strcmp(name, "cpu") == 0)
		return ROLE_AMOUNT;
	if (strcmp(name, "gpu") == 0)
		return ROLE_JOB_GPUS;
	if (strcmp(name, "memory") == 0)
		return ROLE_JOB_MEMORY;
	if (strcmp(name, "node") == 0)
		return ROLE_JOB_NODES;
	return resource_is_gpu_type(name) ? ROLE_JOB_GPU_TYPE : ROLE_ALLOCATION;
}

/* What the input does not tell is not 0. A type of GPU needs a count too. */
static void
require_resource(const Jobs *jobs, const char *name)
{
	Role role = role_of_resource(name);

	if (role == ROLE_JOB_GPU_TYPE && !jobs_without(jobs, LIST_ROLES | ROLE_BIT(role)))
		role = ROLE_JOB_GPUS;

	const char *blind = jobs_without(jobs, LIST_ROLES | ROLE_BIT(role));

	if (blind)
		refuse("%s does not show the resource \"%s\". %s%s", blind, name,
			   role == ROLE_ALLOCATION
				   ? "Is it misspelt? The usual ones are cpu, memory, gpu and node. "
				   : "",
			   jobs_remedy(jobs, role, "ReqTRES and AllocTRES"));
}

static void
require_for_billing(const Jobs *jobs, bool is_needed, Role role)
{
	if (is_needed && !jobs_have(jobs, role))
		refuse("%s has no column \"%s\", by which billing differs",
			   jobs_without(jobs, ROLE_BIT(role)), role_infos[role].name);
}

static const Tariff *
open_billing(const Jobs *jobs)
{
	Question *question = jobs->question;
	const Tariff *tariff = tariff_open(question, tariff_of_site(question));
	bool has_weights = tariff_mentions(tariff, "");

	/* Timelines have been billed already. */
	if (jobs->timelines)
		return tariff;
	if (!has_weights && jobs_without(jobs, LIST_ROLES))
		refuse(NEEDS_WEIGHTS, option_name(question, OPTION_BILLING));
	if (!has_weights)
		caveat(
			question,
			"no weights are known, so billing is as it was recorded, which Slurm rounds down and gives without the factors of QOS. Give them with %s and %s.",
			option_name(question, OPTION_BILLING), option_name(question, OPTION_QOS_FACTOR));
	else if (tariff->site.weights.entries.count > 0 && jobs_have(jobs, ROLE_QOS) &&
			 !tariff_needs_qos(tariff) && site_file_qos(question).count == 0)
		caveat(
			question,
			"the site lists no QOS (qos.psv), so billing lacks their factors. Give them with %s.",
			option_name(question, OPTION_QOS_FACTOR));
	if (tariff_mentions(tariff, "mem=") || tariff_mentions(tariff, "memory="))
		require_resource(jobs, "memory");
	if (tariff_mentions(tariff, "gpu"))
		require_resource(jobs, "gpu");
	require_for_billing(jobs, tariff_needs_partition(tariff), ROLE_PARTITION);
	require_for_billing(jobs, tariff_needs_qos(tariff), ROLE_QOS);
	return tariff;
}

Counting *
counting_open_beside(const Jobs *jobs, Strings names, const Counting *first)
{
	Counting *counting = counting_new(names);

	if (counting->count > 1 && first == NULL)
		option_only_for(jobs->question, OPTION_UNIT, "one resource, and here are several");
	for (Counted *resource = counting->items; resource < counting->items + counting->count;
		 resource++)
	{
		bool has_unit = first == NULL || counting_find(first, resource->name);

		name_units(resource, jobs, counting->count == 1,
				   has_unit ? option(jobs->question, OPTION_UNIT) : NULL);
		if (counts(resource, "billing"))
			counting->tariff = open_billing(jobs);
		else if (jobs->question->needs.resources && jobs->timelines == NULL)
			require_resource(jobs, resource->name);
	}
	return counting;
}

Counting *
counting_open(const Jobs *jobs, Strings names)
{
	return counting_open_beside(jobs, names, NULL);
}

const Counted *
counting_find(const Counting *counting, const char *name)
{
	for_each_counted(resource, counting)
		if (name == NULL || counts(resource, name))
			return resource;
	return NULL;
}

int
counting_place(const Counting *counting, const char *name)
{
	const Counted *resource = counting_find(counting, name);

	return resource ? (int) (resource - counting->items) : -1;
}

double
counted_amount(const Counted *resource, const Resources *value)
{
	double amount = resource_in_units(resource->name, resources_get(value, resource->name));

	return resource->is_size ? amount / GIBIBYTE : amount;
}

const char *
unit_label(const Counted *resource, bool over_time)
{
	if (resource->unit == NULL)
		return over_time ? "unit-hours" : "units";
	if (resource->is_size && resource->unit == resource->noun)
		return over_time ? "GiB-hours" : "GiB";
	return over_time ? resource->unit_over_time : resource->unit;
}

const char *
counting_in_words(const Counting *counting, bool over_time)
{
	const char *words = NULL;

	for_each_counted(resource, counting)
	{
		const char *unit = over_time ? resource->unit_over_time : resource->unit;
		bool is_last = resource + 1 == counting->items + counting->count;

		words = words ? psprintf("%s%s%s", words, is_last ? " and " : ", ", unit) : unit;
	}
	return words;
}
