/* The replays on nodes: the baseline, the scenarios, and those again on a machine of another size. */
#include "answer/comparison.h"

#include "answer/free_room.h"
#include "answer/gains.h"
#include "answer/node_kinds.h"
#include "answer/node_replay.h"
#include "answer/scenarios.h"
#include "common/progress.h"
#include "page/schedule_pages.h"

typedef struct NodeComparer
{
	ReplayBasis basis;
	const Scheduling *present;
	Scheduling unchanged; /* the same as the first scenario has it */
	Scenarios scenarios;
	Strings policies;
	int total; /* of the replays. The number of one is its place, unless it is an unasked baseline */
	Likeness *parts; /* by partition */
	bool *can_start; /* by job, in the baseline */
	MemoryContext scratch;
	Replays replays;
} NodeComparer;

static const Scenario *
scenario_of(const NodeComparer *comparer, const Replayed *replayed)
{
	int number = replayed->is_unasked ? 0 : replayed->number / comparer->policies.count;

	return &comparer->scenarios.items[number];
}

static Site *
site_under(const NodeComparer *comparer, Scheduling *scheduling, const char *policy)
{
	rerun_set_options(scheduling, psprintf("{\"policy\": \"%s\"}", policy));
	return scheduling_site(scheduling, comparer->basis.jobs.set, NULL, 0);
}

/* A job that names several partitions counts in that of the baseline in all replays. */
static void
learn_partitions(NodeComparer *comparer, Rerun rerun)
{
	ReplayBasis *basis = &comparer->basis;

	for (int i = 0; i < rerun.count; i++)
	{
		basis->partition_of[i] =
			name_table_enter(&basis->partitions, span_of(rerun_partition(&rerun.jobs[i])))->id;
		comparer->can_start[i] = rerun.jobs[i].start != NEVER;
	}
}

/* Each part first has sums where its means will be. */
static void
learn_real_waits(NodeComparer *comparer, const Site *site, Rerun rerun)
{
	const ReplayBasis *basis = &comparer->basis;
	const double *means = node_replay_means(basis, rerun);
	int count = basis->partitions.entries.count;
	Likeness *parts = MemoryContextAllocZero(basis->context, count * sizeof(Likeness));
	FreeRoom *room = free_room_of_nodes(site->cluster, basis->past);
	bool is_known = real_waits_are_known(basis->jobs.without_start, rerun.count);

	progress_stage("measuring the real waits");
	for (int i = 0; i < rerun.count; i++)
	{
		const NodeJob *job = &rerun.jobs[i];
		Likeness *part = &parts[basis->partition_of[i]];
		Period waited = {site_time(site, job->job.submitted), job->stored->started};

		CHECK_FOR_INTERRUPTS();
		part->jobs++;
		part->timed += has_real_start(job->stored);
		if (!is_known || period_is_empty(waited))
			continue;

		Resources request = node_job_request(job);

		part->observed += seconds_between(waited.start, waited.end);
		free_room_add_wait(room, basis_partition(basis, basis->partition_of[i]), &request,
						   job->details->span, waited, &part->beside_free_room);
	}
	free_room_measure(room, comparer->present->jobs);
	for (int i = 0; i < count; i++)
		parts[i] = likeness_of_sums(basis_partition(basis, i), i, parts[i], means[i], is_known);
	comparer->parts = parts;
}

/* Returns how many jobs never start. Where that is `told`, it is not said again. */
static int64
replay_once(NodeComparer *comparer, Replayed model, int64 told)
{
	MemoryContext caller = MemoryContextSwitchTo(comparer->scratch);
	Scheduling scheduling = scenario_apply(scenario_of(comparer, &model), comparer->present);
	const char *meaning = machines_difference(comparer->unchanged.machines, scheduling.machines);
	Site *site = site_under(comparer, &scheduling, model.policy);

	if (model.is_baseline)
		progress_stage("replaying the baseline");
	else
		progress_stage("replay %d of %d", model.number + 1, comparer->total);

	Rerun rerun = rerun_jobs(site, site_second_before(site, END_OF_REPLAY));

	if (model.is_baseline)
	{
		learn_partitions(comparer, rerun);
		learn_real_waits(comparer, site, rerun);
	}
	model.meaning = meaning ? MemoryContextStrdup(caller, meaning) : NULL;

	Unstarted unstarted =
		node_replay_measure(&comparer->basis, &scheduling, site, rerun, model, &comparer->replays);

	if (unstarted.count != told)
		unstarted_tell(&unstarted, &scheduling, site,
					   psprintf("(%s), and no wait is counted", model.scenario));
	MemoryContextSwitchTo(caller);
	MemoryContextReset(comparer->scratch);
	return unstarted.count;
}

