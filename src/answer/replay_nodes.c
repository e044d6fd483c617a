/* fairshare_replay_nodes: the waits in each scenario and under each policy, beside the observed ones. */
#include "answer/answers.h"

#include "answer/input/selection.h"
#include "answer/outcomes.h"
#include "answer/scenarios.h"
#include "common/exact_sum.h"
#include "sim/cpus/replay.h"
#include "sim/nodes/rerun.h"

#define LIST_ROLES (ROLE_BIT(ROLE_REQUEST) | ROLE_BIT(ROLE_ALLOCATION))

typedef VECTOR(double) Lengths;

/* The jobs of one outcome. */
typedef struct GroupWaits
{
	Lengths waits; /* of those that started */
	Lengths observed;
	ExactSum slowdown;
} GroupWaits;

/* Of one resource, on some nodes. */
typedef struct Load
{
	double held; /* times seconds */
	double total;
} Load;

/* What all replays of a question have alike. */
typedef struct Comparison
{
	Question *question;
	RerunJobs jobs;
	bool has_partitions;
	bool shows_memory; /* what the jobs do not tell has no utilization */
	bool shows_gpus;
	MemoryContext context;
	Outcomes outcomes;
} Comparison;

/* One of them. */
typedef struct Trial
{
	Comparison *comparison;
	const Scheduling *scheduling;
	const Site *site;
	NameTable groups;
	double **held; /* by node of the cluster, and by the place of a resource on it; or NULL */
	int64 last_end;
	Unstarted unstarted;
} Trial;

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
add_grant(Trial *trial, const Grant *grant, double seconds)
{
	const Cluster *cluster = trial->site->cluster;
	const Resources *total = cluster->nodes[grant->first].shape->total;
	int end = grant->first + grant->nodes;
	Resources granted = {0};

	for (int node = grant->first; node < end; node++)
		if (trial->held[node] == NULL)
			trial->held[node] = new_array(double, place_count(total));

	MemoryContext caller = MemoryContextSwitchTo(trial->site->scratch);

	grant_add_to(&granted, cluster, grant, 1);
	for (int place = 0; place < place_count(total); place++)
	{
		double held = amount_of(&granted, place_name(total, place)) * seconds;

		for (int node = grant->first; node < end; node++)
			trial->held[node][place] += held;
	}
	MemoryContextSwitchTo(caller);
	MemoryContextReset(trial->site->scratch);
}

/* Where the nodes have no partitions, the others' jobs were not replayed at all. */
static bool
is_shown(const Comparison *comparison, const char *partition)
{
	Machine place = {.partitions = {&partition, partition != NULL}};

	return !comparison->has_partitions ||
		   machine_is_in(&place, option_items(comparison->question, OPTION_PARTITION));
}

static void
add_waits(Trial *trial, const NodeJob *job, const char *partition)
{
	Span name = span_of(option_given(trial->comparison->question, OPTION_BY) ? partition : NULL);
	GroupWaits *group = name_payload(&trial->groups, name_table_enter(&trial->groups, name));
	int64 submitted = job->job.submitted;

	*vector_push(group->observed) =
		fmax(seconds_between(site_time(trial->site, submitted), job->stored->started), 0);
	if (job->start == NEVER)
		return unstarted_add(&trial->unstarted, job);
	*vector_push(group->waits) = (double) (job->start - submitted);
	exact_add(&group->slowdown, bounded_slowdown(job->start - submitted, job->job.runtime));
}

static void
add_job(Trial *trial, const NodeJob *job)
{
	CHECK_FOR_INTERRUPTS();
	if (is_shown(trial->comparison, rerun_partition(job)))
		add_waits(trial, job, rerun_partition(job));
	for (const NodeJob *run = job; run && run->start != NEVER; run = run->next_run)
	{
		trial->last_end = Max(trial->last_end, run->start + run->job.runtime);
		for (const Grant *grant = run->grants; grant; grant = grant->next)
			add_grant(trial, grant, run->job.runtime);
	}
}

static int
compare_lengths(const void *a, const void *b, void *unused)
{
	return (*(const double *) a > *(const double *) b) -
		   (*(const double *) a < *(const double *) b);
}

/* The percentiles are those of percentile_disc. */
static WaitFigures
figures_of(Lengths waits)
{
	ExactSum sum = {0};
	int last = waits.count - 1;

	if (waits.count == 0)
		return (WaitFigures){NAN, NAN, NAN, NAN};
	qsort_interruptible(waits.items, waits.count, sizeof(double), compare_lengths, NULL);
	for (int i = 0; i < waits.count; i++)
		exact_add(&sum, waits.items[i]);
	return (WaitFigures){exact_quotient(&sum, waits.count), waits.items[last - waits.count / 2],
						 waits.items[last - waits.count / 20], waits.items[last]};
}

