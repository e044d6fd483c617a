#include "page/efficiency_page.h"

#include "page/table.h"
#include "page/words.h"
#include "sim/nodes/words.h"

/* A sentence names this many shares, and a table has about this many. */
#define NAMED_SHARES 3
#define LISTED_SHARES 25

static const struct
{
	const char *heading;
	const char *used; /* what the jobs did with a part of it */
	const char *held; /* the heading of a run's amount */
	const char *note;
} words[USE_KINDS] = {
	[USE_CPU] = {"Cpus", "used", "Cpus", "Used is the jobs' cpu time."},
	[USE_MEMORY] = {"Memory", "peaked at", "GiB", "Used is each job's peak, for all of its time."},
	[USE_GPU] =
		{"GPUs", "used", "GPUs",
		 "Used is the GPUs' utilization. Slurm keeps only its peak, so there the true use may be lower."},
	[USE_TIME] =
		{"Time limits", "ran for", "Limit (hours)",
		 "Used is how long the jobs ran. The rest held nothing, but kept them from gaps in the schedule."},
};

const char *
use_heading(UseKind kind)
{
	return words[kind].heading;
}

const char *
use_note(UseKind kind)
{
	return words[kind].note;
}

static bool
is_last_level(const ResourceUse *resource, int place)
{
	return place + 1 == resource->shares.count ||
		   resource->shares.items[place + 1].level <= resource->shares.items[place].level;
}

static int
compare_unused(const void *left, const void *right, void *context)
{
	const ShareUse *a = *(const ShareUse *const *) left, *b = *(const ShareUse *const *) right;

	if (use_unused(a->figures) != use_unused(b->figures))
		return three_way(use_unused(b->figures), use_unused(a->figures));
	return three_way(a, b);
}

typedef VECTOR(const ShareUse *) Ranking;

typedef enum Ranked
{
	ALL_LEVELS,
	LAST_LEVEL,
} Ranked;

/* Those that left any unused, the most first. */
static Ranking
ranking_of(const ResourceUse *resource, Ranked ranked)
{
	Ranking ranking = {0};

	for (int i = 0; i < resource->shares.count; i++)
		if (use_unused(resource->shares.items[i].figures) > 0 &&
			(ranked == ALL_LEVELS || is_last_level(resource, i)))
			*vector_push(ranking) = &resource->shares.items[i];
	if (ranking.count > 1)
		qsort_interruptible((void *) ranking.items, ranking.count, sizeof(ShareUse *),
							compare_unused, NULL);
	return ranking;
}

/* Only the first figure has the unit. */
static void
append_most_unused(StringInfo text, const ResourceUse *resource)
{
	Ranking ranking = ranking_of(resource, LAST_LEVEL);
	int count = Min(ranking.count, NAMED_SHARES);
	const char *named[NAMED_SHARES] = {0};

	if (resource->shares.count < 2 || count == 0)
		return;
	for (int i = 0; i < count; i++)
	{
		const ShareUse *share = ranking.items[i];
		const char *unused = number_words(use_unused(share->figures));

		if (i == 0)
			unused = psprintf("%s %s", unused, resource->unit);
		named[i] = psprintf("%s (%s; %s used)", share_words(share->name), unused,
							percent_words(use_efficiency(share->figures)));
	}
	appendStringInfo(text, " The most was left unused by %s.", list_in_words(named, count));
}

static const char *
finding_of(const ResourceUse *resource)
{
	UseFigures all = resource->all;
	StringInfoData text;

	initStringInfo(&text);
	appendStringInfo(&text, "%s: ", words[resource->kind].heading);
	if (all.allocated == 0)
		appendStringInfoString(&text, "no job had any.");
	else if (all.measured == 0)
		appendStringInfo(&text, "none of the %s %s was measured.", number_words(all.allocated),
						 resource->unit);
	else
		appendStringInfo(&text, "jobs %s %s of %s %s.", words[resource->kind].used,
						 percent_words(use_efficiency(all)), number_words(all.measured),
						 resource->unit);
	if (all.measured > 0 && all.allocated > all.measured * (1 + 1e-9))
		appendStringInfo(&text, " Another %s %s were not measured.",
						 number_words(all.allocated - all.measured), resource->unit);
	append_most_unused(&text, resource);
	return text.data;
}

Sentences
use_findings(const ResourceUse *resources, int count)
{
	Sentences findings = {0};

	for (int i = 0; i < count; i++)
		*vector_push(findings) = finding_of(&resources[i]);
	return findings;
}

