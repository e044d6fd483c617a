/* fairshare_tune: the weights that give shares their targets, or why none do. */
#include "answer/answers.h"

#include "answer/asked.h"
#include "answer/rerun.h"
#include "answer/sacctmgr.h"
#include "answer/study.h"
#include "answer/tune_targets.h"
#include "common/json_text.h"
#include "sim/nodes/rerun.h"
#include "sim/nodes/schedule_sql.h"

static const Described labels[] = {{"name", "share"}, {NULL}};

static const Described gauges[] = {
	{"weight", "A share's weight."},
	{"tuned_weight", "The weight that comes nearest to the targets."},
	{"target", "Percent that it is to get."},
	{"delivered", "Percent that it gets in a replay under the tuned weights."},
	{NULL},
};

static const Metrics metrics = {"fairshare_tune_", labels, gauges};

static bool
nodes_are_named(const Question *question)
{
	return option_given(question, OPTION_NODES) || option_given(question, OPTION_NODES_TABLE);
}

/* NO_COUNT if the machine is its nodes. */
static int64
cpus_of_machine(const Question *question, const Jobs *jobs)
{
	if (option_given(question, OPTION_CPUS))
		return strtoll(option(question, OPTION_CPUS), NULL, 10);
	if (nodes_are_named(question) || site_is_given(question))
		return NO_COUNT;

	int64 cpus = logged_cpus(jobs);

	if (cpus == NO_COUNT && option_given(question, OPTION_THROWAWAY))
		refuse("tune needs the machine: give --nodes, --cpus, --slurm or --site");
	return cpus;
}

/* A site's priorities and limits still hold on it. */
static void
use_one_node(Scheduling *scheduling, int64 cpus)
{
	ResourceReader reader = {&resources_type};
	Machines *machines = palloc0(sizeof(Machines));
	Resources *total = palloc(sizeof(Resources));

	resource_read_number(&reader, RESOURCE_CPU, (double) cpus);
	*total = *resource_read_finish(&reader);
	machines->source = option_name(scheduling->question, OPTION_CPUS);
	*vector_push(machines->list) = (Machine){"all", .total = total, .service = IN_SERVICE};

	scheduling_use(scheduling, machines);
	scheduling->options = json_overlay(scheduling->options, "partitions", span_of("{}"));
	scheduling->pool = pool_open(machines_pool(machines, false));
}

/* An open period ends with the last submission: after that the queue drains, and each share gets what it submitted under any weights. */
static Period
period_of_targets(const Question *question, Period named, const RerunJobs *jobs)
{
	Period during = {Max(named.start, jobs->first), named.end};

	if (!option_given(question, OPTION_PERIOD) || named.end == DT_NOEND)
		during.end = Min(during.end, jobs->last);
	if (during.start >= during.end)
		refuse(
			"all jobs were submitted at once, or before the period. Say with %s FROM..TO when the targets are to hold.",
			option_name(question, OPTION_PERIOD));
	return during;
}

static bool
is_limited_by(const TunedShare *tuned, int count, const char *cause)
{
	for (int share = 0; share < count; share++)
		if (tuned[share].limited_by &&
			(cause == NULL || strcmp(tuned[share].limited_by, cause) == 0))
			return true;
	return false;
}

/* A share whose jobs came last would seem to have submitted nothing. */
static void
check_period_length(Question *question, const JobSet *set, Period during)
{
	double within = 0, all = 0;

	for (const StoredJob *job = set->stored->jobs; job < set->stored->jobs + set->stored->count;
		 job++)
	{
		Resources request;

		CHECK_FOR_INTERRUPTS();
		resources_unpack(stored_part(set, job, SHARED_REQUEST), &request);

		double cpus = (double) request.core[RESOURCE_CPU];

		within +=
			cpus *
			fmax(seconds_between(Max(job->started, during.start), Min(job->ended, during.end)), 0);
		all += cpus * seconds_between(job->started, job->ended);
	}
	if (within < all / 2)
		caveat(
			question,
			"the targets are for the time until the last submission, which has only %.0f%% of the work. Give a longer one with %s.",
			100 * within / all, option_name(question, OPTION_PERIOD));
}

static void
print_changes(Reply *reply, const ShareTree *tree, const Tuning *tuning)
{
	const TunedShare *tuned = tuning->shares;
	bool is_met = !is_limited_by(tuned, tree->count, NULL), any = false;

	if (tuning->replays == 0)
		return print_sentence(
			reply, "No weights meet the targets. The demand tells that, with no replay.");
	for (int share = 0; share < tree->count; share++)
	{
		if (!weight_is_changed(tree, tuned, share))
			continue;
		if (!any)
			print_sentence(
				reply, is_met ? "Set the weight of"
							  : "No weights meet the targets. To come nearest, set the weight of");
		any = true;
		print_sentence(reply, psprintf("  %s from %s to %s", share_name(tree, share),
									   float_text(tree->nodes[share].weight),
									   float_text(tuned[share].weight)));
	}
	if (!any)
		print_sentence(
			reply, is_met ? "The weights can stay as they are."
						  : "No weights meet the targets, or come nearer than the present ones.");
}

/* Halves go to the even digit, as they do in `detail`. */
static const char *
delivered_words(const TunedShare *tuned, bool was_replayed)
{
	if (!isnan(tuned->delivered))
		return psprintf("%s%.1f%%", was_replayed ? "" : "about ", tuned->delivered);
	if (tuned->at_least < 0.05)
		return psprintf("at most %.1f%%", tuned->at_most);
	return psprintf("%.1f%% to %.1f%%", tuned->at_least, tuned->at_most);
}

