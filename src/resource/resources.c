/* What names mean, and the stored form of resources and requests. */
#include "resource/stored.h"

const char *const core_resource_names[CORE_RESOURCES] = {"cpu", "memory", "scratch", "gpu"};

CoreResource
resource_core(const char *name)
{
	CoreResource core = 0;

	while (core < CORE_RESOURCES && strcmp(name, core_resource_names[core]) != 0)
		core++;
	return core;
}

/* Slurm counts file systems, burst buffers and these other memories in bytes too. */
bool
resource_is_size(const char *name)
{
	return strcmp(name, "memory") == 0 || strcmp(name, "scratch") == 0 ||
		   strcmp(name, "vmem") == 0 || strcmp(name, "gres/gpumem") == 0 ||
		   strncmp(name, "fs/", 3) == 0 || strncmp(name, "bb/", 3) == 0;
}

bool
resource_is_gpu_type(const char *name)
{
	return strncmp(name, GPU_TYPE_PREFIX, strlen(GPU_TYPE_PREFIX)) == 0;
}

bool
resource_is_compared(const char *name)
{
	return strcmp(name, "billing") != 0 && strcmp(name, "energy") != 0 && strcmp(name, "node") != 0;
}

bool
resource_is_cluster_wide(const char *name)
{
	Span kind = span_of(name);

	return span_skip(&kind, "license/") || span_skip(&kind, "bb/") || span_skip(&kind, "fs/") ||
		   span_skip(&kind, "ic/") || span_is(kind, "energy");
}

const char *
resource_noun(const char *name)
{
	if (resource_is_size(name))
		return psprintf("GiB of %s", name);
	if (resource_is_gpu_type(name))
		return psprintf("%s GPUs", name + strlen(GPU_TYPE_PREFIX));
	if (strcmp(name, "gpu") == 0)
		return "GPUs";
	if (strcmp(name, "billing") == 0)
		return "billing units";
	if (strcmp(name, "node") == 0)
		return "nodes";
	return strcmp(name, "cpu") == 0 ? "cpus" : name;
}

double
resource_in_units(const char *name, int64 amount)
{
	return resource_is_size(name) ? (double) amount : (double) amount / MILLI;
}

