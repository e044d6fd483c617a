/* Of all that a site uses and a plan does not model, the part that bears on one job. */
#include "answer/why.h"

#include "common/encoding_sql.h"

static bool
includes(Strings names, Span name)
{
	return names_include(names, span_copy(utf8_to_server(name)));
}

static bool
is_on_one_node(const NodeJob *job)
{
	Resources request = node_job_request(job);

	return !job->details->span && resources_get(&request, "node") <= MILLI;
}

static bool
may_use(const Site *site, const NodeJob *job, Span name)
{
	int node = cluster_find_node(site->cluster, span_copy(utf8_to_server(name)));

	for (int i = 0; i < job->choice_count && node != NO_NODE; i++)
		if (node_is_in(job->choices[i].partition->members, node))
			return true;
	return false;
}

/* Without nodes, a reservation is of licences, which any job may ask for. */
static bool
may_use_any(const Site *site, const NodeJob *job, Strings nodes)
{
	for (int i = 0; i < nodes.count; i++)
		if (may_use(site, job, span_of(nodes.items[i])))
			return true;
	return nodes.count == 0 && job->details->licences;
}

/* The site with only the job's own partitions, nodes, reservations, associations and QOS. The job has its choices. */
static SiteRecords
records_for(const Site *site, const SiteRecords *all, const NodeJob *job)
{
	VECTOR(const char *) partitions = {0}, qos = {0};
	SiteRecords own = {
		.reservations = {all->reservations.are_known, .nodes = all->reservations.nodes}};

	for (const PartitionChoice *choice = job->choices; choice < job->choices + job->choice_count;
		 choice++)
	{
		if (choice->partition_name)
			*vector_push(partitions) = choice->partition_name;
		if (choice->qos)
			*vector_push(qos) = choice->qos->name;
		if (choice->partition->settings.qos)
			*vector_push(qos) = choice->partition->settings.qos;
	}
	for (int i = 0; i < all->settings.count; i++)
		if (!span_is(all->settings.items[i].name, "TopologyPlugin") || !is_on_one_node(job))
			*vector_push(own.settings) = all->settings.items[i];
	for (int i = 0; i < all->partitions.count; i++)
		if (includes((Strings){partitions.items, partitions.count}, all->partitions.items[i].name))
			*vector_push(own.partitions) = all->partitions.items[i];
	for (int i = 0; i < all->shares.count; i++)
		if (includes(site_share(site, job->stored)->lineage, all->shares.items[i].name))
			*vector_push(own.shares) = all->shares.items[i];
	for (int i = 0; i < all->qos.count; i++)
		if (includes((Strings){qos.items, qos.count}, all->qos.items[i].name))
			*vector_push(own.qos) = all->qos.items[i];
	for (int i = 0; i < all->nodes.count; i++)
		if (may_use(site, job, all->nodes.items[i]->name))
			*vector_push(own.nodes) = all->nodes.items[i];
	for (int i = 0; i < all->reservations.list.count; i++)
		if (may_use_any(site, job, all->reservations.list.items[i].nodes))
			*vector_push(own.reservations.list) = all->reservations.list.items[i];
	return own;
}

static void
add_sentence(void *sentences, const char *message)
{
	appendStringInfo(sentences, " %c%s.", pg_ascii_toupper(*message), message + 1);
}

/* A copy of the site takes note of this job's oddities alone. */
const char *
unmodelled_in_words(const Telling *telling, const PlanRow *row)
{
	Site site = *telling->verdicts.site;
	NodeJob job = node_job_new(&site, row->job->stored, 0, 0);
	StringInfoData sentences;

	if (row->is_stuck)
		return "";
	initStringInfo(&sentences);
	memset(site.oddities, 0, sizeof(site.oddities));
	site.is_quiet = false;
	site.unsaid = ~UNMODELLED_ODDITIES;
	site.warn = add_sentence;
	site.listener = &sentences;
	job.id = row->job->id;
	choices_make(&site, &job, TO_WAIT);
	site_warn(&site);

	SiteRecords own = records_for(&site, &telling->verdicts.waiting->scheduling->records, &job);
	const char *unmodelled = site_unmodelled(&own);

	if (unmodelled)
		appendStringInfo(&sentences, " The plan may be wrong for this job, since %s.", unmodelled);
	return sentences.data;
}
