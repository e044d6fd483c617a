#include "answer/outcomes.h"

#include "answer/judgement.h"
#include "answer/output/aside.h"
#include "answer/output/frame.h"
#include "answer/rerun.h"
#include "common/display.h"
#include "common/json_text.h"
#include "page/schedule_pages.h"
#include "sim/nodes/schedule_sql.h"

#define OWN_COLUMNS                                                                                \
	"scenario policy nodes jobs unstarted mean_wait median_wait p95_wait max_wait bounded_slowdown observed_mean_wait observed_median_wait observed_p95_wait observed_max_wait cpu_utilization memory_utilization gpu_utilization other_utilization"

static const Described labels[] = {{"scenario", "scenario"}, {"policy", "policy"}, {NULL}};

static const Described gauges[] = {
	{"jobs", "Jobs that were replayed."},
	{"unstarted", "Those of them that never started."},
	{"mean_wait", "Mean wait in seconds."},
	{"median_wait", "Median wait."},
	{"p95_wait", "Wait that 95% of jobs stay within."},
	{"max_wait", "Longest wait."},
	{"bounded_slowdown", "Mean bounded slowdown."},
	{"observed_mean_wait", "Mean wait that the input shows, in seconds."},
	{"observed_median_wait", "Median wait that the input shows."},
	{"observed_p95_wait", "Wait that 95% of jobs stayed within in the input."},
	{"observed_max_wait", "Longest wait that the input shows."},
	JUDGEMENT_GAUGES,
	{NULL},
};

static const Described resource_labels[] = {
	{"scenario", "scenario"}, {"policy", "policy"}, {"resource", "resource"}, {NULL}};
static const Described resource_gauges[] = {{"utilization", "Fraction of a resource in use."},
											{NULL}};

static const Metrics metrics = {"fairshare_replay_", labels, gauges};
static const Metrics resource_metrics = {"fairshare_replay_", resource_labels, resource_gauges};

/* These have columns of their own, and come first. */
static const char *const usual_resources[] = {"cpu", "memory", "gpu"};

/* The text's columns before those of the resources. */
static const TextColumn wait_columns[] = {
	{"scenario"},
	{"nodes"},
	{"policy"},
	{"unstarted"},
	{"mean_wait", DURATION},
	{"median_wait", DURATION},
	{"p95_wait", DURATION},
};

#define WAIT_COLUMNS ((int) lengthof(wait_columns))

static bool
is_usual(const char *resource)
{
	for (size_t i = 0; i < lengthof(usual_resources); i++)
		if (strcmp(resource, usual_resources[i]) == 0)
			return true;
	return false;
}

static void
rows_waits(Rows *rows, WaitFigures waits)
{
	rows_float(rows, waits.mean);
	rows_float(rows, waits.median);
	rows_float(rows, waits.p95);
	rows_float(rows, waits.longest);
}

static void
emit_outcome(Rows *rows, const Replayed *outcome, const ReplayGroup *group)
{
	StringInfoData others;

	rows_text(rows, outcome->scenario);
	rows_text(rows, outcome->policy);
	rows_bigint(rows, (int64) outcome->nodes);
	rows_bigint(rows, (int64) outcome->jobs);
	rows_bigint(rows, (int64) outcome->unstarted);
	rows_waits(rows, outcome->waits);
	rows_float(rows, outcome->bounded_slowdown);
	rows_waits(rows, outcome->observed);
	for (size_t i = 0; i < lengthof(usual_resources); i++)
		rows_float(rows, replayed_utilization(outcome, usual_resources[i]));

	json_object_begin(&others);
	for (int i = 0; i < outcome->utilization.count; i++)
		if (!is_usual(outcome->utilization.items[i].name))
			json_write_float(&others, outcome->utilization.items[i].name,
							 outcome->utilization.items[i].weight);
	if (others.len > 1)
		rows_jsonb(rows, span_copy(json_object_finish(&others)));
	else
		rows_value(rows, NULL);
	rows_text(rows, outcome->partition);
	rows_judgement(rows, outcome, group);
	rows_text(rows, outcome->meaning);
	rows_emit(rows);
}

/* Each resource has a row of its own there, which the reply's metrics are then of. */
static void
write_gauges(Reply *reply, Replays outcomes)
{
	reply->metrics = &metrics;
	write_metrics(&reply->text, reply);

	reply->metrics = &resource_metrics;
	reply_other_rows(reply, "scenario policy resource partition", "utilization");
	for (const Replayed *outcome = outcomes.items; outcome < outcomes.items + outcomes.count;
		 outcome++)
		for (int i = 0; i < outcome->utilization.count && !outcome->is_unasked; i++)
		{
			rows_text(reply->rows, outcome->scenario);
			rows_text(reply->rows, outcome->policy);
			rows_text(reply->rows, outcome->utilization.items[i].name);
			rows_text(reply->rows, outcome->partition);
			rows_float(reply->rows, outcome->utilization.items[i].weight);
			rows_emit(reply->rows);
		}
}