/* Of the partitions that have that node, the one with most real waiting says what size it has. */
static double
size_of_kind(const NodeComparer *comparer, const Machine *model, const double *sizes)
{
	double size = 1, most = -1;

	for (int i = 0; i < comparer->basis.partitions.entries.count; i++)
	{
		const Likeness *part = &comparer->parts[i];
		const char *name = part->partition;
		double waiting = part->jobs * fmax(part->observed, part->replayed);

		if (waiting > most &&
			machine_is_in(model, (Strings){&name, name && comparer->basis.has_partitions}))
		{
			most = waiting;
			size = sizes[i];
		}
	}
	return size;
}

static const double *
replay_resized(void *state, const Replayed *replayed, const double *sizes)
{
	NodeComparer *comparer = state;
	MemoryContext caller = MemoryContextSwitchTo(comparer->scratch);
	Scheduling scheduling = scenario_apply(scenario_of(comparer, replayed), comparer->present);
	NameTable kinds = node_kinds(comparer->unchanged.machines);

	for (int i = 0; i < kinds.entries.count; i++)
	{
		NodeKind *kind = node_kind_at(&kinds, i);

		kind->lacking = kind->count * (1 - size_of_kind(comparer, kind->model, sizes));
	}
	scheduling.machines = machines_resized(scheduling.machines, &kinds);
	scheduling.pool = pool_open(machines_pool(scheduling.machines, true));

	Site *site = site_under(comparer, &scheduling, replayed->policy);

	site->is_quiet = true;

	const double *means = node_replay_means(
		&comparer->basis,
		rerun_roughly(site, site_second_before(site, END_OF_REPLAY), comparer->can_start));

	MemoryContextSwitchTo(caller);
	MemoryContextReset(comparer->scratch);
	return means;
}

/* A slip in the last scenario shows before the first replay. */
static void
check_scenarios(const NodeComparer *comparer)
{
	MemoryContext caller = MemoryContextSwitchTo(comparer->scratch);

	for (int i = 1; i < comparer->scenarios.count; i++)
	{
		scenario_apply(&comparer->scenarios.items[i], comparer->present);
		MemoryContextReset(comparer->scratch);
	}
	MemoryContextSwitchTo(caller);
}

/* The baseline comes first, since the others go by its partitions. */
static void
replay_all(NodeComparer *comparer, const char *own)
{
	Strings policies = comparer->policies;
	Replayed baseline = replayed_new(comparer->scenarios.items[0].name, own, NULL);

	comparer->total = comparer->scenarios.count * policies.count;
	baseline.is_baseline = true;
	while (baseline.number < policies.count && strcmp(policies.items[baseline.number], own) != 0)
		baseline.number++;
	baseline.is_unasked = baseline.number == policies.count;

	int64 told = replay_once(comparer, baseline, 0);

	for (int number = 0; number < comparer->total; number++)
	{
		Replayed model = replayed_new(comparer->scenarios.items[number / policies.count].name,
									  policies.items[number % policies.count], NULL);

		model.number = number;
		if (number > 0 && number % policies.count == 0)
			told = 0;
		if (baseline.is_unasked || number != baseline.number)
			told = replay_once(comparer, model, told);
	}
}

/* The jobs of no partition come last. */
static int
compare_names(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) : (a == NULL) - (b == NULL);
}

