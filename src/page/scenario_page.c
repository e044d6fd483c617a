/* A comparison of replays on nodes, for all jobs or for those of each partition. */
#include "page/schedule_pages.h"

#define MOST_REPLAYS 2000
#define MOST_RESOURCES 8

/* `prefix` tells the observed waits from the replayed ones. */
static WaitFigures
read_waits(const JsonNode *row, const char *prefix, ColumnNeed mean_need)
{
	return (WaitFigures){
		.mean = row_seconds(row, psprintf("%smean_wait", prefix), mean_need),
		.median = row_seconds(row, psprintf("%smedian_wait", prefix), MAY_BE_ABSENT),
		.p95 = row_seconds(row, psprintf("%sp95_wait", prefix), MAY_BE_ABSENT),
		.longest = NAN,
	};
}

static Replayed
read_row(const JsonNode *row)
{
	const char *scenario = row_text(row, "scenario", MUST_BE_THERE);
	const char *partition = row_text(row, "partition", MAY_BE_ABSENT);
	const JsonNode *utilization = row_column(row, "utilization", MAY_BE_ABSENT);
	Replayed each = replayed_new(scenario ? scenario : "", row_text(row, "policy", MAY_BE_ABSENT),
								 partition && *partition ? partition : NULL);

	each.meaning = row_text(row, "meaning", MAY_BE_ABSENT);
	each.nodes = row_number(row, "nodes", MAY_BE_ABSENT);
	each.jobs = row_number(row, "jobs", MAY_BE_ABSENT);
	each.unstarted = row_number(row, "unstarted", MAY_BE_ABSENT);
	each.waits = read_waits(row, "", MUST_BE_THERE);
	each.observed = read_waits(row, "observed_", MAY_BE_ABSENT);
	each.least_gain = row_number(row, "least_gain", MAY_BE_ABSENT);
	each.most_gain = row_number(row, "most_gain", MAY_BE_ABSENT);
	if (!(each.least_gain <= each.most_gain))
		each.least_gain = each.most_gain = NAN;
	rows_foreach(resource, utilization ? json_expect(utilization, JSON_OBJECT)->first : NULL)
		*vector_push(each.utilization) = (NamedWeight){resource->key, given_number(resource)};
	*vector_push(each.likenesses) = (Likeness){
		each.partition, .jobs = 1, .replayed = each.waits.mean, .observed = each.observed.mean,
		.beside_free_room = row_number(row, "beside_free_room", MAY_BE_ABSENT)};
	return each;
}

