#include "resource/fit.h"

#include "resource/devices.h"

/* One Nth, rounded up. A whole number of cpus or GPUs splits into whole ones. */
static int64
part_of(const char *name, int64 amount, int64 nodes)
{
	int64 unit = !resource_is_size(name) && amount % MILLI == 0 ? MILLI : 1;

	return amount == 0 ? 0 : ((amount / unit - 1) / nodes + 1) * unit;
}

/* The amounts that are compared, split over the nodes. */
static void
split_request(Resources *part, const Resources *request, int64 nodes)
{
	*part = *request;
	memset(&part->named, 0, sizeof(part->named));
	for (int i = 0; i < request->named.count; i++)
	{
		const NamedAmount *named = &request->named.items[i];

		if (resource_is_compared(named->name))
			*vector_push(part->named) =
				(NamedAmount){named->name, part_of(named->name, named->amount, nodes)};
	}
	if (nodes == 1)
		return;

	for (int core = 0; core < CORE_RESOURCES; core++)
		part->core[core] = part_of(core_resource_names[core], request->core[core], nodes);
	part->cpu_max = Max(part_of("cpu", request->cpu_max, nodes), part->core[RESOURCE_CPU]);
	part->core[RESOURCE_GPU] = Max(part->core[RESOURCE_GPU], resources_typed_gpus(part));
}

static int
gpu_need_kind(const Resources *value)
{
	for (int i = 0; i < value->named.count; i++)
		if (value->named.items[i].amount % MILLI != 0 &&
			resource_is_gpu_type(value->named.items[i].name))
			return NEED_GPU_SUM;
	return value->core[RESOURCE_GPU] % MILLI != 0 ? NEED_DIVISIBLE_GPU : RESOURCE_GPU;
}

static void
list_amounts(Demand *demand, int gpu_kind)
{
	const Resources *part = &demand->part;

	memset(&demand->needs, 0, sizeof(demand->needs));
	for (int core = 0; core < CORE_RESOURCES; core++)
	{
		int kind = core == RESOURCE_GPU ? gpu_kind : core;

		if (part->core[core] != 0)
			*vector_push(demand->needs) = (Need){kind, core_resource_names[core], part->core[core]};
	}
	for (int i = 0; i < part->named.count; i++)
		*vector_push(demand->needs) =
			(Need){NEED_NAMED, part->named.items[i].name, part->named.items[i].amount};
}

void
demand_init(Demand *demand, const Resources *request)
{
	demand->nodes = request->named.count > 0 ? Max(resources_get(request, "node") / MILLI, 1) : 1;
	split_request(&demand->part, request, demand->nodes);
	list_amounts(demand, gpu_need_kind(&demand->part));
	if (request->version)
		*vector_push(demand->needs) = (Need){NEED_VERSION, request->version, 1};
	for (int i = 0; i < request->labels.count; i++)
		*vector_push(demand->needs) = (Need){NEED_LABEL, request->labels.items[i], 1};
}

static bool
condition_holds(const char *condition, const Resources *available)
{
	for (Span rest = span_of(condition); rest.data;)
	{
		Span label = span_split(&rest, '|');
		bool negated = span_skip(&label, "!");

		CHECK_FOR_INTERRUPTS();
		if (resources_have_label(available, label) != negated)
			return true;
	}
	return false;
}

int64
need_offered(const Need *need, const Resources *available)
{
	switch (need->kind)
	{
		case RESOURCE_GPU:
			return devices_usable(available);
		case NEED_DIVISIBLE_GPU:
			return available->gpu_ids.count > 0 ? 0 : devices_usable(available);
		case NEED_GPU_SUM:
			return available->gpu_ids.count > 0 ? 0 : available->core[RESOURCE_GPU];
		case NEED_NAMED:
			return resources_get(available, need->name);
		case NEED_VERSION:
			return available->version && strcmp(available->version, need->name) == 0;
		case NEED_LABEL:
			return condition_holds(need->name, available);
		default:
			return available->core[need->kind];
	}
}

const char *
need_title(const Need *need)
{
	if (need->kind < NEED_VERSION)
		return need->name;
	return psprintf("%s=%s", need->kind == NEED_VERSION ? "version" : "label", need->name);
}

double
need_in_units(const Need *need, int64 amount)
{
	return need->kind < NEED_VERSION ? resource_in_units(need->name, amount) : (double) amount;
}

static const Need *
first_unmet(const Demand *demand, const Resources *available)
{
	for (int i = 0; i < demand->needs.count; i++)
		if (need_offered(&demand->needs.items[i], available) < demand->needs.items[i].amount)
			return &demand->needs.items[i];
	return NULL;
}

bool
demand_fits(const Demand *demand, const Resources *available)
{
	return first_unmet(demand, available) == NULL;
}

