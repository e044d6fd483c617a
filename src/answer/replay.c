/*
 * fairshare_replay: the waits under each policy. The machine is a count of processors, unless its nodes are known
 * and such a count would miss GPUs, outages or reservations.
 */
#include "answer/answers.h"

#include "answer/asked.h"
#include "answer/comparison.h"
#include "answer/judgement.h"
#include "answer/output/frame.h"
#include "answer/past_nodes.h"
#include "page/schedule_pages.h"

static const Described labels[] = {{"policy", "policy"}, {NULL}};

static const Described gauges[] = {
	{"mean_wait", "Mean wait in seconds."},
	{"p95_wait", "Wait that 95% of jobs stay within."},
	{"max_wait", "Longest wait."},
	{"bounded_slowdown", "Mean bounded slowdown."},
	{"utilization", "Fraction of a resource in use."},
	JUDGEMENT_GAUGES,
	{NULL},
};

static const Metrics metrics = {"fairshare_replay_", labels, gauges};

static const char *
to_thousandths(const RowCursor *cursor, const char *text, const Reply *reply)
{
	return text ? rounded_text(strtod(text, NULL), 3, false) : NULL;
}

static const TextColumn table[] = {
	{"policy"},
	{"jobs"},
	{"unstarted"},
	{"mean_wait", DURATION},
	{"p95_wait", DURATION},
	{"max_wait", DURATION},
	{"bounded_slowdown", HUNDREDTHS},
	{"utilization", .rewrite = to_thousandths},
	{NULL},
};

/* Those of all nodes in the chosen partitions, whatever their state today. */
static int64
cpus_of_nodes(const Question *question, const Machines *machines)
{
	double cpus = 0;

	for_each_machine(machine, machines)
		if (machine->total && machine_is_in(machine, option_items(question, OPTION_PARTITION)))
			cpus += resource_in_units("cpu", machine->total->core[RESOURCE_CPU]);
	return (int64) fmin(rint(cpus), 1e18);
}

/* Jobs of a file may be of another cluster than the database's. NULL if the machine is only a count. */
static const Machines *
find_machines(Question *question, const Jobs *jobs)
{
	if (option_given(question, OPTION_CPUS))
		return NULL;
	return machines_open(question, jobs->pile ? NODES_IF_GIVEN : NODES_IF_THERE);
}

static int64
find_cpus(const Question *question, const Jobs *jobs, const Machines *machines)
{
	if (option_given(question, OPTION_CPUS))
		return strtoll(option(question, OPTION_CPUS), NULL, 10);

	int64 cpus = machines ? cpus_of_nodes(question, machines) : logged_cpus(jobs);

	if (cpus < 1)
		refuse("replay needs %s, the size of the machine, or its nodes %s",
			   option_name(question, OPTION_CPUS),
			   spelt_for(question, "with --nodes", "in the table \"nodes\""));
	return cpus;
}

/* How many of the policies that are named are not among these. */
static int
count_other_policies(const Question *question, const char *const *names)
{
	Strings typed = option_items(question, OPTION_POLICIES);
	int count = typed.count;

	for (int i = 0; i < typed.count; i++)
		for (const char *const *name = names; *name; name++)
			count -= strcmp(typed.items[i], *name) == 0;
	return count;
}

/* Whether a count of processors would miss something, and no policy that only it has is asked for. */
static bool
needs_nodes(FinishedJobs *finished, const Machines *machines)
{
	const Jobs *jobs = finished->scheduling->jobs;
	const Question *question = jobs->question;
	bool has_gpus = false;

	if (machines == NULL || count_other_policies(question, node_policy_names) > 0)
		return false;
	if (count_other_policies(question, (const char *const[]){"slurm", NULL}) <
		option_items(question, OPTION_POLICIES).count)
		return true;
	for_each_machine(machine, machines)
		has_gpus |= machine->total && machine->total->core[RESOURCE_GPU] > 0;

	Glance glance = finished_glance(finished);

	if (glance.during.start > glance.during.end)
		return false;
	return (has_gpus && glance.holds_gpus) ||
		   past_nodes(jobs, machines, glance.during)->is_eventful;
}

