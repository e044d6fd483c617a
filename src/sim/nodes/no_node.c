#include "sim/nodes/no_node.h"

#include "resource/job_fit.h"
#include "sim/nodes/partition_ask.h"
#include "sim/nodes/words.h"

struct NoNodeCache
{
	const Site *site;
	MemoryContext context;
	const Pool **pools; /* of each partition's nodes */
	NameTable sentences;
};

NoNodeCache *
no_node_cache(const Site *site)
{
	NoNodeCache *cache = palloc(sizeof(NoNodeCache));

	*cache = (NoNodeCache){site, CurrentMemoryContext,
						   new_array(const Pool *, site->cluster->partition_count)};
	name_table_init(&cache->sentences, sizeof(const char *));
	return cache;
}

static const Pool *
pool_of(NoNodeCache *cache, const Partition *partition)
{
	const Cluster *cluster = cache->site->cluster;

	if (cache->pools[partition->number] == NULL)
	{
		void *builder = pool_builder();

		for (int node = 0; node < cluster->count; node++)
			if (node_is_in(partition->members, node))
				pool_add(
					builder, span_of(cluster->nodes[node].name),
					cache->site->pool->shapes[cluster->nodes[node].shape - cluster->shapes].stored);

		MemoryContext caller = MemoryContextSwitchTo(cache->context);

		cache->pools[partition->number] = pool_open_indexed(pool_build(builder));
		MemoryContextSwitchTo(caller);
	}
	return cache->pools[partition->number];
}

static const char *
down_in_words(const Cluster *cluster, const NodeAsk *ask)
{
	FewNames down = {0};

	for (int node = 0; node < cluster->count; node++)
	{
		const ClusterNode *each = &cluster->nodes[node];

		if (each->down && node_is_in(ask->set->members, node) &&
			ask_fits(ask, each->shape, each->shape->amounts, false))
			few_add(&down, each->name);
	}
	return psprintf("The nodes that are up cannot hold it. It could run with %s, which %s down.",
					few_in_words(down), down.count == 1 ? "is" : "are");
}

static const char *
explain(NoNodeCache *cache, const NodeJob *job, const PartitionChoice *choice)
{
	Cluster *cluster = cache->site->cluster;
	const char *partition = choice->partition->settings.name;
	Strings named = job->details->required_nodes;

	for (int i = 0; i < named.count; i++)
		if (cluster_find_node(cluster, named.items[i]) == NO_NODE)
			return psprintf("It can never start: it names node %s, which is not in the pool.",
							named.items[i]);

	Resources request = node_job_request(job);
	NodeAsk with_all =
		partition_ask(cache->site, job, &request,
					  (Conditions){choice->partition, .even_if_down = true}, CurrentMemoryContext);

	if (ask_is_possible(cluster, &with_all))
		return down_in_words(cluster, &with_all);

	Span details = cache->site->set->shared[SHARED_DETAILS][job->stored->shared[SHARED_DETAILS]];
	Resources taken = partition_request(job, choice->partition);
	JobAsk ask = job_ask(&taken, (Span){0}, json_parse_argument(details.data, "details"));

	ask.partitions.count = 0;

	JobFit fit = job_fit(pool_of(cache, choice->partition), &ask);

	return psprintf("It can never start%s%s: %s.", partition ? " in partition " : "",
					partition ? partition : "",
					fit.fits
						? "the nodes that it names, excludes or may spread over leave too little"
						: fit.detail);
}

const char *
no_node_in_words(NoNodeCache *cache, const NodeJob *job, const PartitionChoice *choice)
{
	const void *key[] = {job->request, job->details, choice->partition};

	if (job->request == NULL)
		return "It does not say what it needs.";

	const char **sentence =
		name_payload(&cache->sentences,
					 name_table_enter(&cache->sentences, (Span){(const char *) key, sizeof(key)}));

	if (*sentence == NULL)
		*sentence = MemoryContextStrdup(cache->context, explain(cache, job, choice));
	return *sentence;
}
