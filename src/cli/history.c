/* fairshare history */
#include "usage.h"

#include "output.h"
#include "print.h"

static const Described gauges[] = {
	{"used", "Amount times hours in the last bucket."},
	{"pledged", "What was pledged in it."},
	{"ratio", "Use over pledge in it."},
	{NULL},
};

static void
print_buckets(const char *timeline)
{
	const char *rows = psprintf(
		"SELECT bucket, name, parent, depth, used / 3600 AS used, pledged / 3600 AS pledged, ratio "
		"FROM share_history($tree, %s, $capacity) WHERE depth <= $depth",
		timeline);

	/* A gauge has one value. */
	if (format_is("prometheus"))
		rows = psprintf("%s ORDER BY bucket DESC FETCH FIRST 1 ROW WITH TIES", rows);
	if (format_is("text"))
		print_table(
			period_caption(),
			psprintf(
				"SELECT bucket, repeat('  ', depth - 1) || name AS share, round(used::numeric, 2) AS used,"
				"       round(pledged::numeric, 2) AS pledged, round(ratio::numeric, 2) AS ratio FROM (%s) r",
				rows));
	else
		print_rows(rows, &(Metrics){"fairshare_bucket_", share_labels, gauges});
}

int
run_history(void)
{
	const char *bucket = option(OPTION_BUCKET);

	inputs_open("period", format_is("html") ? PAST_JOBS | PRESENT_JOBS : PAST_JOBS);
	measure_period(period_wanted(), bucket ? bucket : "1 day", false);

	const char *timeline = period_timeline();

	if (format_is("html"))
	{
		measure_present(true);
		print_share_page(timeline, true);
	}
	else
	{
		ignore_statuses();
		print_buckets(timeline);
	}
	output_deliver();
	return 0;
}
