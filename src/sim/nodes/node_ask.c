#include "sim/nodes/node_ask.h"

#include "resource/job_ask.h"

static int
find_dimension(const Cluster *cluster, const char *name)
{
	const NameEntry *entry = name_table_find(&cluster->dimensions, span_of(name));

	return entry ? entry->id : NO_DIMENSION;
}

/* Returns the whole GPUs. Only one fraction shares a device: any other takes its own. */
static int64
add_gpus(NodeAsk *ask, int64 amount, int dimension)
{
	int64 part = amount % MILLI, whole = amount - part;

	if (part > 0 && ask->fraction == 0)
	{
		ask->fraction = (int32) part;
		ask->fraction_type = dimension;
	}
	else if (part > 0 && whole < PG_INT64_MAX - MILLI)
		whole += MILLI;
	ask->whole_gpus = (int64) Min((int128) ask->whole_gpus + whole, PG_INT64_MAX / 2);
	return whole;
}

static void
read_amounts(NodeAsk *ask, const Cluster *cluster, const Resources *part, MemoryContext context)
{
	memcpy(ask->least.core, part->core, sizeof(part->core));
	ask->cpu_max = Max(part->cpu_max, part->core[RESOURCE_CPU]);
	for (int i = 0; i < part->named.count; i++)
	{
		const NamedAmount *named = &part->named.items[i];
		Extra extra = {find_dimension(cluster, named->name), named->amount};

		if (extra.dimension == NO_DIMENSION && resource_is_cluster_wide(named->name))
			continue;
		if (resource_is_gpu_type(named->name))
			extra.amount = add_gpus(ask, named->amount, extra.dimension);
		if (ask->extras == NULL)
			ask->extras = MemoryContextAlloc(context, part->named.count * sizeof(Extra));
		ask->extras[ask->extra_count++] = extra;
		ask->least.traits |= reach_trait(named->name);
	}
	add_gpus(ask, resources_untyped_gpus(part), ANY_GPU);
	ask->least.core[RESOURCE_GPU] = ask->whole_gpus + ask->fraction;
}

static int
compare_numbers(const void *a, const void *b, void *unused)
{
	return three_way(*(const int *) a, *(const int *) b);
}

static void
read_required(NodeAsk *ask, const Cluster *cluster, Strings names, MemoryContext context)
{
	int *nodes = MemoryContextAlloc(context, names.count * sizeof(int));

	for (int i = 0; i < names.count; i++)
		nodes[i] = cluster_find_node(cluster, names.items[i]);
	qsort_interruptible(nodes, names.count, sizeof(int), compare_numbers, NULL);
	for (int i = 0; i < names.count; i++)
		if (i == 0 || nodes[i] != nodes[i - 1])
			nodes[ask->required_count++] = nodes[i];
	ask->required = nodes;
}

/* The same for at least so many nodes. */
static Resources
on_at_least(const Resources *request, int64 nodes)
{
	Resources wider = *request;

	if (nodes <= 1 || resources_get(request, "node") >= nodes * MILLI)
		return wider;
	memset(&wider.named, 0, sizeof(wider.named));
	for (int i = 0; i < request->named.count; i++)
		*vector_push(wider.named) = request->named.items[i];
	*resources_place(&wider, "node") = nodes * MILLI;
	return wider;
}

/*
 * A job takes its request in equal parts on its nodes, which are at least as many as it names.
 * With `span` it takes its cpus in tasks of `cpus_per_task`, on up to `max_nodes`.
 */
