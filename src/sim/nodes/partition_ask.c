#include "sim/nodes/partition_ask.h"

#include "resource/job_ask.h"

/* Slurm prints a job that asked for no memory with the default for its cpus, or else with a whole node's. */
static bool
has_default_memory(const NodeJob *job, const Resources *request, const Partition *partition)
{
	int64 memory = request->core[RESOURCE_MEMORY];
	int64 nodes = Max(resources_get(request, "node") / MILLI, 1);

	if (memory == 0)
		return true;
	if (job->details->memory_per_cpu)
		return (int128) memory * MILLI ==
			   (int128) request->core[RESOURCE_CPU] * partition->settings.memory_per_cpu * MEBIBYTE;
	for (int i = 0; i < partition->usable->shapes.count; i++)
		if (partition->usable->shapes.items[i].shape->amounts[RESOURCE_MEMORY] == memory / nodes)
			return true;
	return false;
}

/* The request of a job that has run is what it was given, with the defaults of its day. */
static PerGpu
per_gpu_of(const NodeJob *job, const Resources *request, const Partition *partition)
{
	PerGpu each = {job->details->cpus_per_gpu, job->details->memory_per_gpu};

	if (request->core[RESOURCE_GPU] == 0)
		return (PerGpu){0};
	if (job->stored->started != NO_TIME)
		return each;
	if (each.cpus == 0 && job->details->cpus_per_task <= 1)
		each.cpus = partition->settings.cpus_per_gpu;
	if (each.mebibytes == 0 && partition->settings.memory_per_gpu > 0 &&
		has_default_memory(job, request, partition))
		each.mebibytes = partition->settings.memory_per_gpu;
	return each;
}

Resources
partition_request(const NodeJob *job, const Partition *partition)
{
	Resources request = node_job_request(job);

	return request_with_gpus(&request, per_gpu_of(job, &request, partition),
							 job->details->memory_per_cpu);
}

/* A job without an owner is its share's. */
static Tenant
tenant_of(const Site *site, const NodeJob *job, const Partition *partition)
{
	const int32 *shared = job->stored->shared;

	if (!site->has_tenants)
		return (Tenant){0};

	bool has_owner = stored_part(site->set, job->stored, SHARED_OWNER) != NULL;

	return (Tenant){.owner = has_owner ? shared[SHARED_OWNER] + 1 : -shared[SHARED_SHARE] - 1,
					.is_sole = job->details->exclusive_user || partition->settings.exclusive_user};
}

NodeAsk
partition_ask(const Site *site, const NodeJob *job, const Resources *request, Conditions conditions,
			  MemoryContext context)
{
	PerGpu each = per_gpu_of(job, request, conditions.partition);
	Resources taken = request_with_gpus(request, each, job->details->memory_per_cpu);
	CommonDetails details = *job->details;

	/* What goes with the GPUs does not go with the tasks. */
	details.span &= each.cpus == 0;
	details.memory_per_cpu &= each.mebibytes == 0;

	NodeAsk ask = ask_make(site->cluster, &taken, &details, conditions, context);

	ask.tenant = tenant_of(site, job, conditions.partition);
	return ask;
}

bool
site_has_tenants(const Site *site)
{
	for (int i = 0; i < site->settings.partitions.count; i++)
		if (site->settings.partitions.items[i].exclusive_user)
			return true;
	for (int i = 0; i < site->set->stored->shared_counts[SHARED_DETAILS]; i++)
		if (site->set->details[i].exclusive_user)
			return true;
	return false;
}