static void
print_verdicts(Reply *reply, const ShareTree *tree, const Tuning *tuning)
{
	const TunedShare *tuned = tuning->shares;

	for (int share = 0; share < tree->count; share++)
		if (!isnan(tuned[share].target))
			print_sentence(
				reply, psprintf("  %s gets %s, for a target of %s%%.%s%s", share_name(tree, share),
								delivered_words(&tuned[share], tuning->replays > 0),
								float_text(tuned[share].target), tuned[share].detail ? " " : "",
								tuned[share].detail ? tuned[share].detail : ""));
}

static void
print_commands(Reply *reply, const char *const *commands, int count, bool has_site)
{
	bool any = false;

	for (int share = 0; share < count; share++)
	{
		if (commands[share] == NULL)
			continue;
		if (!any)
		{
			print_sentence(reply, "");
			print_sentence(
				reply,
				"These commands set that in Slurm, as whole numbers in the same proportions. None has been run.");
		}
		any = true;
		print_sentence(reply, psprintf("  %s", commands[share]));
	}
	if (any && !has_site)
		print_sentence(
			reply,
			psprintf(
				"In the replays, shares took turns by what they ran at the moment, while Slurm goes by past usage. For weights that hold there, give %s.",
				site_advice(reply->question)));
}

static void
give_tuned(Reply *reply, const Site *site, const Tuning *tuning, Period during,
		   const Scheduling *scheduling)
{
	const ShareTree *tree = site->tree;
	const TunedShare *tuned = tuning->shares;
	const char **commands = scheduling->shares == NULL || is_limited_by(tuned, tree->count, NULL)
								? new_array(const char *, tree->count)
								: sacctmgr_commands(reply->question, tree, tuned);

	for (int share = 0; share < tree->count; share++)
	{
		rows_tuned(reply->rows, tree, tuned, share);
		rows_float(reply->rows, tuned[share].submitted);
		rows_float(reply->rows, tuned[share].at_least);
		rows_float(reply->rows, tuned[share].at_most);
		rows_integer(reply->rows, tuning->replays);
		rows_text(reply->rows, commands[share]);
		rows_emit(reply->rows);
	}
	reply->metrics = &metrics;
	if (reply->form != AS_TEXT)
		return;
	print_changes(reply, tree, tuning);
	print_sentence(reply, "");
	print_sentence(reply,
				   psprintf("Of the %s time %s%s:", site->settings.resource,
							tuning->replays > 0 ? "in a replay " : "", period_in_words(during)));
	print_verdicts(reply, tree, tuning);
	print_commands(reply, commands, tree->count, scheduling->has_site);
}

static void
prepare_tune(Question *question)
{
	targets_of(question);
	if (option_given(question, OPTION_CPUS) && nodes_are_named(question))
		refuse("give %s or nodes, not both", option_name(question, OPTION_CPUS));
	if (resources_asked_for(question).count > 1)
		refuse("tune takes one resource");
	scheduling_needs(question, FILE_PAST);
}

/* Returns whether it is just a count of cpus. */
static bool
open_machine(Scheduling *scheduling)
{
	Question *question = scheduling->question;
	const char *resource = resources_asked_for(question).items[0];
	int64 cpus = cpus_of_machine(question, scheduling->jobs);
	StringInfoData json;

	if (cpus != NO_COUNT && strcmp(resource, "cpu") != 0)
		refuse("%s %s needs the nodes, and not a count of cpus",
			   option_name(question, OPTION_RESOURCE), option(question, OPTION_RESOURCE));
	if (cpus != NO_COUNT)
		use_one_node(scheduling, cpus);
	else
		scheduling_use(scheduling, machines_open(question, NODES_REQUIRED));

	json_object_begin(&json);
	json_write_string(&json, "resource", resource);
	rerun_set_options(scheduling, span_copy(json_object_finish(&json)));
	return cpus != NO_COUNT;
}

static void
give_tune(Reply *reply)
{
	Question *question = reply->question;
	Scheduling *scheduling = scheduling_begin(question);
	const Jobs *input = scheduling->jobs;

	require_shares_of_jobs(input);

	bool only_cpus = open_machine(scheduling);
	FinishedJobs *finished = finished_open(scheduling);
	RerunJobs jobs = rerun_collect(finished, only_cpus);

	if (scheduling->tree == NULL)
	{
		tell_of_no_tree(question);
		scheduling->tree = shares_now(shares_alike(question, &finished->shares));
	}

	const ShareUsage *targets = targets_in(question, scheduling->tree);
	Period during = period_of_targets(question, finished->period, &jobs);

	rerun_go_back(scheduling, &jobs);

	Site *site = scheduling_site(scheduling, jobs.set, NULL, 0);
	Tuning tuning =
		tune_weights(site, targets, during, jobs.without_start == 0 ? STARTS_ARE_REAL : 0);

	/* A share whose jobs are too large for the machine would seem to have submitted little. */
	unstarted_tell(&tuning.unstarted, scheduling, site, "in the replay, and no work is counted");
	if (!option_given(question, OPTION_PERIOD) &&
		is_limited_by(tuning.shares, site->tree->count, "demand"))
		check_period_length(question, site->set, during);
	give_tuned(reply, site, &tuning, during, scheduling);
}

const Answer tune_answer = {"fairshare_tune", TUNE, .prepare = prepare_tune, .give = give_tune};

ANSWER_FUNCTION(fairshare_tune, tune_answer);