NodeAsk
ask_make(Cluster *cluster, const Resources *request, const CommonDetails *details,
		 Conditions conditions, MemoryContext context)
{
	const PartitionSettings *partition = &conditions.partition->settings;
	NodeAsk ask = {.memory_per_task = details->memory_per_cpu,
				   .exclusive = details->exclusive || partition->exclusive};

	if (details->required_nodes.count > 0)
		read_required(&ask, cluster, details->required_nodes, context);

	JobAsk job = {on_at_least(request, ask.required_count),
				  .task_cpus = Max(details->cpus_per_task, 1) * MILLI,
				  .memory_per_cpu = details->memory_per_cpu};

	if (details->span && request->core[RESOURCE_CPU] > job.task_cpus)
		job.max_nodes = details->max_nodes > 0 ? details->max_nodes : MAX_POOL_NODES;
	if (partition->max_nodes > 0)
		job.max_nodes = Min(job.max_nodes, partition->max_nodes);

	Demand least = job_least_demand(&job);

	ask.spreads = job.max_nodes > 0;
	ask.min_nodes = (int32) Min(least.nodes, MAX_POOL_NODES + 1);
	ask.max_nodes = (int32) Max(Min(job.max_nodes, MAX_POOL_NODES), ask.min_nodes);
	ask.tasks = Max(ask.spreads ? job_task_count(&job) : 0, ask.min_nodes);
	read_amounts(&ask, cluster, &least.part, context);

	conditions.request = request;
	conditions.labels = details->labels;
	conditions.excluded = details->excluded_nodes;
	conditions.divides_gpus = ask.fraction > 0;
	ask.set = cluster_set(cluster, &conditions);
	ask.least.traits |= ask.set->traits;
	return ask;
}

bool
ask_fits_further(const NodeAsk *ask, const Shape *shape, const int64 *free, bool opens_gpu)
{
	int64 opened = opens_gpu && ask->fraction > 0 ? MILLI : 0, gpus = 0;

	for (const Extra *extra = ask->extras; extra < ask->extras + ask->extra_count; extra++)
	{
		int slot = shape_slot(shape, extra->dimension);

		if (slot == NO_SLOT ||
			free[slot] - (extra->dimension == ask->fraction_type ? opened : 0) < extra->amount)
			return false;
	}
	for (int slot = RESOURCE_GPU; slot < shape->width; slot++)
		gpus += slot_is_gpu(shape, slot) ? free[slot] : 0;
	return gpus >= ask->whole_gpus + opened;
}

int64
ask_tasks_held(const NodeAsk *ask, const int64 *free)
{
	if (!ask->spreads)
		return 1;

	int64 tasks = Min(free[RESOURCE_CPU] / ask->least.core[RESOURCE_CPU], ask->tasks);

	if (ask->memory_per_task && ask->least.core[RESOURCE_MEMORY] > 0)
		return Min(tasks, free[RESOURCE_MEMORY] / ask->least.core[RESOURCE_MEMORY]);
	return tasks;
}

/* A job with a task on each of several nodes can use no more than that task's. */
int64
ask_usable_cpus(const NodeAsk *ask, const int64 *free)
{
	const int64 *least = ask->least.core;

	if (!ask->spreads && ask->min_nodes > 1)
		return least[RESOURCE_CPU];
	if (!ask->memory_per_task || least[RESOURCE_MEMORY] == 0)
		return free[RESOURCE_CPU];

	int128 cpus = (int128) free[RESOURCE_MEMORY] * least[RESOURCE_CPU] / least[RESOURCE_MEMORY];

	return (int64) Min(cpus / MILLI * MILLI, free[RESOURCE_CPU]);
}

/* Those without a type go first. Returns the slot of the last. */
static int
take_any_gpus(const Shape *shape, const int64 *free, int64 wanted, int64 *taken)
{
	int last = RESOURCE_GPU;

	for (int slot = RESOURCE_GPU; slot < shape->width && wanted > 0; slot++)
		if (slot_is_gpu(shape, slot) && free[slot] > taken[slot])
		{
			int64 amount = Min(wanted, free[slot] - taken[slot]);

			taken[slot] += amount;
			wanted -= amount;
			last = slot;
		}
	taken[last] += wanted;
	return last;
}

