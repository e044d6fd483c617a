#include "sim/nodes/cluster.h"

#include "resource/job_ask.h"
#include "sim/nodes/calendar.h"
#include "sim/nodes/jobs.h"

static void
make_shape(Cluster *cluster, Shape *shape, const Resources *total)
{
	int width = FIRST_NAMED_SLOT + total->named.count;

	*shape = (Shape){.total = total,
					 .width = FIRST_NAMED_SLOT,
					 .amounts = new_array(int64, width),
					 .dimensions = new_array(int, width),
					 .gpu_slots = UINT64CONST(1) << RESOURCE_GPU,
					 .traits = reach_of(total).traits};
	memcpy(shape->amounts, total->core, sizeof(total->core));
	shape->amounts[RESOURCE_GPU] = resources_untyped_gpus(total) / MILLI * MILLI;
	shape->amounts[SLOT_SEATS] = ALL_SEATS;
	for (int i = 0; i < total->named.count; i++)
	{
		const NamedAmount *named = &total->named.items[i];
		bool is_gpu = resource_is_gpu_type(named->name);

		if (!resource_is_compared(named->name))
			continue;
		if (shape->width == MAX_SLOTS)
			ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("a node that jobs are planned on has at most %d further resources",
						   MAX_SLOTS - FIRST_NAMED_SLOT));
		shape->gpu_slots |= (uint64) is_gpu << shape->width;
		shape->dimensions[shape->width] =
			name_table_enter(&cluster->dimensions, span_of(named->name))->id;
		shape->amounts[shape->width++] = named->amount - (is_gpu ? named->amount % MILLI : 0);
	}
}

int64
shape_gpu_part(const Cluster *cluster, const Shape *shape, int slot)
{
	if (slot == RESOURCE_GPU)
		return resources_untyped_gpus(shape->total) % MILLI;
	return slot_is_gpu(shape, slot)
			   ? resources_get(shape->total, slot_name(cluster, shape, slot)) % MILLI
			   : 0;
}

static int
compare_nodes(const void *a, const void *b, void *unused)
{
	return natural_compare(((const ClusterNode *) a)->name, ((const ClusterNode *) b)->name);
}

int
cluster_find_node(const Cluster *cluster, const char *name)
{
	const NameEntry *entry = name_table_find(&cluster->names, span_of(name));

	return entry ? entry->id : NO_NODE;
}

/* Options may name nodes that a smaller pool has left out. */
static void
make_nodes(Cluster *cluster, const Pool *pool)
{
	const Settings *settings = cluster->settings;

	for (int i = 0; i < cluster->count; i++)
	{
		const Shape *shape = &cluster->shapes[pool->nodes[i].shape];

		cluster->nodes[i] =
			(ClusterNode){pool->nodes[i].name, shape, .weight = 1, .traits = shape->traits};
	}
	if (settings->picks_as_slurm && cluster->count > 1)
		qsort_interruptible(cluster->nodes, cluster->count, sizeof(ClusterNode), compare_nodes,
							NULL);
	for (int i = 0; i < cluster->count; i++)
		name_table_insert(&cluster->names, span_of(cluster->nodes[i].name));

	for (int i = 0; i < settings->down.count; i++)
	{
		int node = cluster_find_node(cluster, settings->down.items[i]);

		if (node != NO_NODE)
			cluster->nodes[node].down = true;
	}
	for (int i = 0; i < settings->node_weights.count; i++)
	{
		int node = cluster_find_node(cluster, settings->node_weights.items[i].name);

		if (node != NO_NODE)
			cluster->nodes[node].weight = settings->node_weights.items[i].weight;
	}
}

static void
add_member(Cluster *cluster, Partition *partition, int node)
{
	const Resources *has = cluster->nodes[node].shape->total;

	CHECK_FOR_INTERRUPTS();
	if (node_is_in(partition->members, node))
		return;
	node_bits_add(partition->members, node);
	if (partition->settings.name)
		cluster->nodes[node].traits |= reach_trait(partition->settings.name);
	for (int core = 0; core < CORE_RESOURCES; core++)
		add_saturating(&partition->total.core[core], has->core[core]);
	for (int i = 0; i < has->named.count; i++)
		if (strcmp(has->named.items[i].name, "node") != 0)
			add_saturating(resources_place(&partition->total, has->named.items[i].name),
						   has->named.items[i].amount);
	*resources_place(&partition->total, "node") += MILLI;
}

