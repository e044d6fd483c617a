/* What a job gets of its nodes. */
#include "sim/nodes/nodes.h"

Allotment *
allotment_of_nothing(const Cluster *cluster, int node)
{
	Allotment *allotment =
		palloc0(offsetof(Allotment, amounts) + cluster->nodes[node].shape->width * sizeof(int64));

	allotment->first = node;
	allotment->nodes = 1;
	return allotment;
}

Allotment *
allotment_new(const Nodes *nodes, int node, const NodeAsk *ask, const int64 *free, int64 tasks,
			  Device *device)
{
	Allotment *allotment = allotment_of_nothing(nodes->cluster, node);
	int opened = ask_take(ask, nodes->cluster->nodes[node].shape, free, tasks, device == NULL,
						  allotment->amounts);

	allotment->tenant = ask->tenant;
	allotment->reservation = ask->reservation;
	if (!nodes->cluster->settings->counts_memory)
		allotment->amounts[RESOURCE_MEMORY] = 0;
	if (device == NULL && opened == NO_SLOT)
		return allotment;
	allotment->device = device;
	allotment->fraction = (int16) ask->fraction;
	allotment->fraction_slot = (int16) (device ? device->slot : opened);
	return allotment;
}

void
allotments_free(Allotment *allotments)
{
	for (Allotment *next; allotments; allotments = next)
	{
		next = allotments->next;
		pfree(allotments);
	}
}

Allotment *
allotments_prepend(const Cluster *cluster, Allotment *allotment, Allotment *others)
{
	const ClusterNode *next = others ? &cluster->nodes[others->first] : NULL;

	if (next && next->is_like_previous && others->first == allotment->first + allotment->nodes &&
		allotment->fraction == 0 && others->fraction == 0 &&
		memcmp(allotment->amounts, others->amounts, next->shape->width * sizeof(int64)) == 0)
	{
		others->first = allotment->first;
		others->nodes += allotment->nodes;
		pfree(allotment);
		return others;
	}
	allotment->next = others;
	return allotment;
}

int
allotments_node_count(const Allotment *allotments)
{
	int count = 0;

	for (const Allotment *allotment = allotments; allotment; allotment = allotment->next)
		count += allotment->nodes;
	return count;
}

void
allotment_add_to(Resources *sum, const Cluster *cluster, const Allotment *allotment, int nodes)
{
	const Shape *shape = cluster->nodes[allotment->first].shape;

	for (int slot = 0; slot < shape->width; slot++)
	{
		int64 amount = (int64) Min((int128) allotment->amounts[slot] * nodes, PG_INT64_MAX);

		if (allotment->fraction > 0 && slot == allotment->fraction_slot)
			amount += allotment->fraction - (allotment->device ? 0 : MILLI);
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