static bool
has_utilization(const Comparison *comparison, const char *resource)
{
	if (strcmp(resource, "memory") == 0)
		return comparison->shows_memory;
	if (strcmp(resource, "gpu") == 0 || resource_is_gpu_type(resource))
		return comparison->shows_gpus;
	return resource_is_compared(resource);
}

static void
add_loads(const Trial *trial, const Machine *machine, NameTable *loads)
{
	int node = cluster_find_node(trial->site->cluster, machine->name);
	const Resources *total = trial->site->cluster->nodes[node].shape->total;

	for (int place = 0; place < place_count(total); place++)
	{
		const char *name = place_name(total, place);
		Load *load = name_payload(loads, name_table_enter(loads, span_of(name)));

		load->held += trial->held[node] ? trial->held[node][place] : 0;
		load->total += amount_of(total, name);
	}
}

/* A partition's utilization is that of its nodes, whoever's jobs they run, from the first submission to the last end. */
static void
measure_nodes(const Trial *trial, Outcome *outcome)
{
	const Comparison *comparison = trial->comparison;
	JobGroup group = {grouped_by(comparison->question), outcome->partition};
	Strings partitions =
		comparison->has_partitions ? group_partitions(comparison->question, &group) : (Strings){0};
	NameTable loads;

	name_table_init(&loads, sizeof(Load));
	for_each_machine(machine, trial->scheduling->machines)
	{
		CHECK_FOR_INTERRUPTS();
		if (machine_is_down(machine, DT_NOEND) || !machine_is_in(machine, partitions))
			continue;
		outcome->nodes++;
		add_loads(trial, machine, &loads);
	}

	NameEntry **sorted = name_table_sorted(&loads);
	double seconds =
		(double) trial->last_end - (double) site_second_before(trial->site, comparison->jobs.first);
	MemoryContext caller = MemoryContextSwitchTo(comparison->context);

	for (int i = 0; i < loads.entries.count && seconds > 0; i++)
	{
		const Load *load = name_payload(&loads, sorted[i]);

		if (load->total > 0 && has_utilization(comparison, sorted[i]->name))
			*vector_push(outcome->utilization) =
				(NamedWeight){pstrdup(sorted[i]->name), load->held / load->total / seconds};
	}
	MemoryContextSwitchTo(caller);
}

static void
add_outcome(const Trial *trial, const NameEntry *entry, const char *scenario, const char *policy)
{
	Comparison *comparison = trial->comparison;
	const GroupWaits *group = name_payload(&trial->groups, entry);
	const char *partition = name_table_name(&trial->groups, entry).data;
	Outcome outcome = {
		scenario,
		policy,
		partition ? MemoryContextStrdup(comparison->context, partition) : NULL,
		comparison->outcomes.count,
		.jobs = group->observed.count,
		.unstarted = group->observed.count - group->waits.count,
		.waits = figures_of(group->waits),
		.observed =
			figures_of(comparison->jobs.without_start == 0 ? group->observed : (Lengths){0}),
		.bounded_slowdown =
			group->waits.count > 0 ? exact_quotient(&group->slowdown, group->waits.count) : NAN,
	};

	measure_nodes(trial, &outcome);

	MemoryContext caller = MemoryContextSwitchTo(comparison->context);

	*vector_push(comparison->outcomes) = outcome;
	MemoryContextSwitchTo(caller);
}

/* Returns how many jobs never start. Where that is `told`, it is not said again. */
static int64
replay_once(Comparison *comparison, Scheduling scheduling, const char *scenario, const char *policy,
			int64 told)
{
	rerun_set_options(&scheduling, psprintf("{\"policy\": \"%s\"}", policy));

	Site *site = scheduling_site(&scheduling, comparison->jobs.set, NULL, 0);
	Rerun rerun = rerun_jobs(site, NEVER);
	Trial trial = {comparison, &scheduling, site, .held = new_array(double *, site->cluster->count),
				   .last_end = PG_INT64_MIN};

	name_table_init(&trial.groups, sizeof(GroupWaits));
	for (int i = 0; i < rerun.count; i++)
		add_job(&trial, &rerun.jobs[i]);
	for (int i = 0; i < trial.groups.entries.count; i++)
		add_outcome(&trial, trial.groups.entries.items[i], scenario, policy);
	if (trial.unstarted.count != told)
		unstarted_tell(&trial.unstarted, &scheduling, site,
					   psprintf("(%s), and no wait is counted", scenario));
	return trial.unstarted.count;
}

