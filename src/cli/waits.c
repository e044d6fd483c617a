/* fairshare waits */
#include "waits.h"

#include "inputs.h"
#include "output.h"
#include "pages.h"
#include "print.h"
#include "selection.h"
#include "shares.h"

static const Described gauges[] = {
	{"started_jobs", "Jobs that started in the period."},
	{"mean_seconds", "Their mean wait."},
	{"median_seconds", "Wait that half of them stayed within."},
	{"p95_seconds", "Wait that 95% of them stayed within."},
	{"max_seconds", "Their longest wait."},
	{"waiting_jobs", "Jobs that were waiting at the end of the period."},
	{NULL},
};

static const Described no_amounts[] = {{NULL}};

static const Metrics metrics = {"fairshare_waits_", share_labels, gauges, no_amounts};

static void
require_column(const char *role, const char *field)
{
	if (!jobs_have(role))
		pg_fatal(
			"%s has no column \"%s\" (in sacct, %s), which waits need. Name the right one with --column %s=NAME.",
			jobs_without(role), role, field, role);
}

static void
warn_if_only_queue(void)
{
	const char *file = jobs_only_of_queue();

	if (file)
		pg_log_warning("%s shows only the queue, so jobs that had ended are missing. Add sacct's.",
					   file);
}

static void
warn_if_none(void)
{
	if (query_value("SELECT 1 WHERE $wait_count = 0"))
		pg_log_warning("no job started or waited in the period");
}

static const char *
caption(void)
{
	bind_text("selection", "text", selection_caption());
	return query_value(
		"SELECT concat('Waits of the jobs that started', ' from ' || lower($during)::timestamp(0),"
		"              ' until ' || shown::timestamp(0),"
		"              CASE WHEN coalesce(lower($during), shown) IS NULL THEN ' at any time' ELSE ' (' || $timezone || ')' END,"
		"              ', for ' || $selection) "
		"FROM (SELECT coalesce(upper($waited), upper($during))) p (shown)");
}

/* The total comes last, unless one share stands for it. */
static void
print_text(void)
{
	print_table(
		caption(),
		psprintf(
			"SELECT CASE depth WHEN 0 THEN '(all)' ELSE repeat('  ', depth - 1) || coalesce(name, '(no share)') END AS share, jobs,"
			"       round(mean_wait) * interval '1 s' AS mean_wait, round(median_wait) * interval '1 s' AS median_wait,"
			"       round(p95_wait) * interval '1 s' AS p95_wait, round(max_wait) * interval '1 s' AS max_wait, waiting "
			"FROM (SELECT *, row_number() OVER () AS place, count(*) FILTER (WHERE parent IS NULL) OVER () - 1 AS tops FROM (%s) r) r "
			"WHERE depth <= $depth AND (depth > 0 OR tops <> 1) ORDER BY depth = 0, place",
			waits_query()));
}

static void
gather_figures(void)
{
	gather_rows(
		psprintf(
			"SELECT * FROM (%s) r %s WHERE depth BETWEEN 1 AND $depth", waits_query(),
			format_is("prometheus")
				? "(name, parent, depth, started_jobs, mean_seconds, median_seconds, p95_seconds, max_seconds, waiting_jobs)"
				: ""),
		&metrics);
}

/* Shares that have lapsed keep their place, and changes that are still to come have no say. */
static void
bind_tree_until_now(void)
{
	if (!shares_have_dates() || query_value("SELECT 1 WHERE lower($during) >= $now"))
		return;
	bind_query("during", "tstzrange", "SELECT $during * tstzrange(NULL, $now)");
	bind_period_tree();
}

int
run_waits(void)
{
	inputs_open("waits", site_has(SITE_JOBS) ? PAST_JOBS | PRESENT_JOBS : PAST_JOBS);
	require_column("submitted", "Submit");
	require_column("started", "Start");
	selection_open();
	bind_known_period(period_wanted());
	bind_tree_until_now();
	warn_if_only_queue();
	while (selection_next())
	{
		if (format_is("html"))
		{
			print_share_page("Waits", PAGE_WAITS);
			continue;
		}
		if (!measure_waits())
			pg_fatal(TOO_MANY_WAITS ". Give a shorter --period, or a filter.");
		if (!option_given(OPTION_BY))
			warn_if_none();
		if (format_is("text"))
			print_text();
		else
			gather_figures();
	}
	print_gathered();
	output_deliver();
	return 0;
}
