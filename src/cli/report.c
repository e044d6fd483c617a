/* fairshare report */
#include "usage.h"

#include "output.h"
#include "pages.h"
#include "period.h"
#include "print.h"
#include "selection.h"
#include "strays.h"

static const Described gauges[] = {
	{"percent", "Percent of the whole that the share was promised."},
	{"executing", "Amount executing."},
	{"queued", "Amount queued."},
	{"pledged", "Amount pledged."},
	{"ratio", "Use over pledge."},
	{"rank", "Place in the order of who goes next."},
	{NULL},
};

static const Described period_gauges[] = {
	{"percent", "Percent of the whole that the share was promised in the period."},
	{"executing", "Amount times hours used in the period."},
	{"pledged", "Amount times hours pledged in the period."},
	{"ratio", "Use over pledge in the period."},
	{"rank", "Place in the order that the period's use gives."},
	{NULL},
};

static const Described amounts[] = {
	{"executing", "Executing."}, {"queued", "Queued."}, {"pledged", "Pledged."}, {NULL}};

static const Metrics present_metrics = {"fairshare_", share_labels, gauges, amounts};
static const Metrics period_metrics = {PERIOD_PREFIX,	  share_labels, period_gauges,
									   amounts_over_time, true,			"fairshare_"};

#define PRESENT "$tree, $usage, $capacity, " STATES

/* With the columns of share_report but path, and ordinality. */
static const char *
report_query(bool over_time)
{
	return over_time ? period_report_query(counted)
					 : "SELECT * FROM share_report(" PRESENT ") WITH ORDINALITY";
}

static const char *
rows_query(bool over_time)
{
	return psprintf(
		"SELECT * FROM (SELECT name, " SHOWN_PARENT
		" AS parent, depth, kind, weight, percent, executing, queued, other, pledged, ratio, %s AS rank"
		"    FROM (%s) r WHERE " IS_SHOWN " ORDER BY ordinality) r WHERE depth <= $depth",
		shown_rank(), report_query(over_time));
}

static void
print_text(bool over_time)
{
	print_table(
		report_caption(over_time),
		psprintf(
			"SELECT repeat('  ', depth - 1) || name AS share, trim_scale(round(percent::numeric, 2)) AS percent,"
			"       trim_scale(round(executing::numeric, 2)) AS executing, trim_scale(round(queued::numeric, 2)) AS queued,"
			"       trim_scale(round(other::numeric, 2)) AS other, trim_scale(round(pledged::numeric, 2)) AS pledged,"
			"       round(ratio::numeric, 2) AS ratio, rank FROM (%s) r",
			rows_query(over_time)));

	/* After its heading, the chart has a line for each row of the report. */
	print_lines(psprintf("SELECT line FROM %s WITH ORDINALITY c (line, n) "
						 "LEFT JOIN (%s) r ON r.ordinality = n - 1 "
						 "WHERE n = 1 OR (depth <= $depth AND " IS_SHOWN ") ORDER BY n",
						 over_time ? period_chart(counted) : "share_chart(" PRESENT ")",
						 report_query(over_time)));
	if (option_given(OPTION_BY))
		fprintf(output_stream(), "\n");
}

static void
print_figures(bool over_time)
{
	if (counted_count > 1)
		print_standing(over_time);
	else if (format_is("text"))
		print_text(over_time);
	else
		gather_rows(rows_query(over_time), over_time ? &period_metrics : &present_metrics);
}

/* A page of the present has charts too, if the jobs tell of the past. */
static void
print_page(const char *period, bool totals)
{
	int parts = totals ? 0 : PAGE_PRESENT;

	if (totals || (jobs_have_times() && !jobs_only_of_queue()))
	{
		measure_period(period, option(OPTION_BUCKET), false);
		parts |= PAGE_PERIOD | further_page_parts();
	}
	print_share_page("Share report", parts);
}

static void
print_report(const char *period, bool totals)
{
	if (format_is("html"))
		print_page(period, totals);
	else if (totals)
	{
		refuse_statuses();
		measure_period(period, option(OPTION_BUCKET), true);
		print_figures(true);
		warn_of_use_outside();
	}
	else
	{
		if (counted_count == 1 && !shares_have_dates() && !format_is("prometheus"))
			option_only_for(
				OPTION_NOW,
				"a report with --period: without one, the statuses are those of the input");
		measure_present(false);
		print_figures(false);
	}
	if (!format_is("html") || !totals)
		warn_of_strays();
}

int
run_report(void)
{
	if (!format_is("html"))
		return ask();

	const char *period = option(OPTION_PERIOD);

	if (format_is("html"))
		counted_open("period", PAST_JOBS | PRESENT_JOBS);
	else if (period)
		counted_open("period", PAST_JOBS);
	else
		counted_open("present", PRESENT_JOBS);

	/* Jobs that have times but no status can only be reported over a period. */
	bool totals = period || (jobs_have_times() && !some_jobs_have("status"));

	if (period == NULL)
		period = totals ? "all" : period_wanted();
	while (selection_next())
		print_report(period, totals);
	print_gathered();
	output_deliver();
	return 0;
}
