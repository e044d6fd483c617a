#include "resource/totals.h"

#include "common/int.h"

typedef struct ResourceSum
{
	MemoryContext context;
	bool begun;
	Resources total;
} ResourceSum;

static void
add_amount(int64 *total, const char *name, int64 amount)
{
	if (pg_add_s64_overflow(*total, amount, total))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("the sum of \"%s\" is out of range", name));
}

/* This leaves the GPU ids unsorted. A sum that involves a count of GPUs is a count. */
static void
add_amounts(Resources *total, const Resources *value)
{
	for (int core = 0; core < CORE_RESOURCES; core++)
		add_amount(&total->core[core], core_resource_names[core], value->core[core]);
	for (int i = 0; i < value->named.count; i++)
		add_amount(&resources_enter(total, value->named.items[i].name)->amount,
				   value->named.items[i].name, value->named.items[i].amount);

	if (total->core[RESOURCE_GPU] != ((int64) total->gpu_ids.count + value->gpu_ids.count) * MILLI)
		total->gpu_ids.count = 0;
	else
		for (int i = 0; i < value->gpu_ids.count; i++)
			*vector_push(total->gpu_ids) = value->gpu_ids.items[i];
}

Resources
resources_add(const Resources *available, const Resources *allocation)
{
	Resources total = {.version = available->version,
					   .labels = {available->labels.items, available->labels.count}};

	if (available->version && allocation->version &&
		strcmp(available->version, allocation->version) != 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("cannot give an allocation of version \"%s\" back to version \"%s\"",
					   allocation->version, available->version),
				errhint("sum(resources) adds up resources of any version."));
	add_amounts(&total, available);
	add_amounts(&total, allocation);
	resources_sort_gpu_ids(&total);
	return total;
}

void *
resource_sum_create(void)
{
	ResourceSum *sum = palloc0(sizeof(ResourceSum));

	sum->context = CurrentMemoryContext;
	return sum;
}

static void
keep_what_is_shared(Resources *total, const Resources *value)
{
	int kept = 0;

	if (total->version && (!value->version || strcmp(total->version, value->version) != 0))
		total->version = NULL;
	for (int i = 0; i < total->labels.count; i++)
		if (resources_have_label(value, span_of(total->labels.items[i])))
			total->labels.items[kept++] = total->labels.items[i];
	total->labels.count = kept;
}

void
resource_sum_merge(void *state, const void *stored)
{
	ResourceSum *sum = state;
	Resources value;

	resources_unpack(stored, &value);

	MemoryContext caller = MemoryContextSwitchTo(sum->context);

	if (!sum->begun)
	{
		sum->begun = true;
		sum->total.version = span_copy(span_of(value.version));
		for (int i = 0; i < value.labels.count; i++)
			*vector_push(sum->total.labels) = pstrdup(value.labels.items[i]);
	}
	keep_what_is_shared(&sum->total, &value);
	add_amounts(&sum->total, &value);
	MemoryContextSwitchTo(caller);
}

void *
resource_sum_flatten(void *state)
{
	ResourceSum *sum = state;

	resources_sort_gpu_ids(&sum->total);
	return resources_pack(&sum->total, &resources_type);
}

static void __attribute__((noreturn)) fail_weight(Span part, const char *cause)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("invalid billing weights: \"%.*s\" %s", SPAN_FORMAT(part), cause),
			errhint("For example: CPU=1.0,Mem=0.25G,GRES/gpu=8"));
}

/* The charge for one byte or one whole unit. A size's weight is per MiB, or per its suffix. */
static double
read_weight(Span part, Span text, const char *name)
{
	const char *number = span_copy(span_trim(text));
	char *suffix;
	double weight = strtod(number, &suffix);
	int64 unit = resource_unit(name, span_of(suffix));

	if (suffix == number || !isfinite(weight) || weight < 0)
		fail_weight(part, "needs a finite number, zero or more");
	if (unit == 0)
		fail_weight(part, "has an unknown unit");
	return weight / resource_in_units(name, unit);
}

/* Slurm matches a weight to its resource in any letter case. */
static double
weighted_amount(const Resources *value, const char *name)
{
	for (int i = 0; i < value->named.count; i++)
		if (span_is(span_of(name), value->named.items[i].name))
			name = value->named.items[i].name;
	return resource_in_units(name, resources_get(value, name));
}

/* MAX_TRES takes the largest of what a node has, and adds these. */
static bool
is_cluster_wide(Span name)
{
	return span_skip(&name, "license/") || span_skip(&name, "bb/") || span_skip(&name, "fs/") ||
		   span_skip(&name, "ic/") || span_is(name, "energy");
}

double
resources_charge(const Resources *value, const char *weights, bool largest)
{
	Span rest = span_trim(span_of(weights));
	Resources seen = {0};
	double sum = 0, most = 0;

	/* slurm.conf has them in quotes. */
	if (rest.length >= 2 && rest.data[0] == '"' && rest.data[rest.length - 1] == '"')
		rest = (Span){rest.data + 1, rest.length - 2};
	if (rest.length == 0)
		return resource_in_units("cpu", value->core[RESOURCE_CPU]);

	while (rest.data)
	{
		Span part = span_trim(span_split(&rest, ',')), text = part;
		Span given = span_trim(span_split(&text, '='));
		char *name = pstrdup(resource_canonical_name(given));

		for (char *letter = name; *letter; letter++)
			*letter = (char) pg_ascii_tolower(*letter);
		if (text.data == NULL || given.length == 0)
			fail_weight(part, "is not name=weight");
		if (resources_enter(&seen, name)->amount++ > 0)
			fail_weight(part, psprintf("gives %s twice", name));

		double charge = read_weight(part, text, name) * weighted_amount(value, name);

		if (largest && !is_cluster_wide(span_of(name)))
			most = Max(most, charge);
		else
			sum += charge;
	}
	if (isinf(sum + most))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("the charge under the weights \"%s\" is out of range", weights));
	return sum + most;
}

/* Using what there is none of is an infinite share. */
static double
larger_share(double share, int64 used, int64 capacity)
{
	return used == 0 ? share : Max(share, (double) used / (double) capacity);
}

double
resources_dominant_share(const Resources *used, const Resources *capacity)
{
	double share = 0;

	for (int core = 0; core < CORE_RESOURCES; core++)
		share = larger_share(share, used->core[core], capacity->core[core]);
	for (int i = 0; i < used->named.count; i++)
	{
		const NamedAmount *named = &used->named.items[i];

		if (resource_is_compared(named->name))
			share = larger_share(share, named->amount, resources_get(capacity, named->name));
	}
	return share;
}
