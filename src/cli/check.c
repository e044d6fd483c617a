/* fairshare check */
#include "usage.h"

#include "pages.h"
#include "print.h"
#include "selection.h"
#include "shares.h"
#include "state.h"
#include "strays.h"

static const Described gauges[] = {
	{"executing", "Amount that a starved share is running."},
	{"entitled", "Amount that it is entitled to."},
	{"queued", "Amount that it has queued."},
	{NULL},
};

static const Described amounts[] = {
	{"executing", "What a starved share is running."},
	{"entitled", "What a starved share is entitled to."},
	{"queued", "What a starved share has queued."},
	{NULL},
};

/* Of several resources, none of the plain gauges has one unit. */
static const Metrics metrics = {"fairshare_starved_", share_labels, gauges, amounts};
static const Metrics several_metrics = {"fairshare_starved_", share_labels, gauges + 3, amounts};

static void
gather_alerts(const char *alerts)
{
	bind_text("selection", "text", selection_caption());
	if (format_is("html"))
		print_share_page("Share report", PAGE_PRESENT);
	else if (format_is("text"))
		print_lines(
			psprintf("SELECT concat('For ' || $selection || ': ', message) FROM %s", alerts));
	else
		gather_rows(
			psprintf("SELECT name, parent, depth, %s executing, queued, entitled, message FROM %s",
					 counted_count > 1 ? "resource," : "", alerts),
			counted_count > 1 ? &several_metrics : &metrics);
}

static const char *
find_starved(void)
{
	StringInfoData names;

	initStringInfo(&names);
	while (selection_next())
	{
		measure_present(true);
		warn_if_blind();
		warn_of_strays();

		const char *alerts = alerts_query("$under");

		state_append(&names,
					 psprintf("SELECT name %s %s FROM %s", counted_count > 1 ? ", resource" : "",
							  option_given(OPTION_BY) ? ", $group" : "", alerts));
		gather_alerts(alerts);
	}
	return names.data;
}

int
run_check(void)
{
	if (!format_is("html"))
		return ask();

	counted_open("present", PRESENT_JOBS);
	jobs_require_status("so nothing is known to be queued");
	if (option_given(OPTION_NOW) && !shares_have_dates())
		pg_log_warning(
			"--now only tells which jobs are still deferred: the statuses are those of the input");

	return state_deliver(find_starved(), "No share is starved any more.");
}