int
ask_take(const NodeAsk *ask, const Shape *shape, const int64 *free, int64 tasks, bool opens_gpu,
		 int64 *taken)
{
	const int64 *least = ask->least.core;
	int64 any_gpus = ask->whole_gpus;
	int opened = NO_SLOT;

	memcpy(taken, shape->amounts, shape->width * sizeof(int64));
	taken[RESOURCE_MEMORY] = least[RESOURCE_MEMORY] * (ask->memory_per_task ? tasks : 1);
	taken[RESOURCE_SCRATCH] = least[RESOURCE_SCRATCH];
	if (ask->exclusive)
		return NO_SLOT;

	memset(taken + RESOURCE_GPU, 0, (shape->width - RESOURCE_GPU) * sizeof(int64));
	taken[RESOURCE_CPU] = Max(least[RESOURCE_CPU] * tasks, Min(ask->cpu_max, free[RESOURCE_CPU]));
	taken[SLOT_SEATS] = 1;
	for (const Extra *extra = ask->extras; extra < ask->extras + ask->extra_count; extra++)
	{
		int slot = shape_slot(shape, extra->dimension);

		if (slot == NO_SLOT)
			continue;
		taken[slot] = extra->amount;
		any_gpus -= slot_is_gpu(shape, slot) ? extra->amount : 0;
		if (opens_gpu && ask->fraction > 0 && extra->dimension == ask->fraction_type)
		{
			taken[slot] += MILLI;
			opened = slot;
		}
	}
	take_any_gpus(shape, free, any_gpus, taken);
	if (opens_gpu && ask->fraction > 0 && opened == NO_SLOT)
		opened = take_any_gpus(shape, free, MILLI, taken);
	return opened;
}

static int64
tasks_on_idle(const Cluster *cluster, const NodeAsk *ask, const Shape *shape)
{
	bool opens_gpu = true;

	for (int slot = RESOURCE_GPU; ask->fraction > 0 && slot < shape->width; slot++)
		if (ask_accepts_device(ask, shape, slot) &&
			shape_gpu_part(cluster, shape, slot) >= ask->fraction)
			opens_gpu = false;
	return ask_fits(ask, shape, shape->amounts, opens_gpu) ? ask_tasks_held(ask, shape->amounts)
														   : 0;
}

typedef struct Room
{
	int64 tasks;
	int64 nodes;
} Room;

static int
compare_rooms(const void *a, const void *b, void *unused)
{
	return three_way(((const Room *) b)->tasks, ((const Room *) a)->tasks);
}

/* Whether the nodes that it names, and the largest others that it may take, hold all its tasks. */
static bool
largest_suffice(const Cluster *cluster, const NodeAsk *ask)
{
	int count = ask->set->shapes.count;
	Room *rooms = new_array(Room, count);
	int64 left = ask->max_nodes - ask->required_count;
	int128 held = 0;

	for (int i = 0; i < count; i++)
	{
		const ShapeCount *each = &ask->set->shapes.items[i];

		CHECK_FOR_INTERRUPTS();
		rooms[i] = (Room){tasks_on_idle(cluster, ask, each->shape), each->count};
		for (int named = 0; named < ask->required_count; named++)
			if (cluster->nodes[ask->required[named]].shape == each->shape)
			{
				held += rooms[i].tasks;
				rooms[i].nodes--;
			}
	}
	qsort_interruptible(rooms, count, sizeof(Room), compare_rooms, NULL);
	for (int i = 0; i < count && left > 0; i++)
	{
		held += (int128) rooms[i].tasks * Min(left, rooms[i].nodes);
		left -= rooms[i].nodes;
	}
	pfree(rooms);
	return held >= ask->tasks;
}

bool
ask_is_possible(const Cluster *cluster, const NodeAsk *ask)
{
	int128 tasks = 0;
	int64 nodes = 0;

	for (int i = 0; i < ask->required_count; i++)
	{
		int node = ask->required[i];

		if (node == NO_NODE || !node_is_in(ask->set->members, node))
			return false;

		int64 held = tasks_on_idle(cluster, ask, cluster->nodes[node].shape);

		if (held == 0)
			return false;
		tasks += held;
	}
	if (ask->required_count == ask->max_nodes)
		return tasks >= ask->tasks;

	tasks = 0;
	for (int i = 0; i < ask->set->shapes.count; i++)
	{
		const ShapeCount *each = &ask->set->shapes.items[i];
		int64 held = tasks_on_idle(cluster, ask, each->shape);

		tasks += (int128) held * each->count;
		nodes += held > 0 ? each->count : 0;
		if (tasks >= ask->tasks && nodes >= ask->min_nodes)
			return ask->max_nodes >= ask->tasks || largest_suffice(cluster, ask);
	}
	return false;
}
