#include "answer/node_replay.h"

#include "answer/input/selection.h"
#include "common/exact_sum.h"
#include "sim/cpus/replay.h"

typedef VECTOR(double) Lengths;

/* The jobs of one group. */
typedef struct GroupWaits
{
	Replayed figures;
	int jobs;
	Lengths waits; /* of those that started */
	Lengths observed;
	ExactSum slowdown;
} GroupWaits;

/* Of one resource, on some nodes, times seconds. */
typedef struct Load
{
	double held;
	double up;
} Load;

typedef struct ReplayTally
{
	const ReplayBasis *basis;
	const Machines *machines;
	const Site *site;
	NameTable groups;
	double **held; /* by node of the cluster, and by the place of a resource on it; or NULL */
	int64 first;   /* the first submission and the last end */
	int64 last_end;
	Unstarted unstarted;
} ReplayTally;

/* A node's resources have places: the core ones, and then its further ones. */
static int
place_count(const Resources *total)
{
	return CORE_RESOURCES + total->named.count;
}

static const char *
place_name(const Resources *total, int place)
{
	return place < CORE_RESOURCES ? core_resource_names[place]
								  : total->named.items[place - CORE_RESOURCES].name;
}

static double
amount_of(const Resources *value, const char *name)
{
	return resource_in_units(name, resources_get(value, name));
}

static void
add_allotment(ReplayTally *tally, const Allotment *allotment, double seconds)
{
	const Cluster *cluster = tally->site->cluster;
	const Resources *total = cluster->nodes[allotment->first].shape->total;
	int end = allotment->first + allotment->nodes;
	Resources granted = {0};

	for (int node = allotment->first; node < end; node++)
		if (tally->held[node] == NULL)
			tally->held[node] = new_array(double, place_count(total));

	MemoryContext caller = MemoryContextSwitchTo(tally->site->scratch);

	allotment_add_to(&granted, cluster, allotment, 1);
	for (int place = 0; place < place_count(total); place++)
	{
		double held = amount_of(&granted, place_name(total, place)) * seconds;

		for (int node = allotment->first; node < end; node++)
			tally->held[node][place] += held;
	}
	MemoryContextSwitchTo(caller);
	MemoryContextReset(tally->site->scratch);
}

/* Where the nodes have no partitions, the others' jobs were not replayed at all. */
bool
basis_shows(const ReplayBasis *basis, int partition)
{
	const char *name = basis_partition(basis, partition);
	Machine place = {.partitions = {&name, name != NULL}};

	return !basis->has_partitions ||
		   machine_is_in(&place, option_items(basis->question, OPTION_PARTITION));
}

const double *
node_replay_means(const ReplayBasis *basis, Rerun rerun)
{
	int count = basis->partitions.entries.count;
	double *means = MemoryContextAllocZero(basis->context, count * sizeof(double));
	double *started = new_array(double, count);

	for (int i = 0; i < rerun.count; i++)
		if (rerun.jobs[i].start != NEVER)
		{
			means[basis->partition_of[i]] +=
				(double) (rerun.jobs[i].start - rerun.jobs[i].job.submitted);
			started[basis->partition_of[i]]++;
		}
	for (int i = 0; i < count; i++)
		means[i] = started[i] > 0 ? means[i] / started[i] : NAN;
	return means;
}

static void
add_waits(ReplayTally *tally, const NodeJob *job, const char *partition, const Replayed *model)
{
	Span name = span_of(option_given(tally->basis->question, OPTION_BY) ? partition : NULL);
	GroupWaits *group = name_payload(&tally->groups, name_table_enter(&tally->groups, name));
	int64 submitted = job->job.submitted;

	if (group->jobs++ == 0)
	{
		group->figures = *model;
		group->figures.partition = name.data;
	}
	if (has_real_start(job->stored))
		*vector_push(group->observed) =
			fmax(seconds_between(site_time(tally->site, submitted), job->stored->started), 0);
	if (job->start == NEVER)
		return unstarted_add(&tally->unstarted, job);
	*vector_push(group->waits) = (double) (job->start - submitted);
	exact_add(&group->slowdown, bounded_slowdown(job->start - submitted, job->job.runtime));
	replayed_count_wait(&group->figures, job->start - submitted);
}

static void
add_runs(ReplayTally *tally, const NodeJob *job)
{
	for (const NodeJob *run = job; run && run->start != NEVER; run = run->next_run)
	{
		tally->last_end = Max(tally->last_end, run->start + run->job.runtime);
		for (const Allotment *allotment = run->allotments; allotment; allotment = allotment->next)
			add_allotment(tally, allotment, run->job.runtime);
	}
}

static int
compare_lengths(const void *a, const void *b, void *unused)
{
	return three_way(*(const double *) a, *(const double *) b);
}

/* The percentiles are those of percentile_disc. */
static WaitFigures
figures_of(Lengths waits)
{
	ExactSum sum = {0};
	int last = waits.count - 1;

	if (waits.count == 0)
		return NO_WAITS;
	qsort_interruptible(waits.items, waits.count, sizeof(double), compare_lengths, NULL);
	for (int i = 0; i < waits.count; i++)
		exact_add(&sum, waits.items[i]);
	return (WaitFigures){exact_quotient(&sum, waits.count), waits.items[last - waits.count / 2],
						 waits.items[last - waits.count / 20], waits.items[last]};
}

