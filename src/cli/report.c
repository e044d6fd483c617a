/* fairshare report */
#include "usage.h"

#include "output.h"
#include "print.h"

static const Described gauges[] = {
	{"percent", "Percent of the whole that the share was promised."},
	{"executing", "Amount executing or, over a period, amount times hours."},
	{"queued", "Amount queued."},
	{"pledged", "Amount pledged."},
	{"ratio", "Use over pledge."},
	{"rank", "Place in the order of who goes next."},
	{NULL},
};

static void
print_text(const char *caption, const char *arguments)
{
	print_table(
		caption,
		psprintf(
			"SELECT repeat('  ', depth - 1) || name AS share, trim_scale(round(percent::numeric, 2)) AS percent,"
			"       trim_scale(round(executing::numeric, 2)) AS executing, trim_scale(round(queued::numeric, 2)) AS queued,"
			"       trim_scale(round(other::numeric, 2)) AS other, trim_scale(round(pledged::numeric, 2)) AS pledged,"
			"       round(ratio::numeric, 2) AS ratio, rank "
			"FROM share_report(%s) WHERE depth <= $depth",
			arguments));

	/* After its heading, the chart has a line for each row of the report. */
	print_lines(psprintf("SELECT line FROM share_chart(%s) WITH ORDINALITY c (line, n) "
						 "LEFT JOIN share_report(%s) WITH ORDINALITY r ON r.ordinality = n - 1 "
						 "WHERE n = 1 OR depth <= $depth ORDER BY n",
						 arguments, arguments));
}

static void
print_figures(const char *caption, const char *arguments)
{
	if (format_is("text"))
		print_text(caption, arguments);
	else
		print_rows(
			psprintf(
				"SELECT name, parent, depth, kind, weight, percent, executing, queued, other, pledged, ratio, rank "
				"FROM share_report(%s) WHERE depth <= $depth",
				arguments),
			&(Metrics){"fairshare_", share_labels, gauges});
}

/* A page of the present has charts too, if the jobs have times. */
static void
print_page(const char *period, bool totals)
{
	const char *timeline = NULL;

	if (totals || jobs_have_times())
	{
		measure_period(period, option(OPTION_BUCKET), false);
		timeline = period_timeline();
	}
	else
		option_ignored(OPTION_NOW, "without --period");
	measure_present(true);
	print_share_page(timeline, totals);
}

int
run_report(void)
{
	const char *period = option(OPTION_PERIOD);

	if (format_is("html"))
		inputs_open("period", PAST_JOBS | PRESENT_JOBS);
	else if (period)
		inputs_open("period", PAST_JOBS);
	else
		inputs_open("present", PRESENT_JOBS);

	/* Jobs that have times but no status can only be reported over a period. */
	bool totals = period || (jobs_have_times() && !some_jobs_have("status"));

	if (period == NULL)
		period = totals ? "all" : period_wanted();
	if (format_is("html"))
		print_page(period, totals);
	else if (totals)
	{
		ignore_statuses();
		measure_period(period, option(OPTION_BUCKET), true);
		print_figures(period_caption(), "$tree, $usage, $capacity * $hours");
	}
	else
	{
		option_ignored(OPTION_NOW, "without --period: the statuses are those of the input");
		measure_present(false);
		print_figures(NULL, "$tree, $usage, $capacity, " STATES);
	}
	warn_of_misspelt_shares();
	output_deliver();
	return 0;
}