/* The one by processors that is nearest to a site's own; NULL without a site. */
static const char *
policy_of_site(Question *question)
{
	if (!site_is_given(question) || option_given(question, OPTION_CPUS))
		return NULL;

	const char *scheduler = controller_setting(question, "SchedulerType");

	return scheduler && strstr(scheduler, "builtin") ? "fcfs" : "easy";
}

/* Without nodes, resources are read only to warn of GPUs. With `cpus`, a database has shares only if their table is named. */
static void
prepare_replay(Question *question)
{
	Needs *needs = &question->needs;

	refuse_both(question, OPTION_CPUS, OPTION_NODES_TABLE);
	if (site_is_given(question) && !option_given(question, OPTION_CPUS))
	{
		scheduling_needs(question, FILE_PAST);
		needs->required |= FILE_BIT(FILE_NODES);
		return;
	}
	*needs = (Needs){FOR_REPLAY, .resources = true, .qos = true};
	needs->required = needs->site_files = FILE_BIT(FILE_PAST);
	if (!question->files->site)
		needs->site_files |= FILE_BIT(FILE_SHARES);
	needs->window = window_wanted(question);
}

static void
emit_policy(Rows *rows, const Replayed *each, const ReplayGroup *group, bool is_on_nodes)
{
	rows_text(rows, each->policy);
	rows_bigint(rows, (int64) each->jobs);
	rows_bigint(rows, (int64) each->unstarted);
	rows_float(rows, each->waits.mean);
	rows_float(rows, each->waits.p95);
	rows_float(rows, each->waits.longest);
	rows_float(rows, each->bounded_slowdown);
	rows_float(rows, replayed_utilization(each, "cpu"));
	rows_float(rows, each->makespan);
	rows_text(rows, is_on_nodes ? "nodes" : "processors");
	rows_float(rows, group->baseline->observed.mean);
	rows_judgement(rows, each, group);
	rows_emit(rows);
}

static void
give_policies(Reply *reply, Comparison comparison, const char *machine, bool is_on_nodes)
{
	ReplayGroups groups = replay_groups(comparison.replays);
	const ReplayGroup *group = groups.items;

	if (reply->form == AS_HTML)
	{
		Frame frame = frame_of(reply->question, "Scheduling policies", NULL, 0);

		return policy_page_write(&reply->text, &frame, comparison.replays, machine,
								 comparison.submitted);
	}
	for_each_replayed(each, group)
		if (!each->is_unasked)
			emit_policy(reply->rows, each, group, is_on_nodes);
	reply->metrics = &metrics;
	if (reply->form != AS_TEXT)
		return;
	if (group->baseline->jobs > 0)
		print_likenesses(reply, groups, false);
	print_table(reply, is_on_nodes ? psprintf("On %s:", machine) : NULL, table);
	print_gains(reply, group, false);
}

/* Unasked, `conservative` is left out: it looks at the whole queue after every job. */
static void
give_on_nodes(Reply *reply)
{
	const char *others[] = {"easy", "sjbf", "fcfs"};

	scheduling_needs(reply->question, FILE_PAST);

	Comparison comparison = compare_on_nodes(reply->question, (Strings){others, lengthof(others)});

	give_policies(reply, comparison,
				  psprintf("%s, with their memory and GPUs",
						   count_words(comparison.replays.items->nodes, "node")),
				  true);
}

static void
give_replay(Reply *reply)
{
	Question *question = reply->question;
	const Shares *shares = shares_open(question);
	const ShareTree *tree = shares ? shares_now(shares) : NULL;
	const Jobs *jobs = jobs_open(question);
	FinishedJobs *finished = finished_open(&(Scheduling){question, jobs, shares, tree});
	const Machines *machines = find_machines(question, jobs);

	if (needs_nodes(finished, machines))
		return give_on_nodes(reply);
	jobs_require(jobs, ROLE_AMOUNT, "AllocTRES");

	int64 cpus = find_cpus(question, jobs, machines);
	Strings policies = policies_or_all(option_items(question, OPTION_POLICIES), tree != NULL);

	give_policies(reply, compare_on_cpus(finished, cpus, policies, policy_of_site(question)),
				  processors_words(cpus, tree != NULL), false);
}

const Answer replay_answer = {"fairshare_replay", REPLAY, .prepare = prepare_replay,
							  .give = give_replay};

ANSWER_FUNCTION(fairshare_replay, replay_answer);
