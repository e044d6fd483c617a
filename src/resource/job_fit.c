#include "resource/job_fit.h"

/* How many of a job's tasks each node of a shape holds. */
typedef struct TaskRoom
{
	int64 tasks;
	int copies;
} TaskRoom;

/* The nodes of one partition, or for NULL all. */
typedef struct NodeScope
{
	const Pool *pool;
	const char *partition;
	const char *label;
} NodeScope;

static int64
count_meeting(const NodeScope *scope, const Need *needs, int count, bool *fitting)
{
	Demand demand = {0};

	for (int i = 0; i < count; i++)
		*vector_push(demand.needs) = needs[i];
	if (scope->partition)
		*vector_push(demand.needs) = (Need){NEED_LABEL, scope->label, 1};

	int64 nodes = pool_fit_count(scope->pool, &demand, fitting);

	if (demand.needs.items)
		pfree(demand.needs.items);
	return nodes;
}

static const char *
amount_in_words(const char *name, int64 amount)
{
	double units = resource_in_units(name, amount);

	return resource_is_size(name) ? psprintf("%.6g", units / (1024.0 * MEBIBYTE))
								  : float_text(units);
}

static const char *
need_in_words(const Need *need)
{
	if (need->kind >= NEED_VERSION)
		return psprintf("the %s %s", need->kind == NEED_LABEL ? "feature" : "version", need->name);

	const char *noun = resource_noun(need->name);
	bool plural = resource_core(need->name) == RESOURCE_CPU ||
				  resource_core(need->name) == RESOURCE_GPU || resource_is_gpu_type(need->name);

	if (plural && need->amount == MILLI)
		noun = pnstrdup(noun, strlen(noun) - strlen("s"));
	return psprintf("%s %s", amount_in_words(need->name, need->amount), noun);
}

static const char *
scope_in_words(const NodeScope *scope)
{
	return scope->partition ? psprintf(" of partition %s", scope->partition) : "";
}

static int64
most_offered(const NodeScope *scope, const Need *need)
{
	bool *inside = new_array(bool, scope->pool->shape_count);
	int64 most = 0;

	count_meeting(scope, NULL, 0, inside);
	for (int i = 0; i < scope->pool->shape_count; i++)
		if (inside[i])
			most = Max(most, need_offered(need, &scope->pool->shapes[i].available));
	pfree(inside);
	return most;
}

/* Leave only needs that no node meets together, and of which none can be spared. */
static void
keep_conflict(const NodeScope *scope, Demand *demand)
{
	for (int i = 0; i < demand->needs.count;)
	{
		Need need = demand->needs.items[i];

		vector_remove(demand->needs, i);
		if (count_meeting(scope, demand->needs.items, demand->needs.count, NULL) > 0)
		{
			*vector_insert(demand->needs, i) = need;
			i++;
		}
	}
}

/* The needs that no node meets or, if there are none, some that no node meets together. */
static void
explain_needs(const NodeScope *scope, const Demand *demand, JobFit *fit)
{
	Demand unmet = {0};
	StringInfoData titles, words;

	for (int i = 0; i < demand->needs.count; i++)
		if (count_meeting(scope, &demand->needs.items[i], 1, NULL) == 0)
			*vector_push(unmet.needs) = demand->needs.items[i];

	bool together = unmet.needs.count == 0;

	if (together)
	{
		for (int i = 0; i < demand->needs.count; i++)
			*vector_push(unmet.needs) = demand->needs.items[i];
		keep_conflict(scope, &unmet);
	}

	initStringInfo(&titles);
	initStringInfo(&words);
	for (int i = 0; i < unmet.needs.count; i++)
	{
		const Need *need = &unmet.needs.items[i];

		if (i > 0)
		{
			appendStringInfoChar(&titles, ',');
			appendStringInfoString(&words, together ? " and " : " or ");
		}
		appendStringInfoString(&titles, need_title(need));
		appendStringInfoString(&words, need_in_words(need));
		if (!together && need->kind < NEED_VERSION)
			appendStringInfo(&words, " (the most is %s)",
							 amount_in_words(need->name, most_offered(scope, need)));
	}
	fit->stopped_by = titles.data;
	fit->detail = psprintf("no node%s has %s%s", scope_in_words(scope), words.data,
						   together ? " together" : "");
}