/*
 * A node is in a partition that names it, or whose label it has from resource_offer. Where neither
 * tells its nodes, it has all.
 */
static void
fill_partition(Cluster *cluster, Partition *partition, bool by_labels)
{
	static const Resources nothing;
	Strings names = partition->settings.nodes;
	bool has_all = partition->settings.name == NULL || (names.items == NULL && !by_labels);
	Span label = span_of(has_all ? NULL : partition_label(partition->settings.name));

	CHECK_FOR_INTERRUPTS();
	partition->members = node_bits_none(cluster->count);
	for (int i = 0; i < names.count; i++)
	{
		int node = cluster_find_node(cluster, names.items[i]);

		if (node != NO_NODE)
			add_member(cluster, partition, node);
	}
	for (int node = 0; node < cluster->count; node++)
		if (has_all || resources_have_label(cluster->nodes[node].shape->total, label))
			add_member(cluster, partition, node);
	partition->usable = cluster_set(cluster, &(Conditions){partition, &nothing});
}

/* Add those that only the nodes' labels tell of. Returns whether any node tells its partitions. */
static bool
adopt_partitions(const Cluster *cluster, Settings *settings)
{
	NameTable known;
	bool any = false;

	name_table_init(&known, 0);
	for (int i = 0; i < settings->partitions.count; i++)
		name_table_enter(&known, span_of(partition_label(settings->partitions.items[i].name)));
	for (const Shape *shape = cluster->shapes; shape < cluster->shapes + cluster->shape_count;
		 shape++)
		for (int i = 0; i < shape->total->labels.count; i++)
		{
			const char *label = shape->total->labels.items[i], *name = partition_of_label(label);

			CHECK_FOR_INTERRUPTS();
			any |= name != NULL;
			if (name == NULL || name_table_find(&known, span_of(label)))
				continue;
			name_table_enter(&known, span_of(label));
			settings_add_partition(settings, name);
		}
	return any;
}

static void
make_partitions(Cluster *cluster, Settings *settings)
{
	bool by_labels = adopt_partitions(cluster, settings);

	cluster->partition_count = settings->partitions.count + 1;
	cluster->partitions = new_array(Partition, cluster->partition_count);
	cluster->default_partition = cluster_whole(cluster);
	for (int i = 0; i < cluster->partition_count; i++)
	{
		Partition *partition = &cluster->partitions[i];

		*partition =
			(Partition){{.tier = 1, .time_limit = NO_DURATION, .default_time = NO_DURATION}, i};
		if (i < settings->partitions.count)
		{
			partition->settings = settings->partitions.items[i];
			name_table_enter(&cluster->partition_names, span_of(partition->settings.name));
		}
		if (partition->settings.is_default)
			cluster->default_partition = partition;
		fill_partition(cluster, partition, by_labels);
	}
}

static bool
has_part_of_gpu(const Cluster *cluster, const Shape *shape)
{
	for (int slot = RESOURCE_GPU; slot < shape->width; slot++)
		if (shape_gpu_part(cluster, shape, slot) > 0)
			return true;
	return false;
}

static void
mark_like_nodes(Cluster *cluster)
{
	for (int i = 1; i < cluster->count; i++)
	{
		ClusterNode *node = &cluster->nodes[i], *previous = node - 1;

		CHECK_FOR_INTERRUPTS();
		node->is_like_previous =
			node->shape == previous->shape && node->traits == previous->traits &&
			node->weight == previous->weight && !has_part_of_gpu(cluster, node->shape) &&
			calendar_treats_alike(cluster->calendar, i - 1, i);
	}
}

Cluster *
cluster_new(const Pool *pool, Settings *settings)
{
	Cluster *cluster = palloc(sizeof(Cluster));

	*cluster = (Cluster){.settings = settings,
						 .context = CurrentMemoryContext,
						 .count = pool->node_count,
						 .nodes = new_array(ClusterNode, pool->node_count),
						 .shape_count = pool->shape_count,
						 .shapes = new_array(Shape, pool->shape_count)};
	name_table_init(&cluster->names, 0);
	name_table_init(&cluster->dimensions, 0);
	name_table_init(&cluster->partition_names, 0);
	name_table_init(&cluster->sets, sizeof(NodeSet));
	for (int i = 0; i < pool->shape_count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		make_shape(cluster, &cluster->shapes[i], &pool->shapes[i].available);
	}
	make_nodes(cluster, pool);
	make_partitions(cluster, settings);
	cluster->calendar = calendar_new(cluster, settings->reservations);
	mark_like_nodes(cluster);
	return cluster;
}

