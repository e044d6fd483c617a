/*
 * Each resource of the pool gathers the requests that want it: a bitmap of the shapes that any of
 * them fits, and for each of their needs the amounts in order. So no step pairs nodes with requests.
 */
#include "resource/stranded.h"

#include "common/name_table.h"

/* One need, over all requests that want a resource. */
typedef struct Asked
{
	Need need;
	const char *title;
	VECTOR(int64) amounts;
} Asked;

typedef struct WantedResource
{
	uint64 *usable;	  /* by shape; NULL if no request wants it */
	NameTable needs;  /* of Asked, by kind and name */
	int last_request; /* that was counted, from 1 */
} WantedResource;

/* What all requests want of a pool. */
typedef struct Wants
{
	const Pool *pool;
	NameTable resources; /* of WantedResource */
	VECTOR(WantedResource *) gpu_types;
	uint64 *fitting; /* the shapes that the request in hand fits */
} Wants;

#define ST_SORT sort_amounts
#define ST_ELEMENT_TYPE int64
#define ST_COMPARE(a, b) three_way(*(a), *(b))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static WantedResource *
find_wanted(const Wants *wants, const char *resource)
{
	const NameEntry *entry = name_table_find(&wants->resources, span_of(resource));

	return entry ? name_payload(&wants->resources, entry) : NULL;
}

static void
list_resource(Wants *wants, StrandedList *list, const char *name, int64 amount)
{
	if (amount == 0 || !resource_is_compared(name))
		return;
	*vector_push(*list) = (Stranded){name, amount};
	if (find_wanted(wants, name))
		return;
	name_table_insert(&wants->resources, span_of(name));
	if (resource_is_gpu_type(name))
		*vector_push(wants->gpu_types) = find_wanted(wants, name);
}

static Asked *
asked_at(const WantedResource *wanted, int index)
{
	return name_payload(&wanted->needs, wanted->needs.entries.items[index]);
}

/* `keys` name the demand's needs. */
static void
count_request(const Wants *wants, WantedResource *wanted, int number, const Demand *demand,
			  const Span *keys)
{
	if (wanted == NULL || wanted->last_request == number)
		return;
	wanted->last_request = number;
	if (wanted->usable == NULL)
	{
		wanted->usable = new_array(uint64, pool_shape_words(wants->pool));
		name_table_init(&wanted->needs, sizeof(Asked));
	}
	for (int word = 0; word < pool_shape_words(wants->pool); word++)
		wanted->usable[word] |= wants->fitting[word];
	for (int i = 0; i < demand->needs.count; i++)
	{
		const Need *need = &demand->needs.items[i];
		Asked *asked = name_payload(&wanted->needs, name_table_enter(&wanted->needs, keys[i]));

		if (asked->title == NULL)
			*asked = (Asked){*need, need_title(need)};
		*vector_push(asked->amounts) = need->amount;
	}
}

static void
gather_request(Wants *wants, const void *stored, int number, MemoryContext scratch)
{
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	Resources request;
	Demand demand;

	resources_unpack(stored, &request);
	demand_init(&demand, &request);

	Span *keys = new_array(Span, demand.needs.count);

	for (int i = 0; i < demand.needs.count; i++)
		keys[i] =
			span_of(psprintf("%c%s", 'a' + demand.needs.items[i].kind, demand.needs.items[i].name));
	MemoryContextSwitchTo(caller);

	memset(wants->fitting, 0, pool_shape_words(wants->pool) * sizeof(uint64));
	pool_mark_fitting(wants->pool, &demand, wants->fitting);
	for (int i = 0; i < demand.needs.count && demand.needs.items[i].kind < NEED_VERSION; i++)
		count_request(wants, find_wanted(wants, demand.needs.items[i].name), number, &demand, keys);
	if (demand.part.cpu_max > 0)
		count_request(wants, find_wanted(wants, "cpu"), number, &demand, keys);
	if (resources_untyped_gpus(&demand.part) > 0)
		for (int i = 0; i < wants->gpu_types.count; i++)
			count_request(wants, wants->gpu_types.items[i], number, &demand, keys);
	MemoryContextReset(scratch);
}

