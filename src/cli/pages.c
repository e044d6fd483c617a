/* The page about shares. */
#include "pages.h"

#include "budget.h"
#include "output.h"
#include "period.h"
#include "print.h"
#include "selection.h"
#include "shares.h"
#include "split.h"
#include "strays.h"
#include "usage.h"
#include "waits.h"

/* The arguments of share_page, as expressions. */
typedef struct Page
{
	int parts;
	const char *usage;
	const char *timelines;
	const char *options;
} Page;

static void
add_options(Page *page, const char *members)
{
	page->options = psprintf("%s || jsonb_build_object(%s)", page->options, members);
}

static const char *
add_element(const char *array, const char *element)
{
	return array ? psprintf("%s || %s", array, element) : psprintf("ARRAY[%s]", element);
}

static const char *
own_name(const char *stem, const Counted *resource)
{
	return psprintf("%s_%d", stem, (int) (resource - counted));
}

/* What a changing tree gives is more than one tree can tell the page. */
static const char *
rows_of_changes(const Page *page, const Counted *resource)
{
	if (!(page->parts & PAGE_PERIOD) || !tree_changes())
		return "";

	const char *history = psprintf(
		", 'history', (SELECT jsonb_agg(h) FROM (SELECT bucket, name, used, pledged FROM (%s) h WHERE used <> 0 OR pledged <> 0) h)",
		history_query(resource));

	if (page->parts & PAGE_PRESENT)
		return history;
	return psprintf(
		"%s, 'report', (SELECT jsonb_agg(r) FROM (SELECT name, percent, executing, pledged FROM (%s) r) r)",
		history, period_report_query(resource));
}

static void
add_resources(Page *page)
{
	const char *list = NULL;

	for_each_counted(resource)
	{
		const char *unit = own_name("unit", resource), *hours = own_name("unit_hours", resource);

		bind_text(unit, "text", unit_at_present(resource));
		bind_text(hours, "text", unit_at_present(resource) ? unit_over_time(resource) : NULL);
		list = add_element(
			list,
			psprintf("jsonb_build_object('unit', $%s, 'unit_over_time', $%s, 'capacity', %s%s)",
					 unit, hours, resource->capacity, rows_of_changes(page, resource)));
	}
	add_options(page, psprintf("'resources', %s", list));
}

static void
add_timelines(Page *page)
{
	for_each_counted(resource)
	{
		const char *name = own_name("timeline", resource);

		bind_query(name, our_type("share_timeline"),
				   psprintf("SELECT %s", period_timeline(resource)));
		page->timelines = add_element(page->timelines, psprintf("$%s", name));
	}
	if (page->parts & PAGE_PRESENT)
		return;
	bind_query("usage", our_type("share_usage"),
			   "SELECT share_usage_agg(share, amount) FROM share_timeline_rows($timeline_0)");
	warn_of_strays();
	warn_of_use_outside();
}

/*
 * A starved share hides those below it, but must not on their own pages. So the groups below such a
 * share are checked again, each on its own. That takes the whole tree each time.
 */
static void
uncover_alerts(const char *alerts)
{
	bind_query(
		"alerts", "jsonb",
		psprintf(
			"WITH nodes AS MATERIALIZED (SELECT name, path, depth, kind FROM share_nodes($tree)),"
			"found AS MATERIALIZED (SELECT value, ordinality, n.* FROM jsonb_array_elements($alerts) WITH ORDINALITY JOIN nodes n ON name = value ->> 'name'),"
			"hiding AS (SELECT ARRAY(SELECT name FROM found WHERE depth < $split AND kind <> 'leaf') AS names) "
			"SELECT (SELECT coalesce(jsonb_agg(value ORDER BY ordinality), '[]') FROM found WHERE NOT path && (TABLE hiding))"
			"    || coalesce(jsonb_agg(a), '[]') "
			"FROM (SELECT name FROM nodes WHERE path && (TABLE hiding) AND (depth = $split OR depth < $split AND kind = 'leaf')) g (top),"
			"     LATERAL %s",
			alerts));
}

static void
bind_alerts(void)
{
	const char *alerts = alerts_query("g.top");
	const char *top = option_given(OPTION_UNDER) && !option_given(OPTION_SPLIT)
						  ? "SELECT name FROM share_nodes($tree) WHERE name = $under"
						  : "SELECT NULL::text";

	bind_query(
		"alerts", "jsonb",
		psprintf("SELECT coalesce(jsonb_agg(a), '[]') FROM (%s) g (top), LATERAL %s", top, alerts));
	if (option_given(OPTION_SPLIT))
		uncover_alerts(alerts);
}

static bool
follows_changes(const Page *page)
{
	return (page->parts & (PAGE_PERIOD | PAGE_WAITS)) && !(page->parts & PAGE_PRESENT) &&
		   tree_changes();
}

/* The grants and alerts of a share that has left are no business of its former leader. */
static const char *
of_members(const Page *page, const char *rows)
{
	if (!follows_changes(page))
		return rows;
	return psprintf(
		"(SELECT coalesce(jsonb_agg(r), '[]') FROM jsonb_array_elements(%s) r WHERE $under IS NULL OR share_within($tree, r ->> 'name', $under))",
		rows);
}

