#include "job/held.h"

#include "job/stage.h"

/* An allocation that was made up from counts of cpus and nodes has the rest of what was asked for. */
static void
complete_from_request(Resources *held, const Resources *request)
{
	if (held->core[RESOURCE_GPU] > 0 ||
		held->named.count > (resources_get(held, "node") > 0 ? 1 : 0))
		return;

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

	if (request)
		complete_from_request(&held, request);
	return held;
}

Resources
job_held(const JobRecord *job)
{
	Resources request = resources_parse(job->request, &resource_request_type);
	Resources allocation = resources_parse(job->allocation, &resources_type);

	return resources_held(job->state, job->request.length > 0 ? &request : NULL,
						  job->request.length == 0 || job->allocation.length > 0 ? &allocation
																				 : NULL);
}
