/* fairshare queue --backtest */
#include "plan.h"

#include "output.h"
#include "print.h"

#define RESULT                                                                                     \
	"json_to_record($result) r (moments bigint, forecasts bigint, median_error float8,"            \
	"                           limits_median_error float8, within_band float8)"

/* With fewer finished jobs, schedule_forecast goes by the limits. */
#define LEAST_HISTORY 50

static const Described none[] = {{NULL}};

static const Described gauges[] = {
	{"moments", "Past moments at which a job was waiting."},
	{"forecasts", "Forecasts that were set against a true start."},
	{"median_error", "Median error of p50, in seconds."},
	{"limits_median_error", "Median error of the start that time limits give, in seconds."},
	{"within_band", "Fraction of true starts between p10 and p90."},
	{NULL},
};

/* From the first submission to the last start, within the period. */
static void
bind_during(void)
{
	if (bind_query(
			"during", "tstzrange",
			"SELECT nullif(tstzrange(min(submitted), max(started)) * $past, 'empty') "
			"FROM schedule_jobs_rows($jobs) WHERE started BETWEEN submitted AND $now HAVING count(*) > 0") ==
		NULL)
		pg_fatal(
			"no job was submitted and started %sby %s, so there is nothing to try forecasts on",
			option_given(OPTION_PERIOD) ? "in the period and " : "", query_value("SELECT $now"));
	if (query_value(
			"SELECT 1 FROM schedule_jobs_rows($jobs) WHERE started IS NOT NULL AND ended <= upper($during) HAVING count(*) < %d",
			LEAST_HISTORY))
		pg_log_warning(
			"fewer than %d jobs had ended, so each forecast is only that of the limits, and has no band",
			LEAST_HISTORY);
}

static void
print_text(void)
{
	print_lines(
		"SELECT string_to_table(CASE WHEN forecasts = 0 THEN 'No job that has started since was waiting, and fitted the nodes, at the moments that were tried.'"
		"       ELSE format(E'%s forecasts at %s moments from %s to %s, against the true starts:\\n\\n'"
		"                || E'  median error of the forecast     %s\\n'"
		"                || E'  median error by the time limits  %s\\n'"
		"                || '  starts between p10 and p90       %s',"
		"                   forecasts, moments, to_char(lower($during), " MINUTE "),"
		"                   to_char(upper($during), " ZONED "),"
		"                   round(median_error) * interval '1 s', round(limits_median_error) * interval '1 s',"
		"                   coalesce(round(100 * within_band) || '% (80% is right)', 'not known, for lack of a band')) END, E'\\n') "
		"FROM " RESULT);
}

int
run_backtest(void)
{
	static const OptionId filters[] = {OPTION_PARTITION, OPTION_QOS, OPTION_UNDER};

	if (format_is("html"))
		pg_fatal("--backtest has no page: --format is text, csv, json or prometheus");
	for (size_t i = 0; i < lengthof(filters); i++)
		if (option_given(filters[i]))
			pg_fatal("--%s is not for --backtest, which is of all jobs", options[filters[i]].name);
	scheduling_open(site_has(SITE_JOBS) || !site_has(SITE_SACCT) ? PRESENT_JOBS | PAST_JOBS
																 : PAST_JOBS);
	scheduling_bind_jobs();
	bind_during();
	if (query_value("SELECT 1 WHERE jsonb_array_length($options -> 'down') > 0"))
		pg_log_warning("the nodes that are down now are taken to have been down all along");
	bind_query(
		"result", "json",
		"SELECT to_json(r) FROM (SELECT moments, forecasts, extract(epoch FROM median_error) AS median_error,"
		"                               extract(epoch FROM limits_median_error) AS limits_median_error, within_band"
		"                        FROM schedule_backtest($pool, $jobs, $during, $tree, $options)) r");
	if (format_is("text"))
		print_text();
	else
		print_rows("SELECT * FROM " RESULT, &(Metrics){"fairshare_backtest_", none, gauges});
	output_deliver();
	return 0;
}