static Strings
resources_of_group(const ReplayGroup *group)
{
	VECTOR(const char *) all = {0};
	VECTOR(const char *) names = {0};

	for_each_replayed(outcome, group)
		for (int i = 0; i < outcome->utilization.count; i++)
			*vector_push(all) = outcome->utilization.items[i].name;
	all.count = all.count > 0 ? sort_distinct(all.items, all.count) : 0;
	for (size_t k = 0; k < lengthof(usual_resources); k++)
		for (int i = 0; i < all.count; i++)
			if (strcmp(all.items[i], usual_resources[k]) == 0)
				*vector_push(names) = all.items[i];
	for (int i = 0; i < all.count; i++)
		if (!is_usual(all.items[i]))
			*vector_push(names) = all.items[i];
	return (Strings){names.items, names.count};
}

static void
emit_line(Rows *rows, const Replayed *outcome, Strings resources, bool is_observed)
{
	WaitFigures waits = is_observed ? outcome->observed : outcome->waits;

	rows_text(rows, is_observed ? "observed" : outcome->scenario);
	rows_text(rows, is_observed ? NULL : outcome->policy);
	rows_float(rows, is_observed ? NAN : outcome->nodes);
	rows_float(rows, is_observed ? NAN : outcome->unstarted);
	rows_float(rows, waits.mean);
	rows_float(rows, waits.median);
	rows_float(rows, waits.p95);
	for (int i = 0; i < resources.count; i++)
		rows_float(rows, is_observed ? NAN : replayed_utilization(outcome, resources.items[i]));
	rows_emit(rows);
}

static const char *
group_caption(const Question *question, const Replayed *first)
{
	const char *partition =
		option_given(question, OPTION_BY) ? first->partition : option(question, OPTION_PARTITION);
	const char *place = option_given(question, OPTION_BY) ? " in no partition" : "";

	if (partition)
		place = psprintf(" in partition %s", partition);
	return psprintf("Waits of " INT64_FORMAT " job%s%s, and the utilization of each resource:",
					(int64) first->jobs, first->jobs == 1 ? "" : "s", place);
}

static void
print_group(Reply *reply, const ReplayGroup *group)
{
	Strings resources = resources_of_group(group);
	TextColumn columns[MAX_RESULT_COLUMNS + 1] = {0};
	const char *numbers = "nodes unstarted mean_wait median_wait p95_wait";

	if (resources.count > MAX_RESULT_COLUMNS - WAIT_COLUMNS)
	{
		resources.count = MAX_RESULT_COLUMNS - WAIT_COLUMNS;
		caveat(reply->question, "the table has room for %d resources, and the CSV has all",
			   resources.count);
	}
	memcpy(columns, wait_columns, sizeof(wait_columns));

	/* A resource's column goes by its number, since its name may be any. */
	for (int i = 0; i < resources.count; i++)
	{
		columns[WAIT_COLUMNS + i] =
			(TextColumn){display_name(resources.items[i]), HUNDREDTHS, psprintf("%d", i)};
		numbers = psprintf("%s %d", numbers, i);
	}
	reply_other_rows(reply, "scenario policy", numbers);

	if (!isnan(group->baseline->observed.mean))
		emit_line(reply->rows, group->baseline, resources, true);
	for_each_replayed(outcome, group)
		if (!outcome->is_unasked)
			emit_line(reply->rows, outcome, resources, false);
	print_table(reply, group_caption(reply->question, group->baseline), columns);
}

static void
print_meanings(Reply *reply, const ReplayGroup *group)
{
	const char *last = NULL;

	for_each_replayed(each, group)
		if (each->meaning && each->scenario != last)
		{
			print_sentence(reply, psprintf("\"%s\" has %s.", each->scenario, each->meaning));
			last = each->scenario;
		}
	if (last)
		print_sentence(reply, "");
}

static void
print_text(Reply *reply, ReplayGroups groups, Period submitted)
{
	bool is_by_partition = option_given(reply->question, OPTION_BY);

	print_sentence(reply, psprintf("Jobs submitted %s", period_in_words(submitted)));
	print_sentence(reply, "");
	print_likenesses(reply, groups, is_by_partition);
	print_meanings(reply, groups.items);
	for_each_replay_group(group, groups)
	{
		print_group(reply, group);
		print_gains(reply, group, is_by_partition);
	}
}

static void
write_page(Reply *reply, Comparison comparison)
{
	Frame frame = frame_of(reply->question, "Scenarios", NULL, 0);

	scenario_page_write(&reply->text, &frame, comparison.replays,
						option_given(reply->question, OPTION_BY), comparison.submitted);
}

void
outcomes_give(Reply *reply, Comparison comparison)
{
	ReplayGroups groups = replay_groups(comparison.replays);

	for_each_replay_group(group, groups)
		for_each_replayed(outcome, group)
			if (!outcome->is_unasked)
				emit_outcome(reply->rows, outcome, group);
	if (!option_given(reply->question, OPTION_BY))
		reply->columns = OWN_COLUMNS " " JUDGEMENT_COLUMNS " meaning";
	if (reply->form == AS_TEXT)
		print_text(reply, groups, comparison.submitted);
	else if (reply->form == AS_HTML)
		write_page(reply, comparison);
	else if (reply->form == AS_PROMETHEUS)
		write_gauges(reply, comparison.replays);
}
