#include "resource/job_ask.h"

const char *
partition_label(const char *partition)
{
	char *label = psprintf(PARTITION_LABEL "%s", partition);

	for (char *letter = label; *letter; letter++)
		if ((uint8) *letter < ' ' || strchr(",[]|", *letter))
			*letter = '_';
	return label;
}

const char *
partition_of_label(const char *label)
{
	size_t length = strlen(PARTITION_LABEL);

	if (strncmp(label, PARTITION_LABEL, length) != 0 || strcmp(label, NO_PARTITION) == 0)
		return NULL;
	return label + length;
}

/* A reader that goes on from a value, to add labels to it. */
static ResourceReader
reader_from(const Resources *value, const ValueType *type)
{
	ResourceReader reader = {type, *value};

	memset(&reader.value.labels, 0, sizeof(reader.value.labels));
	for (int i = 0; i < value->labels.count; i++)
		*vector_push(reader.value.labels) = value->labels.items[i];

	/* The ids are in order already, and may lie in a stored value. */
	reader.value.gpu_ids.count = 0;
	return reader;
}

Resources
node_offer(const Resources *value, Strings partitions)
{
	ResourceReader reader = reader_from(value, &resources_type);

	for (int i = 0; i < partitions.count; i++)
		if (partitions.items[i])
			resource_read_label(&reader, span_of(partition_label(partitions.items[i])));
	if (reader.value.labels.count == value->labels.count)
		resource_read_label(&reader, span_of(NO_PARTITION));

	Resources offer = *resource_read_finish(&reader);

	offer.gpu_ids.count = value->gpu_ids.count;
	return offer;
}

static const JsonNode *
find_detail(const JsonNode *details, const char *key)
{
	return json_given(details) ? json_given_member(details, key) : NULL;
}

static int64
detail_count(const JsonNode *details, const char *key, int64 fallback)
{
	const JsonNode *member = find_detail(details, key);
	int64 count = member ? json_integer(member) : 0;

	return count > 0 ? Min(count, PG_INT32_MAX) : fallback;
}

/* Cut to what can safely be added to. No node has that much. */
static int64
amount_within(int128 amount)
{
	return (int64) Min(amount, PG_INT64_MAX / 2);
}

Resources
request_with_gpus(const Resources *request, PerGpu each, bool memory_per_cpu)
{
	Resources taken = *request;
	int128 gpus = request->core[RESOURCE_GPU];
	int64 asked = request->core[RESOURCE_CPU], cpus = amount_within(gpus * each.cpus);

	if (cpus > asked)
	{
		taken.core[RESOURCE_CPU] = cpus;
		taken.cpu_max = Max(taken.cpu_max, cpus);
		if (memory_per_cpu && asked > 0)
			taken.core[RESOURCE_MEMORY] =
				amount_within((int128) request->core[RESOURCE_MEMORY] * cpus / asked);
	}
	if (gpus > 0 && each.mebibytes > 0)
		taken.core[RESOURCE_MEMORY] = amount_within(gpus * each.mebibytes * MEBIBYTE / MILLI);
	return taken;
}

JobAsk
job_ask(const Resources *request, Span partition, const JsonNode *details)
{
	bool has_gpus = request->core[RESOURCE_GPU] > 0;
	bool memory_per_cpu = json_flag(find_detail(details, "memory_per_cpu"));
	PerGpu each = {has_gpus ? detail_count(details, "cpus_per_gpu", 0) : 0,
				   has_gpus ? detail_count(details, "memory_per_gpu", 0) : 0};
	Resources taken = request_with_gpus(request, each, memory_per_cpu);
	ResourceReader reader = reader_from(&taken, &resource_request_type);
	const JsonNode *labels = find_detail(details, "labels");
	const JsonNode *partitions = find_detail(details, "partitions");
	JobAsk job = {.task_cpus = detail_count(details, "cpus_per_task", 1) * MILLI,
				  .memory_per_cpu = memory_per_cpu && each.mebibytes == 0};

	memset(&reader.value.named, 0, sizeof(reader.value.named));
	for (int i = 0; i < request->named.count; i++)
		if (!resource_is_cluster_wide(request->named.items[i].name))
			*vector_push(reader.value.named) = request->named.items[i];
	if (labels)
		json_foreach(label, json_expect(labels, JSON_ARRAY))
			resource_read_label(&reader, span_of(json_string(label)));
	job.request = *resource_read_finish(&reader);

	if (partitions)
		json_foreach(name, json_expect(partitions, JSON_ARRAY))
			*vector_push(job.partitions) = json_string(name);
	else
		for (Span rest = span_trim(partition); rest.length > 0;)
			*vector_push(job.partitions) = span_copy(span_trim(span_split(&rest, ',')));
	if (json_flag(find_detail(details, "span")) && each.cpus == 0 &&
		request->core[RESOURCE_CPU] > job.task_cpus)
		job.max_nodes = detail_count(details, "max_nodes", MAX_POOL_NODES);
	return job;
}

int64
job_task_count(const JobAsk *job)
{
	return (job->request.core[RESOURCE_CPU] - 1) / job->task_cpus + 1;
}

/* A job that spreads takes one task's cpus at least, and of the rest what each named node has to. */
Demand
job_least_demand(const JobAsk *job)
{
	Demand whole, least;

	demand_init(&whole, &job->request);
	if (job->max_nodes == 0)
		return whole;
	whole.part.core[RESOURCE_CPU] = whole.part.cpu_max = job->task_cpus;
	if (job->memory_per_cpu)
		whole.part.core[RESOURCE_MEMORY] = job->request.core[RESOURCE_MEMORY] / job_task_count(job);
	demand_init(&least, &whole.part);
	least.nodes = whole.nodes;
	return least;
}

Resources
job_least_request(const JobAsk *job)
{
	Demand demand = job_least_demand(job);
	ResourceReader reader = reader_from(&demand.part, &resource_request_type);
	StringInfoData condition;

	initStringInfo(&condition);
	appendStringInfoString(&condition, NO_PARTITION);
	for (int i = 0; i < job->partitions.count; i++)
		appendStringInfo(&condition, "|%s", partition_label(job->partitions.items[i]));
	if (job->partitions.count > 0)
		resource_read_label(&reader, span_of(condition.data));
	return *resource_read_finish(&reader);
}