static void
check_count(Replays replays)
{
	if (replays.count > MOST_REPLAYS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a page compares at most %d replays", MOST_REPLAYS));
}

typedef struct JobTotals
{
	double jobs;
	double unstarted;
} JobTotals;

static Span
replay_key(const Replayed *each)
{
	return span_of(psprintf("%s\n%s", each->scenario, each->policy ? each->policy : ""));
}

Replays
replays_of_rows(const JsonNode *rows, bool *is_by_partition)
{
	Replays replays = {0};
	NameTable totals; /* of each replay's groups */

	*is_by_partition = false;
	name_table_init(&totals, sizeof(JobTotals));
	rows_foreach(row, rows)
	{
		Replayed each = read_row(row);

		*vector_push(replays) = each;
		check_count(replays);
		*is_by_partition |= each.partition != NULL;

		JobTotals *own = name_payload(&totals, name_table_enter(&totals, replay_key(&each)));

		own->jobs += fmax(each.jobs, 0);
		own->unstarted += fmax(each.unstarted, 0);
	}
	for (Replayed *each = replays.items; each < replays.items + replays.count; each++)
	{
		const JobTotals *own = name_payload(&totals, name_table_find(&totals, replay_key(each)));

		each->all_jobs = own->jobs;
		each->all_unstarted = own->unstarted;
	}
	replays_mark_losers(replays);

	ReplayGroups groups = replay_groups(replays);

	for_each_replay_group(group, groups)
		replay_group_judge(group);
	return replays;
}

static void
add_waits(PageTable *table, const ReplayGroup *group, WaitFigures waits, double unstarted)
{
	table_wait(table, "Mean", group, waits.mean);
	table_wait(table, "Median", group, waits.median);
	table_wait(table, "95% within", group, waits.p95);
	table_figure(table, "Never start", unstarted > 0 ? number_words(unstarted) : "");
}

static void
write_waits(StringInfo out, const ReplayGroup *group)
{
	PageTable *table = table_new(NULL);

	if (!isnan(group->baseline->observed.mean))
	{
		table_row(table, "leaf");
		table_name(table, "Scenario", "observed", 0, NULL, "not replayed");
		add_waits(table, group, group->baseline->observed, 0);
		table_observed_bar(table, group);
	}
	for_each_replayed(each, group)
	{
		table_row(table, "branch");
		table_name(table, "Scenario", replayed_name(each, group), 0, NULL, NULL);
		if (each->is_unasked)
			add_waits(table, group, (WaitFigures){each->waits.mean, NAN, NAN}, 0);
		else
			add_waits(table, group, each->waits, each->unstarted);
		table_gain(table, group, each);
	}
	table_write(out, table);
}

static Strings
resources_of(const ReplayGroup *group)
{
	VECTOR(const char *) names = {0};

	for_each_replayed(each, group)
		for (int i = 0; i < each->utilization.count; i++)
			*vector_push(names) = each->utilization.items[i].name;
	return (Strings){names.items, names.count > 0 ? sort_distinct(names.items, names.count) : 0};
}

static void
write_utilization(StringInfo out, const ReplayGroup *group)
{
	Strings resources = resources_of(group);
	PageTable *table = table_new(NULL);

	if (resources.count == 0)
		return;
	appendStringInfoString(out, "<h3>How much of the nodes is in use</h3>\n");
	for_each_replayed(each, group)
	{
		if (each->is_unasked)
			continue;
		table_row(table, "leaf");
		table_name(table, "Scenario", replayed_name(each, group), 0, NULL, NULL);
		table_figure(table, "Nodes", number_words(each->nodes));
		for (int i = 0; i < Min(resources.count, MOST_RESOURCES); i++)
			table_figure(table, resources.items[i],
						 percent_words(replayed_utilization(each, resources.items[i])));
	}
	table_write(out, table);
	if (resources.count > MOST_RESOURCES)
		html_note(out, psprintf("Not in this table: %s.",
								count_words(resources.count - MOST_RESOURCES, "resource")));
}

static void
write_group(StringInfo out, const ReplayGroup *group, bool is_by_partition)
{
	const Replayed *baseline = group->baseline;
	const char *place = is_by_partition ? " in no partition" : "";

	if (baseline->partition)
		place = psprintf(" in partition %s", baseline->partition);
	if (!isnan(baseline->jobs))
		place = psprintf(" of %s%s", count_words(baseline->jobs, "job"), place);
	html_heading(out, NULL, psprintf("Waits%s", place), NULL);
	write_waits(out, group);
	write_utilization(out, group);
}

static void
write_meanings(StringInfo out, const ReplayGroup *group)
{
	const char *last = NULL;

	for_each_replayed(each, group)
	{
		if (each->meaning == NULL || (last && strcmp(last, each->scenario) == 0))
			continue;
		if (last == NULL)
			html_heading(out, NULL, "What the scenarios are", NULL);
		appendStringInfo(out, "<p><b>%s</b> has %s.</p>\n", html_text(each->scenario),
						 html_text(each->meaning));
		last = each->scenario;
	}
}

void
scenario_page_write(StringInfo out, const Frame *frame, Replays replays, bool is_by_partition,
					Period submitted)
{
	ReplayGroups groups = replay_groups(replays);
	Sentences origin = {0};

	check_count(replays);
	if (!period_is_empty(submitted))
		frame_say_submitted(frame, submitted, &origin);
	say(&origin, "Each job runs again for as long as it ran.");
	replays_begin_page(out, frame, groups, is_by_partition, &origin);
	if (groups.count > 0)
		write_meanings(out, groups.items);
	for_each_replay_group(group, groups)
		write_group(out, group, is_by_partition);
	if (groups.count > 0)
		write_policies_explained(out, groups.items);
	page_end(out, frame);
}