/* A slip in the last scenario shows before the first replay. */
static void
compare(Comparison *comparison, const Scheduling *present, Strings policies)
{
	Scenarios scenarios = scenarios_of(comparison->question);
	MemoryContext of_scenario = scratch_context(), of_replay = scratch_context();

	for (int i = 1; i < scenarios.count; i++)
	{
		MemoryContextSwitchTo(of_scenario);
		scenario_apply(&scenarios.items[i], present);
		MemoryContextReset(of_scenario);
	}
	for (int i = 0; i < scenarios.count; i++)
	{
		MemoryContextSwitchTo(of_scenario);

		Scheduling scheduling = scenario_apply(&scenarios.items[i], present);
		int64 told = 0;

		MemoryContextSwitchTo(of_replay);
		for (int k = 0; k < policies.count; k++)
		{
			told = replay_once(comparison, scheduling, scenarios.items[i].name, policies.items[k],
							   told);
			MemoryContextReset(of_replay);
		}
		MemoryContextReset(of_scenario);
	}
	MemoryContextSwitchTo(comparison->context);
}

static Strings
policies_asked_for(const Question *question, NodePolicy usual)
{
	Strings typed = option_items(question, OPTION_POLICIES);
	Strings policies = {new_array(const char *, typed.count + 1), Max(typed.count, 1)};

	policies.items[0] = node_policy_names[usual];
	for (int i = 0; i < typed.count; i++)
		policies.items[i] = node_policy_names[choose("policy", typed.items[i], node_policy_names)];
	return policies;
}

static void
prepare_replay_nodes(Question *question)
{
	if (option_given(question, OPTION_CPUS))
		refuse("%s is for the replay by processors, which takes no nodes and no %s",
			   option_name(question, OPTION_CPUS),
			   question->options.by_command ? "--by" : "\"by\"");
	if (option_is(question, OPTION_BY, "qos"))
		refuse("a replay is only by partition");
	scenarios_of(question);
	policies_asked_for(question, POLICY_EASY);
	scheduling_needs(question, false);
}

/* Partitions may share nodes and limits, so where the nodes have any, the jobs of all are replayed. */
static void
give_replay_nodes(Reply *reply)
{
	Question *question = reply->question;
	Scheduling *scheduling = scheduling_open(question);
	Settings settings =
		settings_from_options(json_parse_argument(span_copy(scheduling->options), "options"));
	FinishedJobs *finished = finished_open(scheduling);
	Comparison comparison = {question, .has_partitions = settings.partitions.count > 0,
							 .context = CurrentMemoryContext};

	finished->of_all_partitions = comparison.has_partitions;
	comparison.jobs = rerun_collect(finished, false);
	comparison.shows_memory =
		!finished->has_bare &&
		!jobs_without(scheduling->jobs, LIST_ROLES | ROLE_BIT(ROLE_JOB_MEMORY));
	comparison.shows_gpus = !finished->has_bare &&
							!jobs_without(scheduling->jobs, LIST_ROLES | ROLE_BIT(ROLE_JOB_GPUS));
	if (comparison.jobs.without_start > 0 &&
		comparison.jobs.without_start < comparison.jobs.set->count)
		caveat(question,
			   "the observed waits are not shown, since " INT64_FORMAT " of the jobs have no start",
			   comparison.jobs.without_start);
	rerun_go_back(scheduling, &comparison.jobs);

	compare(&comparison, scheduling, policies_asked_for(question, settings.policy));
	if (comparison.outcomes.count == 0)
		refuse("there is no finished job to replay in partition %s",
			   option(question, OPTION_PARTITION));
	outcomes_give(reply, comparison.outcomes, &comparison.jobs);
}

static const OptionId signs[] = {OPTION_NODES,
								 OPTION_NODES_TABLE,
								 OPTION_ADD_NODES,
								 OPTION_INSTEAD_OF,
								 OPTION_REMOVE_NODES,
								 OPTION_BY,
								 0};

const Answer replay_nodes_answer = {"fairshare_replay_nodes",  REPLAY,
									OPTION_ON_NODES,		   .prepare = prepare_replay_nodes,
									.give = give_replay_nodes, .signs = signs};

ANSWER_FUNCTION(fairshare_replay_nodes, replay_nodes_answer);
