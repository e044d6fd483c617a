#include "sim/nodes/room_words.h"

#include "sim/nodes/partition_ask.h"
#include "sim/nodes/reserved_room.h"
#include "sim/nodes/words.h"

/* Counts of nodes. */
typedef struct Shortage
{
	int able; /* to hold its part if they were idle; the rest are of those */
	int with_room;
	int of_others; /* that it may not share with their owners */
	int lacking[CORE_RESOURCES];
} Shortage;

static const char *
named_nodes_in_words(const NodeJob *job)
{
	Strings names = job->details->required_nodes;
	FewNames few = {0};

	for (int i = 0; i < names.count; i++)
		few_add(&few, names.items[i]);
	return names.count > 0 ? psprintf(" (it asks for %s by name)", few_in_words(few)) : "";
}

const char *
needs_in_words(const NodeJob *job, const PartitionChoice *choice)
{
	const NodeAsk *ask = &choice->ask;
	Resources request = partition_request(job, choice->partition);
	VECTOR(const char *) parts = {0};

	request.core[RESOURCE_GPU] = resources_untyped_gpus(&request);
	for (int core = 0; core < CORE_RESOURCES; core++)
		if (request.core[core] > 0)
			*vector_push(parts) =
				amount_in_words(core_resource_names[core], (double) request.core[core]);
	for (int i = 0; i < request.named.count; i++)
		if (resource_is_compared(request.named.items[i].name))
			*vector_push(parts) = amount_in_words(request.named.items[i].name,
												  (double) request.named.items[i].amount);
	return psprintf("%s on %s%s%s",
					parts.count > 0 ? list_in_words(parts.items, parts.count) : "a place",
					ask->spreads && ask->max_nodes > ask->min_nodes ? "at least " : "",
					count_in_words(ask->min_nodes, ask->exclusive ? "idle node" : "node"),
					named_nodes_in_words(job));
}

/* One that names as many nodes as it needs is told of those alone. */
static bool
is_candidate(const NodeAsk *ask, int number)
{
	if (ask->required_count == 0 || ask->required_count < ask->min_nodes)
		return node_is_in(ask->set->members, number);
	for (int i = 0; i < ask->required_count; i++)
		if (ask->required[i] == number)
			return true;
	return false;
}

static void
count_node(Shortage *shortage, const NodeState *node, const NodeAsk *ask, int64 now)
{
	int64 buffer[MAX_SLOTS];

	if (!ask_fits(ask, node->shape, node->shape->amounts, false))
		return;
	if (ask->heeds_reservations && !reserved_room(node, ask, now, now + 1, node->free, buffer))
		return;

	bool opens_gpu = node_find_device(node, ask, now) == NULL;

	shortage->able++;
	if (!node_admits(node, ask->tenant, now, now))
		shortage->of_others++;
	else if (ask_fits(ask, node->shape, node->free, opens_gpu))
		shortage->with_room++;
	for (int core = 0; core < RESOURCE_GPU; core++)
		if (node->free[core] < ask->least.core[core])
			shortage->lacking[core]++;
	if (ask->least.core[RESOURCE_GPU] > 0 &&
		!ask_fits_further(ask, node->shape, node->free, opens_gpu))
		shortage->lacking[RESOURCE_GPU]++;
}

static const char *
plural_of(CoreResource core)
{
	if (core == RESOURCE_CPU)
		return "cpus";
	return core == RESOURCE_GPU ? "GPUs" : core_resource_names[core];
}

static const char *
lack_in_words(const Shortage *shortage)
{
	const char *parts[CORE_RESOURCES];
	int count = 0;

	for (int core = 0; core < CORE_RESOURCES; core++)
		if (shortage->lacking[core] > 0)
			parts[count++] = psprintf("%s on %d", plural_of(core), shortage->lacking[core]);
	return count > 0 ? psprintf(": there is a lack of %s", list_in_words(parts, count)) : "";
}

static const char *
room_in_words(int nodes)
{
	if (nodes == 0)
		return "none has room";
	return psprintf("%d %s room", nodes, nodes == 1 ? "has" : "have");
}

static const char *
others_in_words(const NodeAsk *ask, int nodes)
{
	if (nodes == 0)
		return "";
	if (ask->tenant.is_sole)
		return psprintf(" It shares no node with other users, who have jobs on %s.",
						count_in_words(nodes, "node"));
	return psprintf(" Other users keep %s to themselves.", count_in_words(nodes, "node"));
}

const char *
shortage_in_words(const Run *run, const NodeAsk *ask)
{
	Shortage shortage = {0};

	for (int number = 0; number < run->site->cluster->count; number++)
		if (is_candidate(ask, number))
			count_node(&shortage, nodes_state(run->nodes, number), ask, run->engine.now);
	return psprintf("Of the %s that could serve, %s%s.%s", count_in_words(shortage.able, "node"),
					room_in_words(shortage.with_room), lack_in_words(&shortage),
					others_in_words(ask, shortage.of_others));
}