static int
compare_rooms(const void *a, const void *b, void *unused)
{
	return three_way(((const TaskRoom *) b)->tasks, ((const TaskRoom *) a)->tasks);
}

/* How many of its tasks the largest nodes hold, up to all of them. */
static int64
tasks_held(const NodeScope *scope, const JobAsk *job, const Demand *least, bool by_memory)
{
	const Pool *pool = scope->pool;
	bool *fitting = new_array(bool, pool->shape_count);
	TaskRoom *rooms = new_array(TaskRoom, pool->shape_count);
	int64 memory = by_memory ? least->part.core[RESOURCE_MEMORY] : 0;
	int64 nodes = Max(job->max_nodes, least->nodes);
	uint128 held = 0;
	int count = 0;

	count_meeting(scope, least->needs.items, least->needs.count, fitting);
	for (int i = 0; i < pool->shape_count; i++)
	{
		const int64 *has = pool->shapes[i].available.core;
		int64 tasks = has[RESOURCE_CPU] / job->task_cpus;

		if (memory > 0)
			tasks = Min(tasks, has[RESOURCE_MEMORY] / memory);
		if (fitting[i])
			rooms[count++] = (TaskRoom){tasks, pool->shapes[i].copies};
	}
	qsort_interruptible(rooms, count, sizeof(TaskRoom), compare_rooms, NULL);
	for (int i = 0; i < count && nodes > 0; i++)
	{
		held += (uint128) rooms[i].tasks * Min(nodes, rooms[i].copies);
		nodes -= rooms[i].copies;
	}
	pfree(fitting);
	pfree(rooms);
	return (int64) Min(held, (uint128) job_task_count(job));
}

static void
explain_spread(const NodeScope *scope, const JobAsk *job, const Demand *least, JobFit *fit)
{
	int64 held = tasks_held(scope, job, least, job->memory_per_cpu);

	if (held == job_task_count(job))
		return;
	fit->stopped_by = tasks_held(scope, job, least, false) < job_task_count(job) ? "cpu" : "memory";
	fit->detail = psprintf("the nodes%s that it may spread over hold " INT64_FORMAT
						   " of its " INT64_FORMAT " tasks",
						   scope_in_words(scope), held, job_task_count(job));
}

static JobFit
fit_in(const NodeScope *scope, const JobAsk *job)
{
	Demand least = job_least_demand(job);
	JobFit fit = {.fitting_nodes = count_meeting(scope, least.needs.items, least.needs.count, NULL),
				  .needed_nodes = least.nodes};

	if (fit.fitting_nodes >= fit.needed_nodes)
	{
		if (job->max_nodes > 0)
			explain_spread(scope, job, &least, &fit);
	}
	else if (fit.fitting_nodes > 0)
	{
		fit.stopped_by = "node";
		fit.detail = psprintf("it needs " INT64_FORMAT " nodes, and fits only " INT64_FORMAT "%s",
							  fit.needed_nodes, fit.fitting_nodes, scope_in_words(scope));
	}
	else if (count_meeting(scope, NULL, 0, NULL) == 0)
	{
		fit.stopped_by = scope->partition ? "partition" : "node";
		fit.detail = psprintf("there is no node%s", scope_in_words(scope));
	}
	else
		explain_needs(scope, &least, &fit);
	fit.fits = fit.stopped_by == NULL;
	return fit;
}

static bool
suits_better(const JobFit *a, const JobFit *b)
{
	return a->fits != b->fits ? a->fits : a->fitting_nodes > b->fitting_nodes;
}

JobFit
job_fit(const Pool *pool, const JobAsk *job)
{
	NodeScope all = {pool};
	JobFit best = {0};

	if (job->partitions.count == 0 ||
		count_meeting(&all, &(Need){NEED_LABEL, NO_PARTITION, 1}, 1, NULL) == pool->node_count)
		return fit_in(&all, job);

	for (int i = 0; i < job->partitions.count; i++)
	{
		const char *partition = job->partitions.items[i];
		JobFit fit = fit_in(&(NodeScope){pool, partition, partition_label(partition)}, job);

		CHECK_FOR_INTERRUPTS();
		if (i == 0 || suits_better(&fit, &best))
			best = fit;
	}
	return best;
}
