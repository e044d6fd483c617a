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