static bool
has_utilization(const ReplayBasis *basis, const char *resource)
{
	if (strcmp(resource, "memory") == 0)
		return basis->shows_memory;
	if (strcmp(resource, "gpu") == 0 || resource_is_gpu_type(resource))
		return basis->shows_gpus;
	return resource_is_compared(resource);
}

static double
seconds_up(const ReplayTally *tally, const Machine *machine)
{
	Absences absences = past_absences(tally->basis->past, machine->name);
	Period whole = {site_time(tally->site, tally->first), site_time(tally->site, tally->last_end)};
	double seconds = (double) tally->last_end - (double) tally->first;

	for (int i = 0; i < absences.count; i++)
	{
		Period out = period_overlap(absences.items[i], whole);

		if (!period_is_empty(out))
			seconds -= seconds_between(out.start, Min(out.end, LATEST_TIME));
	}
	return seconds;
}

/* A job runs on when its node goes out of service, and what it holds then counts as up. */
static void
add_loads(const ReplayTally *tally, const Machine *machine, NameTable *loads)
{
	int node = cluster_find_node(tally->site->cluster, machine->name);
	const Resources *total = tally->site->cluster->nodes[node].shape->total;
	double seconds = seconds_up(tally, machine);

	for (int place = 0; place < place_count(total); place++)
	{
		const char *name = place_name(total, place);
		Load *load = name_payload(loads, name_table_enter(loads, span_of(name)));
		double held = tally->held[node] ? tally->held[node][place] : 0;

		load->held += held;
		load->up += fmax(amount_of(total, name) * seconds, held);
	}
}

/* A partition's utilization is that of its nodes, whoever's jobs they run, from the first submission to the last end. */
static void
measure_nodes(const ReplayTally *tally, Replayed *figures)
{
	const ReplayBasis *basis = tally->basis;
	JobGroup group = {grouped_by(basis->question), figures->partition};
	Strings partitions =
		basis->has_partitions ? group_partitions(basis->question, &group) : (Strings){0};
	NameTable loads;

	name_table_init(&loads, sizeof(Load));
	figures->nodes = 0;
	for_each_machine(machine, tally->machines)
	{
		CHECK_FOR_INTERRUPTS();
		if (machine_is_down(machine, DT_NOEND) || !machine_is_in(machine, partitions))
			continue;
		figures->nodes++;
		add_loads(tally, machine, &loads);
	}

	NameEntry **sorted = name_table_sorted(&loads);
	MemoryContext caller = MemoryContextSwitchTo(basis->context);

	for (int i = 0; i < loads.entries.count; i++)
	{
		const Load *load = name_payload(&loads, sorted[i]);

		if (load->up > 0 && has_utilization(basis, sorted[i]->name))
			*vector_push(figures->utilization) =
				(NamedWeight){pstrdup(sorted[i]->name), load->held / load->up};
	}
	MemoryContextSwitchTo(caller);
}

static Replayed
figures_of_group(const ReplayTally *tally, const GroupWaits *group)
{
	Replayed figures = group->figures;

	figures.jobs = group->jobs;
	figures.unstarted = group->jobs - group->waits.count;
	figures.waits = figures_of(group->waits);
	if (real_waits_are_known(tally->basis->jobs.without_start, tally->basis->jobs.set->count))
		figures.observed = figures_of(group->observed);
	if (group->waits.count > 0)
	{
		figures.bounded_slowdown = exact_quotient(&group->slowdown, group->waits.count);
		figures.makespan = (double) (tally->last_end - tally->first);
	}
	measure_nodes(tally, &figures);
	return figures;
}

Unstarted
node_replay_measure(const ReplayBasis *basis, const Scheduling *scheduling, const Site *site,
					Rerun rerun, Replayed model, Replays *replays)
{
	int64 first = site_second_before(site, basis->jobs.first);
	ReplayTally tally = {basis,			 scheduling->machines,
						 site,			 .held = new_array(double *, site->cluster->count),
						 .first = first, .last_end = first};

	name_table_init(&tally.groups, sizeof(GroupWaits));
	model.means = node_replay_means(basis, rerun);
	model.all_jobs = rerun.count;
	for (int i = 0; i < rerun.count; i++)
		model.all_unstarted += rerun.jobs[i].start == NEVER;
	for (int i = 0; i < rerun.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (basis_shows(basis, basis->partition_of[i]))
			add_waits(&tally, &rerun.jobs[i], basis_partition(basis, basis->partition_of[i]),
					  &model);
		add_runs(&tally, &rerun.jobs[i]);
	}
	for (int i = 0; i < tally.groups.entries.count; i++)
	{
		Replayed figures =
			figures_of_group(&tally, name_payload(&tally.groups, tally.groups.entries.items[i]));
		MemoryContext caller = MemoryContextSwitchTo(basis->context);

		*vector_push(*replays) = figures;
		MemoryContextSwitchTo(caller);
	}
	return tally.unstarted;
}
