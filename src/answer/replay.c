/* fairshare_replay: the waits under each policy, on a machine that is only a count of processors. */
#include "answer/answers.h"

#include "answer/finished.h"
#include "answer/output/frame.h"
#include "answer/study.h"
#include "job/held.h"
#include "page/schedule_pages.h"
#include "sim/cpus/replay_sql.h"

static const Described labels[] = {{"policy", "policy"}, {NULL}};

static const Described gauges[] = {
	{"mean_wait", "Mean wait in seconds."},
	{"p95_wait", "Wait that 95% of jobs stay within."},
	{"max_wait", "Longest wait."},
	{"bounded_slowdown", "Mean bounded slowdown."},
	{"utilization", "Fraction of a resource in use."},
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

typedef struct Collector
{
	const FinishedJobs *finished;
	void *builder;
	const char *gpu_words;
} Collector;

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

/* Jobs of a file may be of another cluster than the database's. */
static int64
find_cpus(Question *question, const Jobs *jobs)
{
	if (option_given(question, OPTION_CPUS))
		return strtoll(option(question, OPTION_CPUS), NULL, 10);

	const Machines *machines =
		machines_open(question, jobs->pile ? NODES_IF_GIVEN : NODES_IF_THERE);
	int64 cpus = machines ? cpus_of_nodes(question, machines) : logged_cpus(jobs);

	if (cpus < 1)
		refuse("replay needs %s, the size of the machine, or its nodes %s",
			   option_name(question, OPTION_CPUS),
			   question->options.by_command ? "with --nodes" : "in the table \"nodes\"");
	return cpus;
}

static const char *
gpu_words(const Question *question)
{
	const char *way = "fairshare_replay_nodes";

	if (question->options.by_command)
		way = site_is_given(question) ||
					  (!question->files->pile && !option_given(question, OPTION_CPUS))
				  ? "--on-nodes"
				  : "--nodes FILE";
	return psprintf(
		"with GPUs, which a replay by processors ignores, so its waits may be far too short. Replay on nodes instead, with %s.",
		way);
}

/* Why a workload cannot hold it, or NULL. */
static const char *
omission_of(const FinishedJob *job)
{
	double cpus = job->record.amount;

	if (job->runtime > PG_INT32_MAX * USECS_PER_SEC)
		return "left out for a runtime over 68 years";
	if (isnan(cpus))
		return "left out for lack of an amount";
	return cpus <= 0 || cpus > PG_INT32_MAX
			   ? "left out for holding no cpus, or more than any machine has"
			   : NULL;
}

static bool
collect(const FinishedJob *job, void *state)
{
	const Collector *collector = state;
	const JobRecord *record = &job->record;
	const char *omission = omission_of(job);

	if (omission)
	{
		notes_add(collector->finished->notes, RERUN_LEFT_OUT, omission);
		return false;
	}
	if (job_held(record).core[RESOURCE_GPU] > 0)
		notes_add(collector->finished->notes, RERUN_ALTERED, collector->gpu_words);
	workload_add(
		collector->builder,
		&(JobRow){.id = collector->finished->keys.count,
				  .submitted = record->submitted,
				  .runtime = (double) job->runtime / USECS_PER_SEC,
				  .estimate = fmin((double) record->time_limit / USECS_PER_SEC, PG_INT32_MAX),
				  .cpus = (int64) ceil(record->amount),
				  .owner = record->owner.length > 0 ? record->owner : job->share,
				  .share = job->share});
	return true;
}

/* Each job comes with its position for an id, and ends with its rank. */
static void
put_in_order(Workload *workload, const RunKey *keys)
{
	SimJob *by_position = new_array(SimJob, workload->count);

	for (int i = 0; i < workload->count; i++)
		by_position[workload->jobs[i].id] = workload->jobs[i];
	for (int i = 0; i < workload->count; i++)
	{
		workload->jobs[i] = by_position[keys[i].position];
		workload->jobs[i].id = i;
	}
	pfree(by_position);
}

static const Workload *
workload_of(FinishedJobs *finished)
{
	const Jobs *jobs = finished->scheduling->jobs;
	Collector collector = {finished, workload_builder(), gpu_words(jobs->question)};

	finished_visit(finished, collect, &collector);
	if (finished->chosen == 0)
		caveat(jobs->question, "%s: no job was found", jobs_place(jobs, NO_COUNT));

	Workload *workload = workload_build(collector.builder);

	put_in_order(workload, finished->keys.items);
	return workload;
}

/* Resources are read only to warn of GPUs. With `cpus`, a database has shares only if their table is named. */
static void
prepare_replay(Question *question)
{
	Needs *needs = &question->needs;

	*needs = (Needs){FOR_REPLAY, .resources = true, .qos = true};
	needs->required =
		FILE_BIT(FILE_PAST) | (option_given(question, OPTION_CPUS) ? 0 : FILE_BIT(FILE_NODES));
	needs->site_files = needs->required;
	if (!(question->files->site && option_given(question, OPTION_CPUS)))
		needs->site_files |= FILE_BIT(FILE_SHARES);
	needs->window = period_named(period_wanted(question), question->now, session_timezone);
}

static void
give_replay(Reply *reply)
{
	Question *question = reply->question;
	const Shares *shares = shares_open(question);
	const ShareTree *tree = shares ? shares_now(shares) : NULL;
	const Jobs *jobs = jobs_open(question);
	FinishedJobs *finished = finished_open(&(Scheduling){question, jobs, shares, tree});

	jobs_require(jobs, ROLE_AMOUNT, "AllocTRES");

	int64 cpus = find_cpus(question, jobs);
	Strings policies = policies_or_all(option_items(question, OPTION_POLICIES), tree != NULL);
	const Workload *workload = workload_of(finished);

	if (reply->form == AS_HTML)
	{
		Frame frame = frame_of(question, "Scheduling policies", NULL, 0);

		return replay_page_write(&reply->text, &frame, workload, cpus, policies, tree);
	}
	emit_policies(reply->rows, workload, cpus, policies, tree);
	reply->metrics = &metrics;
	if (reply->form == AS_TEXT)
		print_table(reply, NULL, table);
}

const Answer replay_answer = {"fairshare_replay", REPLAY, .prepare = prepare_replay,
							  .give = give_replay};

ANSWER_FUNCTION(fairshare_replay, replay_answer);