const char *
demand_lack(const Demand *demand, const Resources *available)
{
	const Need *need = first_unmet(demand, available);

	if (need == NULL)
		return NULL;
	if ((need->kind == NEED_DIVISIBLE_GPU || need->kind == NEED_GPU_SUM) &&
		available->gpu_ids.count > 0)
		return "a fraction of a listed GPU cannot be taken";
	return psprintf(need->kind < NEED_VERSION ? "there is too little %s" : "%s does not hold",
					need_title(need));
}

/* Take the allocation's ids out of the node's, and put the others in `left`. Returns one that is not there, or -1. */
static int32
remove_gpu_ids(Resources *left, const Resources *available, const Resources *allocation)
{
	int taken = 0;

	for (int i = 0; i < available->gpu_ids.count; i++)
		if (taken < allocation->gpu_ids.count &&
			allocation->gpu_ids.items[taken] == available->gpu_ids.items[i])
			taken++;
		else
			*vector_push(left->gpu_ids) = available->gpu_ids.items[i];
	return taken < allocation->gpu_ids.count ? allocation->gpu_ids.items[taken] : -1;
}

const char *
allocation_lack(const Resources *allocation, const Resources *available)
{
	Demand demand;
	int32 missing = remove_gpu_ids(&(Resources){0}, available, allocation);

	if (missing >= 0)
		return psprintf("GPU %d is not there", missing);
	split_request(&demand.part, allocation, 1);

	/* An allocation may be the sum of many jobs' fractions. */
	list_amounts(&demand, available->gpu_ids.count > 0 ? gpu_need_kind(allocation) : NEED_GPU_SUM);
	return demand_lack(&demand, available);
}

/*
 * The amounts as they come off this node: counted GPUs become its lowest ids, and untyped ones
 * its untyped GPUs and then its types in name order.
 */
static Resources
as_taken_from(const Resources *amounts, const Resources *available)
{
	Resources taken = {.gpu_ids = {amounts->gpu_ids.items, amounts->gpu_ids.count}};
	int64 untyped = resources_untyped_gpus(amounts) - resources_untyped_gpus(available);

	memcpy(taken.core, amounts->core, sizeof(taken.core));
	if (available->gpu_ids.count > 0 && amounts->gpu_ids.count == 0)
	{
		taken.gpu_ids.items = available->gpu_ids.items;
		taken.gpu_ids.count = (int) (amounts->core[RESOURCE_GPU] / MILLI);
	}
	for (int i = 0; i < available->named.count; i++)
	{
		const NamedAmount *has = &available->named.items[i];
		int64 amount = resource_is_compared(has->name) ? resources_get(amounts, has->name) : 0;

		if (untyped > 0 && resource_is_gpu_type(has->name))
		{
			int64 more = Min(untyped, has->amount - amount);

			amount += more;
			untyped -= more;
		}
		*vector_push(taken.named) = (NamedAmount){has->name, amount};
	}
	return taken;
}

/*
 * Name the types that a request's untyped GPUs come from, so that none is pieced together from
 * parts of several devices: the whole ones first, and then the fraction where it has room.
 */
static Resources
with_types_chosen(const Resources *part, const Resources *available)
{
	Resources chosen = *part;
	int64 fraction = resources_untyped_gpus(part) % MILLI;
	int64 whole = resources_untyped_gpus(part) - fraction;
	int64 untyped = resources_untyped_gpus(available);
	int64 taken = Min(whole, untyped - untyped % MILLI);

	whole -= taken;
	if (untyped - taken >= fraction)
		fraction = 0;
	if (whole + fraction == 0)
		return chosen;

	memset(&chosen.named, 0, sizeof(chosen.named));
	for (int i = 0; i < available->named.count; i++)
	{
		const NamedAmount *has = &available->named.items[i];
		int64 amount = resources_get(part, has->name), spare = has->amount - amount;

		if (resource_is_gpu_type(has->name))
		{
			taken = Min(whole, spare - spare % MILLI);
			whole -= taken;
			if (spare - taken >= fraction)
			{
				taken += fraction;
				fraction = 0;
			}
			amount += taken;
		}
		*vector_push(chosen.named) = (NamedAmount){has->name, amount};
	}
	return chosen;
}

Resources
demand_grant(const Demand *demand, const Resources *available)
{
	Resources amounts = with_types_chosen(&demand->part, available);
	Resources granted = as_taken_from(&amounts, available);

	granted.core[RESOURCE_CPU] = Min(demand->part.cpu_max, available->core[RESOURCE_CPU]);
	granted.version = available->version;
	return granted;
}

Resources
resources_subtract(const Resources *available, const Resources *allocation)
{
	Resources taken = as_taken_from(allocation, available);
	Resources left = {.version = available->version,
					  .labels = {available->labels.items, available->labels.count}};

	for (int core = 0; core < CORE_RESOURCES; core++)
		left.core[core] = available->core[core] - taken.core[core];
	for (int i = 0; i < available->named.count; i++)
		*vector_push(left.named) =
			(NamedAmount){taken.named.items[i].name,
						  available->named.items[i].amount - taken.named.items[i].amount};
	remove_gpu_ids(&left, available, &taken);
	return left;
}