/* Where a further resource is, or would go. */
static bool
find_named(const Resources *value, const char *name, int *position)
{
	int low = 0, high = value->named.count;

	while (low < high)
	{
		int middle = (low + high) / 2;

		if (strcmp(value->named.items[middle].name, name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	*position = low;
	return low < value->named.count && strcmp(value->named.items[low].name, name) == 0;
}

int64
resources_get(const Resources *value, const char *name)
{
	CoreResource core = resource_core(name);
	int position;

	if (core < CORE_RESOURCES)
		return value->core[core];
	return find_named(value, name, &position) ? value->named.items[position].amount : 0;
}

NamedAmount *
resources_enter(Resources *value, const char *name)
{
	int position;

	if (find_named(value, name, &position))
		return &value->named.items[position];
	if (value->named.count == MAX_RESOURCE_NAMES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("\"%s\" is one too many: a value holds at most %d further resources", name,
					   MAX_RESOURCE_NAMES));

	*vector_insert(value->named, position) = (NamedAmount){pstrdup(name), 0};
	return &value->named.items[position];
}

int64 *
resources_place(Resources *value, const char *name)
{
	CoreResource core = resource_core(name);

	return core < CORE_RESOURCES ? &value->core[core] : &resources_enter(value, name)->amount;
}

int64
resources_typed_gpus(const Resources *value)
{
	int64 typed = 0;

	for (int i = 0; i < value->named.count; i++)
		if (resource_is_gpu_type(value->named.items[i].name))
			typed += value->named.items[i].amount;
	return typed;
}

int64
resources_untyped_gpus(const Resources *value)
{
	return value->core[RESOURCE_GPU] - resources_typed_gpus(value);
}

bool
resources_have_label(const Resources *value, Span label)
{
	for (int i = 0; i < value->labels.count; i++)
		if (strncmp(value->labels.items[i], label.data, label.length) == 0 &&
			value->labels.items[i][label.length] == '\0')
			return true;
	return false;
}

static int
compare_ids(const void *a, const void *b, void *unused)
{
	return three_way(*(const int32 *) a, *(const int32 *) b);
}

void
resources_sort_gpu_ids(Resources *value)
{
	if (value->gpu_ids.count > 1)
		qsort_interruptible(value->gpu_ids.items, value->gpu_ids.count, sizeof(int32), compare_ids,
							NULL);
}

void *
resources_pack(const Resources *value, const ValueType *type)
{
	StringInfoData out;
	int16 named = 0;

	value_begin(&out, offsetof(StoredResources, rest));
	for (int i = 0; i < value->gpu_ids.count; i++)
		value_write(&out, value->gpu_ids.items[i]);
	for (int i = 0; i < value->named.count; i++)
		if (value->named.items[i].amount != 0)
		{
			value_write_name(&out, span_of(value->named.items[i].name));
			value_write(&out, value->named.items[i].amount);
			named++;
		}
	for (int i = 0; i < value->labels.count; i++)
		value_write_name(&out, span_of(value->labels.items[i]));
	if (value->version)
		value_write_name(&out, span_of(value->version));

	StoredResources *fixed = (StoredResources *) out.data;

	memcpy(fixed->core, value->core, sizeof(fixed->core));
	fixed->cpu_max = value->cpu_max;
	fixed->gpu_ids = value->gpu_ids.count;
	fixed->named = named;
	fixed->labels = (int16) value->labels.count;
	return value_finish(&out, type);
}

void
resources_unpack(const void *stored, Resources *value)
{
	const StoredResources *fixed = stored;
	const char *next = fixed->rest + fixed->gpu_ids * sizeof(int32);

	*value = (Resources){
		.cpu_max = fixed->cpu_max,
		.gpu_ids = {(int32 *) fixed->rest, fixed->gpu_ids, fixed->gpu_ids},
	};
	memcpy(value->core, fixed->core, sizeof(value->core));
	for (int i = 0; i < fixed->named; i++)
	{
		NamedAmount *named = vector_push(value->named);

		named->name = value_read_name(&next).data;
		value_read(next, named->amount);
	}
	for (int i = 0; i < fixed->labels; i++)
		*vector_push(value->labels) = value_read_name(&next).data;
	if (next < value_end(stored))
		value->version = value_read_name(&next).data;
}

/* The bytes may not be aligned. Copying the whole struct first would stall the processor. */
#define read_field(place, stored, field)                                                           \
	memcpy(place, (stored).data + offsetof(StoredResources, field) - VARHDRSZ,                     \
		   sizeof(((StoredResources *) NULL)->field))

bool
resources_are_plain(Span stored, int64 *core)
{
	uint32 version;
	int16 named;

	read_field(&version, stored, header.version);
	read_field(&named, stored, named);
	read_field(core, stored, core);
	return version == resources_type.version && named == 0;
}

/* Indexes depend on this order: cpu, memory, scratch, gpu, the most cpus, then the other bytes. */
int
resources_compare(const void *left, const void *right)
{
	const StoredResources *a = left, *b = right;

	for (int core = 0; core < CORE_RESOURCES; core++)
		if (a->core[core] != b->core[core])
			return three_way(a->core[core], b->core[core]);
	if (a->cpu_max != b->cpu_max)
		return three_way(a->cpu_max, b->cpu_max);

	size_t start = offsetof(StoredResources, gpu_ids);
	int order = memcmp((const char *) a + start, (const char *) b + start,
					   Min(VARSIZE(a), VARSIZE(b)) - start);

	return order != 0 ? three_way(order, 0) : three_way(VARSIZE(a), VARSIZE(b));
}
