#include "answer/outcomes.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "answer/output/frame.h"
#include "common/display.h"
#include "common/json_text.h"
#include "page/schedule_pages.h"
#include "sim/nodes/schedule_sql.h"

#define COLUMNS                                                                                    \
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

#define for_each_outcome(outcome, outcomes)                                                        \
	for (const Outcome *(outcome) = (outcomes).items;                                              \
		 (outcome) < (outcomes).items + (outcomes).count; (outcome)++)

/* NaN if it has none of that resource. */
static double
outcome_utilization(const Outcome *outcome, const char *resource)
{
	for (int i = 0; i < outcome->utilization.count; i++)
		if (strcmp(outcome->utilization.items[i].name, resource) == 0)
			return outcome->utilization.items[i].weight;
	return NAN;
}

static bool
is_usual(const char *resource)
{
	for (size_t i = 0; i < lengthof(usual_resources); i++)
		if (strcmp(resource, usual_resources[i]) == 0)
			return true;
	return false;
}

/* The jobs of no partition come last. */
static int
compare_partitions(const Outcome *a, const Outcome *b)
{
	if (a->partition && b->partition)
		return strcmp(a->partition, b->partition);
	return (a->partition == NULL) - (b->partition == NULL);
}

static int
compare_outcomes(const void *first, const void *second, void *unused)
{
	const Outcome *a = first, *b = second;
	int order = compare_partitions(a, b);

	return order != 0 ? order : a->order - b->order;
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
emit_outcome(Rows *rows, const Outcome *outcome)
{
	StringInfoData others;

	rows_text(rows, outcome->scenario);
	rows_text(rows, outcome->policy);
	rows_bigint(rows, outcome->nodes);
	rows_bigint(rows, outcome->jobs);
	rows_bigint(rows, outcome->unstarted);
	rows_waits(rows, outcome->waits);
	rows_float(rows, outcome->bounded_slowdown);
	rows_waits(rows, outcome->observed);
	for (size_t i = 0; i < lengthof(usual_resources); i++)
		rows_float(rows, outcome_utilization(outcome, usual_resources[i]));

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
	rows_emit(rows);
}

/* The columns that `texts` names are of text, and the others numbers. */
static void
replace_rows(Reply *reply, Strings names, uint32 texts)
{
	TupleDesc columns = CreateTemplateTupleDesc(names.count);

	for (int i = 0; i < names.count; i++)
		TupleDescInitEntry(columns, (AttrNumber) (i + 1), names.items[i],
						   texts >> i & 1 ? TEXTOID : FLOAT8OID, -1, 0);
	tuplestore_end(reply->rows->result->setResult);
	reply->rows = rows_new(columns);
}

/* Each resource has a row of its own there, which the reply's metrics are then of. */
static void
write_gauges(Reply *reply, Outcomes outcomes)
{
	const char *names[] = {"utilization", "scenario", "policy", "resource", "partition"};

	reply->metrics = &metrics;
	write_metrics(&reply->text, reply);

	reply->metrics = &resource_metrics;
	replace_rows(reply, (Strings){names, lengthof(names)}, ~1U);
	for_each_outcome(outcome, outcomes) for (int i = 0; i < outcome->utilization.count; i++)
	{
		rows_float(reply->rows, outcome->utilization.items[i].weight);
		rows_text(reply->rows, outcome->scenario);
		rows_text(reply->rows, outcome->policy);
		rows_text(reply->rows, outcome->utilization.items[i].name);
		rows_text(reply->rows, outcome->partition);
		rows_emit(reply->rows);
	}
}

static Strings
resources_of_group(Outcomes group)
{
	VECTOR(const char *) all = {0};
	VECTOR(const char *) names = {0};

	for_each_outcome(outcome, group) for (int i = 0; i < outcome->utilization.count; i++) *
		vector_push(all) = outcome->utilization.items[i].name;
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
emit_line(Rows *rows, const Outcome *outcome, Strings resources, bool is_observed)
{
	WaitFigures waits = is_observed ? outcome->observed : outcome->waits;

	rows_text(rows, is_observed ? "observed" : outcome->scenario);
	rows_float(rows, is_observed ? NAN : (double) outcome->nodes);
	rows_text(rows, is_observed ? NULL : outcome->policy);
	rows_float(rows, is_observed ? NAN : (double) outcome->unstarted);
	rows_float(rows, waits.mean);
	rows_float(rows, waits.median);
	rows_float(rows, waits.p95);
	for (int i = 0; i < resources.count; i++)
		rows_float(rows, is_observed ? NAN : outcome_utilization(outcome, resources.items[i]));
	rows_emit(rows);
}

static const char *
group_caption(const Question *question, const Outcome *first)
{
	const char *partition =
		option_given(question, OPTION_BY) ? first->partition : option(question, OPTION_PARTITION);
	const char *place = option_given(question, OPTION_BY) ? " in no partition" : "";

	if (partition)
		place = psprintf(" in partition %s", partition);
	return psprintf("Waits of " INT64_FORMAT " job%s%s, and the utilization of each resource:",
					first->jobs, first->jobs == 1 ? "" : "s", place);
}

static void
print_group(Reply *reply, Outcomes group)
{
	Strings resources = resources_of_group(group);
	TextColumn columns[MAX_RESULT_COLUMNS + 1] = {0};
	const char *names[MAX_RESULT_COLUMNS] = {0};

	if (resources.count > MAX_RESULT_COLUMNS - WAIT_COLUMNS)
	{
		resources.count = MAX_RESULT_COLUMNS - WAIT_COLUMNS;
		caveat(reply->question, "the table has room for %d resources, and the CSV has all",
			   resources.count);
	}
	memcpy(columns, wait_columns, sizeof(wait_columns));
	for (int i = 0; i < resources.count; i++)
		columns[WAIT_COLUMNS + i] =
			(TextColumn){display_name(resources.items[i]), HUNDREDTHS, psprintf("%d", i)};
	for (int i = 0; columns[i].heading; i++)
		names[i] = columns[i].column ? columns[i].column : columns[i].heading;
	replace_rows(reply, (Strings){names, WAIT_COLUMNS + resources.count}, 1 << 0 | 1 << 2);

	if (!isnan(group.items[0].observed.mean))
		emit_line(reply->rows, group.items, resources, true);
	for_each_outcome(outcome, group) emit_line(reply->rows, outcome, resources, false);
	print_table(reply, group_caption(reply->question, group.items), columns);
}

static void
print_text(Reply *reply, Outcomes outcomes, const RerunJobs *jobs)
{
	print_sentence(
		reply, psprintf("Jobs submitted %s", period_in_words((Period){jobs->first, jobs->last})));
	print_sentence(reply, "");
	for (int start = 0, end = 0; start < outcomes.count; start = end)
	{
		while (end < outcomes.count &&
			   compare_partitions(&outcomes.items[start], &outcomes.items[end]) == 0)
			end++;
		print_group(reply, (Outcomes){outcomes.items + start, end - start});
	}
}

static void
write_figure(StringInfo json, const char *key, double value)
{
	if (isnan(value))
		json_write_string(json, key, NULL);
	else
		json_write_float(json, key, value);
}

static void
write_waits(StringInfo json, const char *prefix, WaitFigures waits)
{
	write_figure(json, psprintf("%smean_wait", prefix), waits.mean);
	write_figure(json, psprintf("%smedian_wait", prefix), waits.median);
	write_figure(json, psprintf("%sp95_wait", prefix), waits.p95);
}

/* The page takes its rows as schedule_replay_page does. */
static void
write_page(Reply *reply, Outcomes outcomes, const RerunJobs *jobs)
{
	Frame frame = frame_of(reply->question, "Scenarios", NULL, 0);
	StringInfoData json;

	initStringInfo(&json);
	appendStringInfoChar(&json, '[');
	for_each_outcome(outcome, outcomes)
	{
		json_write_open(&json, NULL, '{');
		json_write_string(&json, "scenario", outcome->scenario);
		json_write_string(&json, "policy", outcome->policy);
		json_write_string(&json, "partition", outcome->partition);
		json_write_integer(&json, "nodes", outcome->nodes);
		json_write_integer(&json, "jobs", outcome->jobs);
		json_write_integer(&json, "unstarted", outcome->unstarted);
		write_waits(&json, "", outcome->waits);
		write_waits(&json, "observed_", outcome->observed);
		json_write_open(&json, "utilization", '{');
		for (int i = 0; i < outcome->utilization.count; i++)
			json_write_float(&json, outcome->utilization.items[i].name,
							 outcome->utilization.items[i].weight);
		appendStringInfoString(&json, "}}");
	}
	appendStringInfoChar(&json, ']');
	scenario_page_write(&reply->text, &frame, given_rows(json_parse_argument(json.data, "results")),
						(Period){jobs->first, jobs->last});
}

void
outcomes_give(Reply *reply, Outcomes outcomes, const RerunJobs *jobs)
{
	qsort_interruptible(outcomes.items, outcomes.count, sizeof(Outcome), compare_outcomes, NULL);
	for_each_outcome(outcome, outcomes) emit_outcome(reply->rows, outcome);
	reply->columns = option_given(reply->question, OPTION_BY) ? COLUMNS " partition" : COLUMNS;
	if (reply->form == AS_TEXT)
		print_text(reply, outcomes, jobs);
	else if (reply->form == AS_HTML)
		write_page(reply, outcomes, jobs);
	else if (reply->form == AS_PROMETHEUS)
		write_gauges(reply, outcomes);
}