static void
add_present(Page *page)
{
	measure_present(true);
	bind_alerts();
	add_options(page, psprintf("'alerts', %s", of_members(page, "$alerts")));
	add_options(page,
				"'executing_states', $executing, 'queued_states', $queued || " BLOCKED "::text");

	/* The statuses of a table are of the present, and those of a file of when it was written. */
	if (jobs.from_files && jobs_have("status") && !option_given(OPTION_NOW))
	{
		bind_data_time();
		add_options(page, "'at', coalesce($data_time, $now)");
	}
	if (page->parts & PAGE_PRESENT)
	{
		for_each_counted(resource)
			page->usage = add_element(page->usage, resource->usage);
	}
	else
		bind_period_tree();
}

/* A page of the past does not speak of the present. */
static bool
reaches_present(void)
{
	return jobs_have("status") &&
		   query_value("SELECT 1 WHERE upper($during) >= date_trunc('second', $now)");
}

static const char *
page_arguments(const Page *page)
{
	return psprintf("%s, %s, %s", page->usage ? page->usage : "NULL",
					page->timelines ? page->timelines : "NULL", page->options);
}

/* A share that moved counts for a group only while it was within. */
static const char *
one_page(const Page *page)
{
	return psprintf("SELECT share_page(%s, %s)",
					follows_changes(page) ? "share_tree_over($shares, $during, $under)" : "$tree",
					page_arguments(page));
}

static void
write_pages(Page *page)
{
	const char *folder = option(OPTION_OUTPUT);
	bool one_by_one = follows_changes(page) || ((page->parts & PAGE_WAITS) && tree_changes());
	PGresult *pages = query(
		"SELECT file, share, html FROM share_pages($tree, $split, %s)",
		one_by_one
			? "options => $frame || jsonb_build_object('under', $under, 'from', lower($during), 'to', upper($during))"
			: page_arguments(page));

	split_prepare(folder, pages);
	add_options(page, "'title', concat($frame ->> 'title', ': ', $under)");
	for (int row = 0; row < PQntuples(pages); row++)
	{
		bind_text("under", "text", field_copy(pages, row, 1));
		if (one_by_one && (page->parts & PAGE_WAITS) && !PQgetisnull(pages, row, 1))
			bind_branch_waits();

		char *html = one_by_one && !PQgetisnull(pages, row, 1) ? query_value("%s", one_page(page))
															   : field_copy(pages, row, 2);

		replace_file(psprintf("%s/%s", folder, PQgetvalue(pages, row, 0)), html, strlen(html));
		pg_free(html);
	}
	PQclear(pages);
}

/* A grant is spent by all jobs, whichever the page is about. */
int
further_page_parts(void)
{
	int parts = waits_are_known() ? PAGE_WAITS : 0;

	if (selection_narrows())
	{
		option_only_for(OPTION_GRANTS,
						"a page about all jobs, without --partition, --qos, --status or --by");
		option_only_for(OPTION_GRANTS_TABLE,
						"a page about all jobs, without --partition, --qos, --status or --by");
	}
	else if (grants_are_given())
	{
		/* The period's tree still has the shares that have lapsed, for which no grant pays. */
		if (shares_have_dates())
			bind_query("tree", our_type("share_tree"), "SELECT share_tree_at($shares, $budget_at)");
		bind_budgets();
		bind_period_tree();
		parts |= PAGE_BUDGETS;
	}
	return parts;
}

void
print_share_page(const char *title, int parts)
{
	static int pages;
	Page page = {parts, .options = "$frame"};

	bind_frame(title);
	bind_text("split", "bigint", option(OPTION_SPLIT));
	bind_text("charts", "text", option(OPTION_CHART));
	add_options(
		&page,
		psprintf(
			"'depth', $depth, 'under', $under, 'charts', regexp_split_to_array($charts, ' *, *'), 'part', %d",
			pages++));

	/* The tree of a group's changes begins with that group. */
	if (follows_changes(&page))
		add_options(
			&page,
			"'depth', greatest($depth - coalesce((SELECT depth - 1 FROM share_nodes($tree) WHERE name = $under), 0), 1)");
	if (parts & PAGE_BUDGETS)
		add_options(&page, psprintf("'budgets', %s, 'budgets_at', $budget_at",
									of_members(&page, "$budgets")));
	if (parts & PAGE_WAITS)
	{
		bind_waits();
		add_options(
			&page,
			"'waits', coalesce($branch_waits, $waits), 'all_waits', $all_waits, 'from', lower($during), 'to', least(upper($during), $now)");
	}
	if (parts & PAGE_PERIOD)
		add_timelines(&page);
	if (parts & (PAGE_PRESENT | PAGE_PERIOD))
		add_resources(&page);
	if ((parts & PAGE_PRESENT) || ((parts & PAGE_PERIOD) && reaches_present()))
		add_present(&page);
	if (option_given(OPTION_SPLIT))
		write_pages(&page);
	else
		gather_page(one_page(&page));
}
