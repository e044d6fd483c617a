#include "sim/nodes/relative_limits.h"

static const Partition *
partition_of(const Cluster *cluster, const QosSettings *qos)
{
	for (int i = 0; i < cluster->partition_count; i++)
		if (span_is(span_of(cluster->partitions[i].settings.qos), qos->name))
			return &cluster->partitions[i];
	return cluster_whole(cluster);
}

/* Without weights a job is billed for its cpus. What no node has, and no option tells, has no bound. */
static double
total_of(const Settings *settings, const Partition *partition, const char *resource)
{
	const Resources *told = partition->settings.total;
	int64 total = told ? resources_get(told, resource) : 0;
	Span licence = span_of(resource);

	if (total == 0)
		total = resources_get(&partition->total, resource);
	if (total == 0 && strcmp(resource, "billing") == 0)
		total = partition->total.core[RESOURCE_CPU];
	if (total > 0 || !resource_is_cluster_wide(resource))
		return (double) total;
	if (span_skip(&licence, "license/"))
		for (int i = 0; i < settings->licences.count; i++)
			if (span_is(licence, settings->licences.items[i].name))
				return (double) settings->licences.items[i].total * MILLI;
	return INFINITY;
}

/* sacctmgr prints 50% of the memory as 50M. */
static void
resolve(const Settings *settings, const Partition *partition, JobLimit *limit)
{
	double unit = resource_is_size(limit->resource) ? MEBIBYTE : MILLI;
	bool is_bare_size = unit == MEBIBYTE && limit->amount < unit;
	double percent = fmin(is_bare_size ? limit->amount : limit->amount / unit, 100);

	if (percent == 0)
		return;
	limit->amount =
		floor(total_of(settings, partition, limit->resource) / unit * percent / 100) * unit;
	limit->origin =
		psprintf("%s%% of %s", float_text(percent),
				 partition->settings.name ? psprintf("partition %s", partition->settings.name)
										  : "the cluster");
}

void
relative_limits_resolve(Settings *settings, const Cluster *cluster)
{
	for (QosSettings *qos = settings->qos.items; qos < settings->qos.items + settings->qos.count;
		 qos++)
	{
		CHECK_FOR_INTERRUPTS();
		if (!qos_has_flag(qos, "Relative"))
			continue;

		const Partition *partition = partition_of(cluster, qos);

		for (int i = 0; i < qos->limits.limits.count; i++)
			if (qos->limits.limits.items[i].resource)
				resolve(settings, partition, &qos->limits.limits.items[i]);
	}
}
