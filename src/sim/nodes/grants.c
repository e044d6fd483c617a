/* What a job gets of its nodes. */
#include "sim/nodes/nodes.h"

Grant *
grant_of_nothing(const Cluster *cluster, int node)
{
	Grant *grant =
		palloc0(offsetof(Grant, amounts) + cluster->nodes[node].shape->width * sizeof(int64));

	grant->first = node;
	grant->nodes = 1;
	return grant;
}

Grant *
grant_new(const Nodes *nodes, int node, const Ask *ask, const int64 *free, int64 tasks,
		  Device *device)
{
	Grant *grant = grant_of_nothing(nodes->cluster, node);
	int opened = ask_take(ask, nodes->cluster->nodes[node].shape, free, tasks, device == NULL,
						  grant->amounts);

	grant->tenant = ask->tenant;
	grant->reservation = ask->reservation;
	if (!nodes->cluster->settings->counts_memory)
		grant->amounts[RESOURCE_MEMORY] = 0;
	if (device == NULL && opened == NO_SLOT)
		return grant;
	grant->device = device;
	grant->fraction = (int16) ask->fraction;
	grant->fraction_slot = (int16) (device ? device->slot : opened);
	return grant;
}

void
grants_free(Grant *grants)
{
	for (Grant *next; grants; grants = next)
	{
		next = grants->next;
		pfree(grants);
	}
}

Grant *
grants_prepend(const Cluster *cluster, Grant *grant, Grant *others)
{
	const ClusterNode *next = others ? &cluster->nodes[others->first] : NULL;

	if (next && next->is_like_previous && others->first == grant->first + grant->nodes &&
		grant->fraction == 0 && others->fraction == 0 &&
		memcmp(grant->amounts, others->amounts, next->shape->width * sizeof(int64)) == 0)
	{
		others->first = grant->first;
		others->nodes += grant->nodes;
		pfree(grant);
		return others;
	}
	grant->next = others;
	return grant;
}

int
grants_node_count(const Grant *grants)
{
	int count = 0;

	for (const Grant *grant = grants; grant; grant = grant->next)
		count += grant->nodes;
	return count;
}

void
grant_add_to(Resources *sum, const Cluster *cluster, const Grant *grant, int nodes)
{
	const Shape *shape = cluster->nodes[grant->first].shape;

	for (int slot = 0; slot < shape->width; slot++)
	{
		int64 amount = (int64) Min((int128) grant->amounts[slot] * nodes, PG_INT64_MAX);

		if (grant->fraction > 0 && slot == grant->fraction_slot)
			amount += grant->fraction - (grant->device ? 0 : MILLI);
		if (slot == SLOT_SEATS || amount == 0)
			continue;
		if (slot < CORE_RESOURCES)
			add_saturating(&sum->core[slot], amount);
		else
			add_saturating(resources_place(sum, slot_name(cluster, shape, slot)), amount);
		if (slot > SLOT_SEATS && slot_is_gpu(shape, slot))
			add_saturating(&sum->core[RESOURCE_GPU], amount);
	}
}