/* The bar of a row is against the longest of its table. For none, `most` is NaN. */
static void
add_figures(PageTable *table, UseFigures figures, double most)
{
	double unused = use_unused(figures);
	Gauge gauge = {isnan(unused) ? "not measured" : number_words(unused)};

	if (!isnan(unused) && !isnan(most))
		gauge = (Gauge){gauge.text, .colour = ORANGE, .part = most > 0 ? unused / most : 0};
	table_gauge(table, "Unused", gauge);
	table_figure(table, "Efficiency", percent_words(use_efficiency(figures)));
}

/* By place: whether it is among those that left the most unused, or above one. The first rows fill any room. */
static bool *
choose_shares(const ResourceUse *resource)
{
	const ShareUse *shares = resource->shares.items;
	Ranking ranking = ranking_of(resource, ALL_LEVELS);
	bool *is_listed = new_array(bool, resource->shares.count);
	int listed = Min(ranking.count, LISTED_SHARES);
	int below = 0; /* the level of the next share that is listed */

	for (int i = 0; i < listed; i++)
		is_listed[ranking.items[i] - shares] = true;
	for (int i = 0; i < resource->shares.count && listed < LISTED_SHARES; i++)
	{
		listed += !is_listed[i];
		is_listed[i] = true;
	}

	/* Going backwards, the first share at a higher level is the parent. */
	for (int i = resource->shares.count - 1; i >= 0; i--)
	{
		is_listed[i] |= shares[i].level < below;
		if (is_listed[i])
			below = shares[i].level;
	}
	return is_listed;
}

static void
write_shares(StringInfo out, const ResourceUse *resource)
{
	const ShareUse *shares = resource->shares.items;
	const bool *is_listed = choose_shares(resource);
	PageTable *table = table_new("brief");
	int left_out = 0;
	double most = 0;

	/* A branch has all the waste of those below it, and its bar would dwarf theirs. */
	for (int i = 0; i < resource->shares.count; i++)
		if (is_listed[i] && is_last_level(resource, i))
			most = fmax(most, use_unused(shares[i].figures));
	for (int i = 0; i < resource->shares.count; i++)
	{
		left_out += !is_listed[i];
		if (!is_listed[i])
			continue;
		table_row(table, is_last_level(resource, i) ? "leaf" : "branch");
		table_name(table, "Share", share_words(shares[i].name), shares[i].level, NULL, NULL);
		add_figures(table, shares[i].figures, is_last_level(resource, i) ? most : NAN);
		table_figure(table, "Measured", number_words(shares[i].figures.measured));
		table_figure(table, "Allocated", number_words(shares[i].figures.allocated));
	}
	table_write(out, table);
	if (left_out > 0)
		html_note(out, psprintf("Not listed: %s that left no more unused than these.",
								count_words(left_out, "share")));
}

static void
write_runs(StringInfo out, const Frame *frame, const ResourceUse *resource)
{
	const RunUse *runs = resource->runs.items;
	PageTable *table = table_new("brief");

	if (resource->runs.count == 0)
		return;
	appendStringInfoString(out, "<h3>The jobs that left the most unused</h3>\n");
	for (int i = 0; i < resource->runs.count; i++)
	{
		table_row(table, "leaf");
		table_name(table, "Job", runs[i].job_id ? runs[i].job_id : "(no id)", 0, NULL,
				   share_words(runs[i].share));
		add_figures(table, runs[i].figures, use_unused(runs->figures));
		table_figure(table, words[resource->kind].held, number_words(runs[i].held));
		table_text(table, "Started", minute_words(runs[i].started, frame->zone));
	}
	table_write(out, table);
}

void
efficiency_page_write(StringInfo out, const Frame *frame, Period period,
					  const ResourceUse *resources, int count)
{
	Sentences findings = use_findings(resources, count), origin = {0};

	say(&origin, "%s (%s).", period_words(period, frame->zone), frame->zone_name);
	say(&origin, "A job that still runs, or whose use was not recorded, is not measured.");
	frame_say_origin(frame, &origin);
	page_begin(out, frame, &findings, &origin);
	for (const ResourceUse *resource = resources; resource < resources + count; resource++)
	{
		if (resource->all.measured == 0)
			continue;
		html_heading(out, NULL, words[resource->kind].heading,
					 psprintf("In %s. %s", resource->unit, words[resource->kind].note));
		write_shares(out, resource);
		write_runs(out, frame, resource);
	}
	page_end(out, frame);
}