const Partition *
cluster_find_partition(const Cluster *cluster, const char *name)
{
	if (name == NULL || cluster->partition_count == 1)
		return cluster->default_partition;

	const NameEntry *entry = name_table_find(&cluster->partition_names, span_of(name));

	/* A label spells some characters otherwise. */
	if (entry == NULL)
		entry = name_table_find(&cluster->partition_names,
								span_of(partition_label(name) + strlen(PARTITION_LABEL)));
	return entry ? &cluster->partitions[entry->id] : NULL;
}

static bool
meets(const Shape *shape, const Conditions *conditions, const Resources *wanted)
{
	if ((conditions->divides_gpus && shape->total->gpu_ids.count > 0) ||
		(wanted->version && !need_offered(&(Need){NEED_VERSION, wanted->version}, shape->total)))
		return false;
	for (int i = 0; i < wanted->labels.count; i++)
		if (!need_offered(&(Need){NEED_LABEL, wanted->labels.items[i]}, shape->total))
			return false;
	return true;
}

static void
fill_set(const Cluster *cluster, NodeSet *set, const Conditions *conditions,
		 const Resources *wanted)
{
	const char *partition = conditions->partition->settings.name;
	uint64 *excluded = node_bits_none(cluster->count);
	int *counts = new_array(int, cluster->shape_count); /* -1 for a shape that is ruled out */

	for (int i = 0; i < conditions->excluded.count; i++)
	{
		int node = cluster_find_node(cluster, conditions->excluded.items[i]);

		if (node != NO_NODE)
			node_bits_add(excluded, node);
	}
	for (int i = 0; i < cluster->shape_count; i++)
		counts[i] = meets(&cluster->shapes[i], conditions, wanted) ? 0 : -1;

	set->members = node_bits_none(cluster->count);
	set->traits = reach_of(wanted).traits | (partition ? reach_trait(partition) : 0);
	for (int node = 0; node < cluster->count; node++)
	{
		int *count = &counts[cluster->nodes[node].shape - cluster->shapes];

		if (*count < 0 || (conditions->within && !node_is_in(conditions->within, node)) ||
			!node_is_in(conditions->partition->members, node) || node_is_in(excluded, node) ||
			(cluster->nodes[node].down && !conditions->even_if_down))
			continue;
		node_bits_add(set->members, node);
		(*count)++;
	}
	for (int i = 0; i < cluster->shape_count; i++)
		if (counts[i] > 0)
			*vector_push(set->shapes) = (ShapeCount){&cluster->shapes[i], counts[i]};
	pfree(excluded);
	pfree(counts);
}

const NodeSet *
cluster_set(Cluster *cluster, const Conditions *conditions)
{
	const Resources *request = conditions->request;
	Resources wanted = {.version = request->version};
	StringInfoData key;

	if (conditions->partition->usable && !conditions->divides_gpus && !conditions->even_if_down &&
		!conditions->within && !request->version &&
		request->labels.count + conditions->labels.count + conditions->excluded.count == 0)
		return conditions->partition->usable;

	for (int i = 0; i < request->labels.count; i++)
		*vector_push(wanted.labels) = request->labels.items[i];
	for (int i = 0; i < conditions->labels.count; i++)
		*vector_push(wanted.labels) = conditions->labels.items[i];

	const int32 counts[] = {conditions->partition->number, conditions->divides_gpus,
							conditions->even_if_down, wanted.labels.count};

	initStringInfo(&key);
	value_write(&key, counts);
	appendBinaryStringInfo(&key, (const char *) &conditions->within, sizeof(conditions->within));
	value_write_name(&key, span_of(wanted.version));
	for (int i = 0; i < wanted.labels.count; i++)
		value_write_name(&key, span_of(wanted.labels.items[i]));
	for (int i = 0; i < conditions->excluded.count; i++)
		value_write_name(&key, span_of(conditions->excluded.items[i]));

	NodeSet *set =
		name_payload(&cluster->sets, name_table_enter(&cluster->sets, (Span){key.data, key.len}));

	if (set->members == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(cluster->context);

		CHECK_FOR_INTERRUPTS();
		fill_set(cluster, set, conditions, &wanted);
		MemoryContextSwitchTo(caller);
	}
	pfree(key.data);
	return set;
}
