#include "sim/nodes/priority.h"

#include "sim/nodes/reported.h"

static double
scaled(const Site *site, PriorityTerm term, int64 value)
{
	if (value <= 0)
		return 0;
	return site->settings.priority.raw[term] ? (double) value
											 : (double) value / site->largest[term];
}

/*
 * The mean of the job's parts of all nodes and of all cpus. By time: its cpus, or as many average
 * nodes' if that is more, over its limit in minutes and all cpus. With favor_small, 1 less that.
 */
static double
size_factor(const Site *site, const Resources *request, const PartitionChoice *choice)
{
	const PrioritySettings *priority = &site->settings.priority;
	double all_nodes = site->cluster->count;
	double all_cpus = (double) cluster_whole(site->cluster)->total.core[RESOURCE_CPU] / MILLI;
	double nodes = choice->ask.min_nodes, cpus = (double) request->core[RESOURCE_CPU] / MILLI, size;

	if (all_cpus == 0)
		return 0;
	if (priority->size_by_time)
		size = fmax(cpus, floor(nodes * all_cpus / all_nodes)) /
			   ceil((double) choice->duration / SECS_PER_MINUTE) / all_cpus;
	else if (priority->favor_small)
		return fmax(((all_nodes - nodes) / all_nodes + (all_cpus - cpus) / all_cpus) / 2, 0);
	else
		size = (nodes / all_nodes + cpus / all_cpus) / 2;
	return priority->favor_small ? fmax(1 - size, 0) : fmin(size, 1);
}

/* Slurm counts sizes in MiB. */
double
priority_tres_term(const Site *site, const PartitionChoice *choice, const Resources *request,
				   const NamedWeight *weight)
{
	const Partition *partition = choice->partition;
	double unit = resource_is_size(weight->name) ? MEBIBYTE : MILLI;
	double asked = (double) resources_get(request, weight->name) / unit;
	const Resources *totals =
		partition->settings.total ? partition->settings.total : &partition->total;
	double total = (double) resources_get(totals, weight->name) / unit;

	if (site->settings.priority.raw[TERMS])
		return asked * weight->weight;
	return total > 0 ? asked / total * weight->weight : 0;
}

void
priority_prepare(const Site *site, const NodeJob *job, const Resources *request,
				 PartitionChoice *choice)
{
	const PrioritySettings *priority = &site->settings.priority;
	const QosSettings *qos = choice->qos;
	double *terms = choice->terms;

	choice->priority = 0;
	terms[TERM_ASSOCIATION] =
		scaled(site, TERM_ASSOCIATION, site_share(site, job->stored)->priority);
	terms[TERM_SIZE] = size_factor(site, request, choice);
	terms[TERM_PARTITION] = scaled(site, TERM_PARTITION, choice->partition->settings.factor);
	terms[TERM_QOS] = scaled(site, TERM_QOS, qos ? qos->priority : 0);
	for (int term = 0; term < TERMS; term++)
		terms[term] *= priority->weights[term];
	for (int i = 0; i < priority->tres.count; i++)
		choice->tres_term += priority_tres_term(site, choice, request, &priority->tres.items[i]);
}

int64
priority_sum(const Site *site, const NodeJob *job, PartitionChoice *choice, double age,
			 double fairshare)
{
	const PrioritySettings *priority = &site->settings.priority;
	double sum = 0;

	choice->terms[TERM_AGE] =
		(age > 0 ? fmin(age / (double) priority->max_age, 1) : 0) * priority->weights[TERM_AGE];
	choice->terms[TERM_FAIRSHARE] = fairshare * priority->weights[TERM_FAIRSHARE];
	for (int term = 0; term < TERMS; term++)
		sum += choice->terms[term];
	sum = sum + choice->tres_term - (double) job->stored->own.nice;
	return (int64) floor(fmin(fmax(sum, -1e15), 1e15));
}

/*
 * What our terms lack of the scheduler's figure stays as a constant part. But a figure that was
 * set by hand stays as it is, and the highest so far stays until the terms pass it.
 */
void
priority_update(const Site *site, const NodeJob *job, PartitionChoice *choice, int64 now,
				double fairshare)
{
	const PriorityCheck *check = job->check;
	double age = job->accruing < now ? (double) (now - job->accruing) : 0;
	int64 sum = priority_sum(site, job, choice, age, fairshare);

	if (check && check->cause != CAUSE_INCR_ONLY)
		sum += check->rest;
	else if (check && choice - job->choices == check->choice)
		sum = Max(sum, check->reported);
	if (site->settings.priority.increase_only)
		sum = Max(sum, choice->priority);

	if (job->stuck == REASON_HELD)
		choice->priority = 0;
	else if (check && (check->cause == CAUSE_BY_HAND || check->reported == 0))
		choice->priority = check->reported;
	else
		choice->priority = priority_in_range(sum);
}
