#include "sim/nodes/node_job.h"

NodeJob
node_job_new(const Site *site, const StoredJob *stored, int32 number, int64 submitted)
{
	return (NodeJob){
		.job = {.submitted = submitted, .runtime = WHOLE_LIMIT},
		.id = stored_id(site->set, stored),
		.stored = stored,
		.details = stored_details(site->set, stored),
		.request = stored_part(site->set, stored, SHARED_REQUEST),
		.time_limit = stored->time_limit,
		.not_before = submitted,
		.accruing = submitted,
		.number = number,
		.start = NEVER,
	};
}

Resources
node_job_request(const NodeJob *job)
{
	Resources request = {0};

	if (job->request)
		resources_unpack(job->request, &request);
	return request;
}

Resources
node_job_held(const Site *site, const NodeJob *job, const Allotment *allotments)
{
	Resources request = node_job_request(job), held = {0};

	if (allotments == NULL)
		return request;
	for (const Allotment *allotment = allotments; allotment; allotment = allotment->next)
		allotment_add_to(&held, site->cluster, allotment, allotment->nodes);
	*resources_place(&held, "node") = (int64) allotments_node_count(allotments) * MILLI;
	if (!site->settings.counts_memory)
		held.core[RESOURCE_MEMORY] = request.core[RESOURCE_MEMORY];
	for (int i = 0; i < request.named.count; i++)
		if (resources_get(&held, request.named.items[i].name) == 0)
			*resources_place(&held, request.named.items[i].name) = request.named.items[i].amount;
	return held;
}