static int
compare_replays(const void *first, const void *second, void *unused)
{
	const Replayed *a = first, *b = second;
	int order = compare_names(a->partition, b->partition);

	if (order == 0)
		order = b->is_unasked - a->is_unasked;
	return order != 0 ? order : a->number - b->number;
}

static void
give_likenesses(const NodeComparer *comparer, Replayed *baseline)
{
	const ReplayBasis *basis = &comparer->basis;
	NameEntry **sorted = name_table_sorted(&basis->partitions);

	for (int i = 0; i < basis->partitions.entries.count; i++)
	{
		const Likeness *part = &comparer->parts[sorted[i]->id];

		CHECK_FOR_INTERRUPTS();
		if (option_given(basis->question, OPTION_BY)
				? compare_names(part->partition, baseline->partition) == 0
				: basis_shows(basis, part->number))
			*vector_push(baseline->likenesses) = *part;
	}
	pfree(sorted);
}

static Strings
policies_to_replay(const Question *question, const char *own, Strings others)
{
	Strings typed = node_policies(question);
	VECTOR(const char *) policies = {0};

	if (typed.count > 0)
		return typed;
	*vector_push(policies) = own;
	for (int i = 0; i < others.count; i++)
		if (strcmp(others.items[i], own) != 0)
			*vector_push(policies) = others.items[i];
	return (Strings){policies.items, policies.count};
}

/* Partitions may share nodes and limits, so where the nodes have any, the jobs of all are replayed. */
static ReplayBasis
basis_of(Scheduling *scheduling, const Settings *settings)
{
	FinishedJobs *finished = finished_open(scheduling);
	ReplayBasis basis = {scheduling->question, .has_partitions = settings->partitions.count > 0,
						 .context = CurrentMemoryContext};

	finished->of_all_partitions = basis.has_partitions;
	basis.jobs = rerun_collect(finished, false);
	basis.shows_memory = !finished->has_bare &&
						 !jobs_without(scheduling->jobs, LIST_ROLES | ROLE_BIT(ROLE_JOB_MEMORY));
	basis.shows_gpus = !finished->has_bare &&
					   !jobs_without(scheduling->jobs, LIST_ROLES | ROLE_BIT(ROLE_JOB_GPUS));
	tell_of_missing_starts(basis.question, basis.jobs.without_start, basis.jobs.set->count);
	basis.past = rerun_go_back(scheduling, &basis.jobs);
	basis.partition_of = new_array(int, basis.jobs.set->count);
	name_table_init(&basis.partitions, 0);
	return basis;
}

Comparison
compare_on_nodes(Question *question, Strings others)
{
	Scheduling *scheduling = scheduling_open(question);
	Settings settings =
		settings_from_options(json_parse_argument(span_copy(scheduling->options), "options"));
	const char *own = node_policy_names[settings.policy];
	NodeComparer comparer = {
		basis_of(scheduling, &settings), scheduling, .scenarios = scenarios_of(question),
		.policies = policies_to_replay(question, own, others), .scratch = scratch_context()};
	const ReplayBasis *basis = &comparer.basis;

	comparer.can_start = new_array(bool, basis->jobs.set->count);
	comparer.unchanged = scenario_apply(comparer.scenarios.items, scheduling);
	check_scenarios(&comparer);
	replay_all(&comparer, scheduling->has_site ? own : usual_policy(comparer.policies));

	Replays replays = comparer.replays;

	if (replays.count == 0)
		refuse("there is no finished job to replay in partition %s",
			   option(question, OPTION_PARTITION));
	qsort_interruptible(replays.items, replays.count, sizeof(Replayed), compare_replays, NULL);
	for (int i = 0; i < replays.count; i++)
		if (replays.items[i].is_baseline)
			give_likenesses(&comparer, &replays.items[i]);
	for (int i = 0; i < replays.count && others.count > 0; i++)
		replays.items[i].scenario = NULL;
	replays_mark_losers(replays);
	gains_find(replays, &(Resizable){basis->partitions.entries.count, !basis->has_partitions,
									 replay_resized, &comparer});
	return (Comparison){replays, {basis->jobs.first, basis->jobs.last}};
}
