#include "read/slurm/node_usage.h"

#include "read/slurm/gres.h"

static int64
left_of(int64 total, int64 used)
{
	if (total == 0)
		return 0;
	return used == UNKNOWN_AMOUNT ? UNKNOWN_AMOUNT : Max(total - used, 0);
}

/* Whether the item is of a resource such as gres/shard. */
static bool
is_item_of(Span item, const char *name)
{
	Span plain = span_of(name);

	span_skip(&plain, "gres/");
	return span_equal(span_split(&item, ':'), plain);
}

static int64
generic_used(const NodeUsage *usage, const char *name)
{
	if (usage->tracked == NULL || resources_get(usage->tracked, name) > 0)
		return resources_get(&usage->generic, name);
	for (Span rest = usage->gres; rest.length > 0;)
	{
		Span item = gres_take_item(&rest);

		if (is_item_of(item, name) && span_contains(item, ":no_consume"))
			return 0;
	}
	return UNKNOWN_AMOUNT;
}

/* From shard:a100:3(2/4,0/4,1/4), which has the shards in use on each GPU. */
static int64
listed_gpus(Span gres_used, const char *name)
{
	int64 gpus = 0;

	for (Span rest = gres_used; rest.length > 0;)
	{
		Span devices = gres_take_item(&rest);

		if (!is_item_of(span_split(&devices, '('), name))
			continue;
		if (!span_contains(devices, "/"))
			return UNKNOWN_AMOUNT;
		while (devices.data)
		{
			Span device = span_split(&devices, ',');
			int64 shards;

			if (span_to_integer(span_take_digits(&device), &shards) && shards > 0)
				gpus += MILLI;
		}
	}
	return gpus > 0 ? gpus : UNKNOWN_AMOUNT;
}

/* The GPUs that jobs hold parts of. Where they are not listed, the count may leave only one answer. */
static int64
shared_gpus(const Resources *total, const NodeUsage *usage, const char *name, int64 not_whole)
{
	int64 per_gpu = resources_get(total, name) / Max(total->core[RESOURCE_GPU] / MILLI, 1);
	int64 used = per_gpu > 0 ? generic_used(usage, name) : 0;

	if (used <= 0)
		return used;

	int64 listed = listed_gpus(usage->gres_used, name);
	int64 least = (used - 1) / per_gpu + 1, most = Min(used, not_whole) / MILLI;

	if (listed != UNKNOWN_AMOUNT)
		return listed;
	return least >= most ? most * MILLI : UNKNOWN_AMOUNT;
}

/* A GPU is used whole or in parts, never both. */
static void
share_gpus(const Resources *total, const NodeUsage *usage, const char *name, Resources *left)
{
	int64 all = total->core[RESOURCE_GPU], parts = resources_get(total, name);
	int64 whole = generic_used(usage, "gpu"), *gpus = &left->core[RESOURCE_GPU];

	if (all < MILLI || parts == 0)
		return;

	int64 *parts_left = &resources_enter(left, name)->amount;

	if (whole == UNKNOWN_AMOUNT)
	{
		*parts_left = UNKNOWN_AMOUNT;
		return;
	}
	whole = Min(whole, all);
	if (*gpus > 0)
		*gpus = left_of(*gpus, shared_gpus(total, usage, name, all - whole));
	if (whole == all)
		*parts_left = 0;
	else if (*parts_left > 0)
		*parts_left = left_of(*parts_left, parts / (all / MILLI) * (whole / MILLI));
}

static bool
is_type_of(const char *name, const char *plain)
{
	size_t length = strlen(plain);

	return strncmp(name, plain, length) == 0 && name[length] == ':';
}

/* Where the types in use are not recorded, they are known only if there is no choice. */
static void
settle_types(Resources *left, const char *plain, int64 all_left)
{
	int types = 0;
	double typed = 0;

	CHECK_FOR_INTERRUPTS();
	for (int i = 0; i < left->named.count; i++)
		if (is_type_of(left->named.items[i].name, plain) && left->named.items[i].amount > 0)
		{
			types++;
			typed += (double) left->named.items[i].amount;
		}
	for (int i = 0; i < left->named.count && typed > (double) all_left; i++)
	{
		NamedAmount *named = &left->named.items[i];

		if (is_type_of(named->name, plain) && named->amount > 0)
			named->amount = types == 1 || all_left == 0 ? all_left : UNKNOWN_AMOUNT;
	}
}

Resources
node_left(const Resources *total, const NodeUsage *usage)
{
	Resources left = {.labels = {total->labels.items, total->labels.count}};

	left.core[RESOURCE_CPU] = left_of(total->core[RESOURCE_CPU], usage->cpus);
	left.core[RESOURCE_MEMORY] = left_of(total->core[RESOURCE_MEMORY], usage->memory);
	left.core[RESOURCE_GPU] = left_of(total->core[RESOURCE_GPU], generic_used(usage, "gpu"));

	/* Scratch is never booked. */
	left.core[RESOURCE_SCRATCH] = total->core[RESOURCE_SCRATCH];
	for (int i = 0; i < total->named.count; i++)
	{
		NamedAmount named = total->named.items[i];

		CHECK_FOR_INTERRUPTS();
		named.amount = left_of(named.amount, strchr(named.name, ':')
												 ? resources_get(&usage->generic, named.name)
												 : generic_used(usage, named.name));
		*vector_push(left.named) = named;
	}
	share_gpus(total, usage, "gres/shard", &left);
	share_gpus(total, usage, "gres/mps", &left);

	settle_types(&left, "gpu", left.core[RESOURCE_GPU]);
	for (int i = 0; i < left.named.count; i++)
		if (!strchr(left.named.items[i].name, ':'))
			settle_types(&left, left.named.items[i].name, left.named.items[i].amount);
	return left;
}
