/* fairshare history */
#include "usage.h"

#include "output.h"
#include "pages.h"
#include "period.h"
#include "print.h"
#include "selection.h"
#include "strays.h"

static const Described gauges[] = {
	{"used", "Amount times hours in the last bucket."},
	{"pledged", "What was pledged in it."},
	{"ratio", "Use over pledge in it."},
	{NULL},
};

static const Described amounts[] = {
	{"used", "Used in the last bucket."}, {"pledged", "Pledged in the last bucket."}, {NULL}};

/* Of several resources, only the ratio has one unit. */
static const Metrics metrics = {"fairshare_bucket_", share_labels, gauges, amounts, true};
static const Metrics several_metrics = {"fairshare_bucket_", share_labels, gauges + 2, amounts,
										true};

static const char *
rows_query(const Counted *resource)
{
	const char *rows =
		psprintf("SELECT bucket, name, " SHOWN_PARENT
				 " AS parent, depth, used / 3600 AS used, pledged / 3600 AS pledged, ratio %s "
				 "FROM (%s) h WHERE depth <= $depth AND " IS_SHOWN,
				 counted_count > 1 ? psprintf(", %s AS resource", resource->label) : "",
				 history_query(resource));

	/* A gauge has one value. */
	if (format_is("prometheus"))
		return psprintf("%s ORDER BY bucket DESC FETCH FIRST 1 ROW WITH TIES", rows);
	return rows;
}

static void
print_buckets(const Counted *resource)
{
	if (format_is("text"))
		print_table(
			resource == counted ? report_caption(true) : NULL,
			psprintf(
				"SELECT bucket, repeat('  ', depth - 1) || name AS share, %s round(used::numeric, 2) AS used,"
				"       round(pledged::numeric, 2) AS pledged, round(ratio::numeric, 2) AS ratio FROM (%s) r",
				counted_count > 1 ? "resource," : "", rows_query(resource)));
	else
		gather_rows(rows_query(resource), counted_count > 1 ? &several_metrics : &metrics);
}

int
run_history(void)
{
	if (!format_is("html"))
		return ask();

	const char *bucket = option(OPTION_BUCKET);

	counted_open("period", format_is("html") ? PAST_JOBS | PRESENT_JOBS : PAST_JOBS);
	while (selection_next())
	{
		measure_period(period_wanted(), bucket ? bucket : "1 day", !format_is("html"));
		if (format_is("html"))
		{
			print_share_page("Share report", PAGE_PERIOD | further_page_parts());
			continue;
		}
		refuse_statuses();
		for_each_counted(resource)
			print_buckets(resource);
		warn_of_strays();
	}
	print_gathered();
	output_deliver();
	return 0;
}