static int
count_unmet(const Asked *asked, const Resources *available)
{
	int64 offered = need_offered(&asked->need, available);
	int low = 0, high = asked->amounts.count;

	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (asked->amounts.items[middle] <= offered)
			low = middle + 1;
		else
			high = middle;
	}
	return asked->amounts.count - low;
}

static bool
comes_before(const Asked *a, const Asked *b)
{
	if (a->need.kind != b->need.kind)
		return a->need.kind < b->need.kind;
	return strcmp(a->title, b->title) < 0;
}

/* Of needs that stop equally many, the first by kind and name. GPUs are one need, of several kinds. */
static const char *
chief_obstacle(const WantedResource *wanted, const Resources *available)
{
	const Asked *chief = NULL;
	int most = 0, gpus = 0;

	for (int i = 0; i < wanted->needs.entries.count; i++)
	{
		const Asked *asked = asked_at(wanted, i);
		int unmet = count_unmet(asked, available);

		CHECK_FOR_INTERRUPTS();
		if (asked->need.kind >= RESOURCE_GPU && asked->need.kind < NEED_NAMED)
		{
			gpus += unmet;
			unmet = gpus;
		}
		if (chief == NULL || unmet > most || (unmet == most && comes_before(asked, chief)))
		{
			chief = asked;
			most = unmet;
		}
	}
	return chief ? chief->title : NULL;
}

static void
judge_shape(const Wants *wants, int shape, StrandedList *list)
{
	Stranded *gpus = NULL;

	for (int i = 0; i < list->count; i++)
	{
		Stranded *item = &list->items[i];
		const WantedResource *wanted = find_wanted(wants, item->resource);

		if (wanted->usable == NULL)
			continue;
		if (wanted->usable[shape / 64] >> (shape % 64) & 1)
		{
			if (strcmp(item->resource, "gpu") == 0)
				gpus = item;
			continue;
		}
		item->stranded = item->available;
		item->stopped_by = chief_obstacle(wanted, &wants->pool->shapes[shape].available);

		/* Where some GPUs can be used, those of another type may still be stranded. */
		if (gpus && resource_is_gpu_type(item->resource))
		{
			if (gpus->stranded == 0)
				gpus->stopped_by = item->stopped_by;
			gpus->stranded += item->stranded;
		}
	}
}

StrandedList *
pool_stranded(const Pool *pool, const void *const *requests, int count)
{
	StrandedList *lists = new_array(StrandedList, pool->shape_count);
	Wants wants = {pool, .fitting = new_array(uint64, pool_shape_words(pool))};
	MemoryContext scratch = scratch_context();

	name_table_init(&wants.resources, sizeof(WantedResource));
	for (int shape = 0; shape < pool->shape_count; shape++)
	{
		const Resources *available = &pool->shapes[shape].available;

		CHECK_FOR_INTERRUPTS();
		for (int core = 0; core < CORE_RESOURCES; core++)
			list_resource(&wants, &lists[shape], core_resource_names[core], available->core[core]);
		for (int i = 0; i < available->named.count; i++)
			list_resource(&wants, &lists[shape], available->named.items[i].name,
						  available->named.items[i].amount);
	}
	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		gather_request(&wants, requests[i], i + 1, scratch);
	}
	MemoryContextDelete(scratch);

	for (int i = 0; i < wants.resources.entries.count; i++)
	{
		const WantedResource *wanted =
			name_payload(&wants.resources, wants.resources.entries.items[i]);

		for (int need = 0; need < wanted->needs.entries.count; need++)
			sort_amounts(asked_at(wanted, need)->amounts.items,
						 asked_at(wanted, need)->amounts.count);
	}
	for (int shape = 0; shape < pool->shape_count; shape++)
		judge_shape(&wants, shape, &lists[shape]);
	return lists;
}
