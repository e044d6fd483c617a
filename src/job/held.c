#include "job/held.h"

#include "job/stage.h"

bool
allocation_is_whole(const Resources *allocation)
{
	return allocation->core[RESOURCE_GPU] > 0 ||
		   allocation->named.count > (resources_get(allocation, "node") > 0 ? 1 : 0);
}

static void
complete_from_request(Resources *held, const Resources *request)
{
	Resources whole = *request;
	int64 nodes = resources_get(held, "node");

	for (int core = 0; core < CORE_RESOURCES; core++)
		if (held->core[core] > 0)
			whole.core[core] = held->core[core];
	if (nodes > 0)
		resources_enter(&whole, "node")->amount = nodes;
	*held = whole;
}

Resources
resources_held(Span state, const Resources *request, const Resources *allocation)
{
	if (request && (allocation == NULL || stage_of_state(state) == STAGE_WAITING))
		return *request;

	Resources held = *allocation;

	if (request && !allocation_is_whole(&held))
		complete_from_request(&held, request);
	return held;
}

Resources
job_held(const JobRecord *job)
{
	Resources request = resources_parse(job->request, &resource_request_type);
	Resources allocation = resources_parse(job->allocation, &resources_type);

	if (job->request.length == 0)
		return allocation;
	return resources_held(job->state, &request, job->allocation.length > 0 ? &allocation : NULL);
}

/* The types of its GPUs are the scheduler's choice, unless there is no request to tell. */
Resources
resources_to_rerun(const Resources *request, const Resources *allocation)
{
	Resources rerun = request ? *request : (Resources){0};

	memset(&rerun.named, 0, sizeof(rerun.named));
	for (int i = 0; request && i < request->named.count; i++)
		*vector_push(rerun.named) = request->named.items[i];
	for (int core = 0; core < CORE_RESOURCES; core++)
		if (allocation->core[core] > 0)
			rerun.core[core] = allocation->core[core];
	if (allocation->core[RESOURCE_CPU] > 0)
		rerun.cpu_max = allocation->core[RESOURCE_CPU];
	for (int i = 0; i < allocation->named.count; i++)
		if (request == NULL || !resource_is_gpu_type(allocation->named.items[i].name))
			*resources_place(&rerun, allocation->named.items[i].name) =
				allocation->named.items[i].amount;
	rerun.core[RESOURCE_GPU] = Max(rerun.core[RESOURCE_GPU], resources_typed_gpus(&rerun));
	return rerun;
}
