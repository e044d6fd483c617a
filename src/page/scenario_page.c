/* A comparison of replays on nodes. In each partition, the first is what the others are set against. */
#include "page/schedule_pages.h"

#include "page/table.h"
#include "page/words.h"

#define MOST_REPLAYS 2000
#define MOST_RESOURCES 8

/* Of more partitions, the findings tell only these. */
#define MOST_TOLD 4

typedef struct Replay
{
	const JsonNode *row;
	const char *partition; /* empty for all */
	const char *name;
	double mean;
} Replay;

typedef struct Group
{
	const Replay *first;
	const Replay *end;
} Group;

typedef VECTOR(Replay) Replays;

/* The policy is named only where it varies. */
static Replays
read_replays(const JsonNode *rows)
{
	Replays replays = {0};
	bool policies_differ = false;

	rows_foreach(row, rows)
	{
		const char *policy = row_text(row, "policy", false),
				   *first = row_text(rows, "policy", false);

		policies_differ |= policy && first && strcmp(policy, first) != 0;
	}
	rows_foreach(row, rows)
	{
		const char *name = row_text(row, "scenario", true),
				   *policy = row_text(row, "policy", false);
		const char *partition = row_text(row, "partition", false);

		name = name ? name : "";
		*vector_push(replays) =
			(Replay){row, partition ? partition : "",
					 policies_differ && policy ? psprintf("%s, %s", name, policy) : name,
					 row_seconds(row, "mean_wait", true)};
	}
	if (replays.count > MOST_REPLAYS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a page compares at most %d replays", MOST_REPLAYS));
	return replays;
}

static Group
group_from(const Replays *replays, const Replay *first)
{
	Group group = {first, first};

	while (group.end < replays->items + replays->count &&
		   strcmp(group.end->partition, first->partition) == 0)
		group.end++;
	return group;
}

static void
say_group(Group group, Sentences *summary)
{
	const Replay *base = group.first, *best = base;
	double observed = row_seconds(base->row, "observed_mean_wait", false);
	const char *opening =
		*base->partition ? psprintf("In partition %s the", base->partition) : "The";

	if (isnan(base->mean))
		return;
	for (const Replay *each = base; each < group.end; each++)
		if (each->mean < best->mean)
			best = each;
	say(summary, "%s mean wait is %s in the replay \"%s\"%s.", opening, seconds_words(base->mean),
		base->name,
		isnan(observed) ? "" : psprintf(", and really was %s", seconds_words(observed)));
	if (is_shorter(best->mean, base->mean))
		say(summary, "It is shortest with \"%s\": %s, which is %s.", best->name,
			seconds_words(best->mean), change_words(best->mean, base->mean));
	else if (group.end > base + 1)
		say(summary, "No other scenario makes it shorter.");
}

static const char *
utilization_words(const JsonNode *row, const char *resource)
{
	const JsonNode *all = row ? row_column(row, "utilization", false) : NULL;

	return all ? percent_words(row_number(all, resource, false)) : "";
}

static Strings
resources_of(Group group)
{
	VECTOR(const char *) names = {0};

	for (const Replay *each = group.first; each < group.end; each++)
	{
		const JsonNode *all = row_column(each->row, "utilization", false);

		rows_foreach(resource, all ? json_expect(all, JSON_OBJECT)->first : NULL)
			*vector_push(names) = resource->key;
	}
	return (Strings){names.items, names.count > 0 ? sort_distinct(names.items, names.count) : 0};
}

/* `prefix` tells the observed waits from the replayed ones. */
static void
add_waits(Table *table, const JsonNode *row, const char *prefix)
{
	table_seconds(table, "Mean", row_seconds(row, psprintf("%smean_wait", prefix), false));
	table_seconds(table, "Median", row_seconds(row, psprintf("%smedian_wait", prefix), false));
	table_seconds(table, "95% within", row_seconds(row, psprintf("%sp95_wait", prefix), false));
}

static void
write_waits(StringInfo out, Group group)
{
	const Replay *base = group.first;
	double observed = row_seconds(base->row, "observed_mean_wait", false), longest = observed;
	Table *table = table_new(NULL);

	for (const Replay *each = base; each < group.end; each++)
		longest = fmax(longest, each->mean);
	if (!isnan(observed))
	{
		table_row(table, "leaf");
		table_name(table, "Scenario", "observed", 0, NULL, "not replayed");
		add_waits(table, base->row, "observed_");
		table_figure(table, "Never start", "");
		table_gauge(table, "Mean against the first replay",
					wait_gauge(observed, base->mean, longest));
	}
	for (const Replay *each = base; each < group.end; each++)
	{
		Gauge gauge = wait_gauge(each->mean, base->mean, longest);
		double unstarted = row_number(each->row, "unstarted", false);

		if (each == base)
			gauge.text = "the baseline";
		table_row(table, "branch");
		table_name(table, "Scenario", each->name, 0, NULL, NULL);
		add_waits(table, each->row, "");
		table_figure(table, "Never start", unstarted > 0 ? number_words(unstarted) : "");
		table_gauge(table, "Mean against the first replay", gauge);
	}
	table_write(out, table);
}

static void
write_utilization(StringInfo out, Group group)
{
	Strings resources = resources_of(group);
	Table *table = table_new(NULL);

	if (resources.count == 0)
		return;
	appendStringInfoString(out, "<h3>How much of the nodes is in use</h3>\n");
	for (const Replay *each = group.first; each < group.end; each++)
	{
		table_row(table, "leaf");
		table_name(table, "Scenario", each->name, 0, NULL, NULL);
		table_figure(table, "Nodes", number_words(row_number(each->row, "nodes", false)));
		for (int i = 0; i < Min(resources.count, MOST_RESOURCES); i++)
			table_figure(table, resources.items[i],
						 utilization_words(each->row, resources.items[i]));
	}
	table_write(out, table);
	if (resources.count > MOST_RESOURCES)
		html_note(out, psprintf("Not in this table: %s.",
								count_words(resources.count - MOST_RESOURCES, "resource")));
}

static void
write_group(StringInfo out, Group group)
{
	const char *partition = group.first->partition;
	double jobs = row_number(group.first->row, "jobs", false);

	html_heading(out, NULL,
				 psprintf("Waits%s%s",
						  isnan(jobs) ? "" : psprintf(" of %s", count_words(jobs, "job")),
						  *partition ? psprintf(" in partition %s", partition) : ""),
				 NULL);
	write_waits(out, group);
	write_utilization(out, group);
}

void
scenario_page_write(StringInfo out, const Frame *frame, const JsonNode *rows, Period submitted)
{
	Replays replays = read_replays(rows);
	VECTOR(Group) groups = {0};
	Sentences summary = {0}, origin = {0};
	bool some_never_start = false;

	for (int i = 0; i < replays.count; i++)
	{
		if (groups.count == 0 || groups.items[groups.count - 1].end == &replays.items[i])
			*vector_push(groups) = group_from(&replays, &replays.items[i]);
		some_never_start |= row_number(replays.items[i].row, "unstarted", false) > 0;
	}
	for (int i = 0; i < Min(groups.count, MOST_TOLD); i++)
		say_group(groups.items[i], &summary);
	if (replays.count == 0)
		say(&summary, "No job was replayed.");
	if (some_never_start)
		say(&summary, "Some jobs never start, and no wait is counted for them.");
	if (submitted.start < submitted.end)
		frame_say_submitted(frame, submitted, &origin);
	say(&origin,
		"Each job runs again for as long as it ran. Trust the scenarios as far as the first replay agrees with what was observed.");
	frame_say_origin(frame, &origin);
	page_begin(out, frame, &summary, &origin);
	for (int i = 0; i < groups.count; i++)
		write_group(out, groups.items[i]);
	page_end(out, frame);
}
