#include "answer/node_room.h"

/* From the last, since the first fill up. */
static bool
has_enough(const NodeRoom *room, const Amounts *amounts, const NodeNeed *need)
{
	int lacking = need->nodes;

	for (int node = room->count - 1; node + 1 >= lacking && lacking > 0; node--)
		lacking -= node_is_in(need->members, node) && amounts_fit(&need->each, &amounts[node]);
	return lacking == 0;
}

bool
node_room_fits(const NodeRoom *room, const NodeNeed *need)
{
	return has_enough(room, room->free, need);
}

bool
node_room_could_fit(const NodeRoom *room, const NodeNeed *need)
{
	return has_enough(room, room->total, need);
}

int *
node_room_take(NodeRoom *room, const NodeNeed *need)
{
	int *nodes = new_array(int, need->nodes), found = 0;

	for (int node = 0; node < room->count && found < need->nodes; node++)
		if (node_room_has(room, node, need))
			nodes[found++] = node;
	if (found < need->nodes)
	{
		pfree(nodes);
		return NULL;
	}
	for (int i = 0; i < found; i++)
		amounts_add(&room->free[nodes[i]], &need->each, -1);
	return nodes;
}
