#include "usage.h"

#include "print.h"
#include "scan.h"

#define NO_AMOUNT "left out for lack of an amount (in sacct, add ReqTRES and AllocTRES)"

/* The figures that the extension judges a period by. */
#define EXTENT "$runs, $first_start, $last_start, $first_end, $last_end"

/*
 * The jobs with `until`, the end to which each is charged. A batch's is worked out once. A table's
 * query must stay flat, so that it can run in parallel.
 */
static const char *
runs_query(void)
{
	return psprintf(
		"(SELECT share, account, partition, bare_owner, status, amount, started, ended, elapsed, line,"
		"        job_ended(status, started, ended, elapsed, $now) AS until FROM %s j %s) runs",
		jobs.query, jobs.from_files ? "OFFSET 0" : "");
}

#define RATE "job_rate(amount, started, ended, elapsed)"

static bool
lists_mention(const char *status)
{
	return strcasestr(option(OPTION_EXECUTING), status) ||
		   strcasestr(option(OPTION_QUEUED), status);
}

static const char *
status_is_among(const char *lists)
{
	return psprintf("lower(status) = ANY (lower((%s)::text)::text[])", lists);
}

static const char *
status_expression(bool for_alerts)
{
	static const char *const holding[] = {"configuring", "completing"};
	const char *status = "job_status(status)";

	if (for_alerts)
		status = psprintf(
			"CASE WHEN %s AND job_status(status, reason, eligible, details, $now) = 'BLOCKED'"
			" THEN " BLOCKED " ELSE %s END",
			status_is_among("$queued"), status);

	/* Whoever names one of these has decided what it is. */
	for (size_t i = 0; i < lengthof(holding); i++)
		if (lists_mention(holding[i]))
			status = psprintf("CASE lower(status) WHEN '%s' THEN status ELSE %s END", holding[i],
							  status);
	return status;
}

static void
add_usage(Scan *scan, const char *arguments, const char *filter)
{
	scan_add(
		scan, "usage", our_type("share_usage"),
		psprintf("share_usage_agg(%s, %s) FILTER (WHERE %s)", charged_share(), arguments, filter),
		"sum(part)");
}

void
measure_present(bool for_alerts)
{
	Scan scan = {psprintf("%s j", jobs.query)};

	if (some_jobs_have("status") && !jobs_have("status"))
		pg_fatal("%s has no column \"status\" (in sacct, State), which the other files have",
				 jobs_without("status"));
	if (jobs_have("status"))
		add_usage(&scan, psprintf("%s, amount * coalesce(tasks, 1)", status_expression(for_alerts)),
				  "true");
	else if (!jobs_have_times())
		add_usage(&scan, "amount * coalesce(tasks, 1)", "true");
	else
	{
		scan.from = runs_query();
		add_usage(&scan, RATE, "started <= $now AND until >= $now");
	}

	/* Only what is running or queued bears on an alert. */
	if (for_alerts && jobs_have("status"))
		scan_warn(&scan,
				  psprintf("amount IS NULL AND %s", status_is_among("$executing || $queued")),
				  NO_AMOUNT);
	else
		scan_warn(&scan, "amount IS NULL", NO_AMOUNT);

	const Measure *all = scan_add(&scan, "jobs", "bigint", "count(*)", "sum(part)");

	scan_run(&scan);
	if (!for_alerts && strcmp(all->result, "0") == 0)
		pg_log_warning("%s: no job was found", jobs_place(NULL));
}

#define IN_PERIOD                                                                                  \
	"started < coalesce(upper($during), 'infinity') AND until > coalesce(lower($during), '-infinity')"

static void
add_period_usage(Scan *scan)
{
	add_usage(scan, RATE " * usage_seconds(started, until, $during) / 3600", IN_PERIOD);
}

static void
add_extent(Scan *scan)
{
	scan_add(scan, "runs", "bigint", "count(until)", "sum(part)");
	scan_add(scan, "first_start", "timestamptz", "min(started) FILTER (WHERE until IS NOT NULL)",
			 "min(part)");
	scan_add(scan, "last_start", "timestamptz", "max(started)", "max(part)");
	scan_add(scan, "first_end", "timestamptz", "min(until)", "min(part)");
	scan_add(scan, "last_end", "timestamptz", "max(until)", "max(part)");

	scan_warn(scan, "amount IS NULL AND " IN_PERIOD, NO_AMOUNT);
	scan_warn(scan, "until IS NULL AND started < coalesce(upper($during), 'infinity')",
			  "left out: over, but with neither an end nor an elapsed time");
	scan_warn(
		scan,
		psprintf("ended IS NULL AND elapsed IS NULL AND " IN_PERIOD
				 " AND job_status_stage(status) IS NULL AND NOT %s",
				 status_is_among("$executing")),
		"counted as running until now: there is no end, and the status is not known to be final");
}

/* The period of all jobs begins before the first only to fill a bucket. */
static void
warn_of_gap(const char *period, bool is_all)
{
	const char *during = is_all ? "$during * tstzrange($first_start, NULL)" : "$during";
	const char *gap = query_value("SELECT usage_period_gap(%s, " EXTENT ")", during);

	if (gap)
		pg_log_warning("the jobs do not seem to cover the period %s: %s", period, gap);
}

static void
require_times(void)
{
	if (!jobs_have_times())
		pg_fatal(
			"%s has no columns \"started\" and \"ended\", which a period needs (in sacct, Start and End). "
			"Name the right ones with --column started=NAME --column ended=NAME.",
			jobs_without(jobs_have("started") ? "ended" : "started"));
}

/* No run lies in the part of a period that is cut off as still to come, so one scan does for both. */
void
measure_period(const char *period, const char *bucket, bool with_usage)
{
	Scan scan = {runs_query()};
	bool is_all = pg_strcasecmp(period, "all") == 0;

	require_times();
	bind_text("period", "text", period);
	bind_typed(OPTION_BUCKET, bucket, "interval",
			   "regexp_replace($typed, '^(?=[A-Za-z]+$)', '1 ')::interval");
	bind_query("during", "tstzrange", "SELECT usage_period_whole($period, $now)");
	add_extent(&scan);
	if (with_usage && !is_all)
		add_period_usage(&scan);
	scan_run(&scan);

	bind_query("during", "tstzrange",
			   "SELECT usage_period_fitted($during, $now, $bucket, " EXTENT ")");

	bool is_known = bind_covered();

	/* A long job began before sacct's window, but the others of that time are missing. */
	if (is_known && is_all)
		bind_query("during", "tstzrange",
				   "SELECT CASE WHEN lower(part) < upper(part) THEN part ELSE $during END "
				   "FROM (SELECT $during * tstzrange(lower($covered), upper($covered))) p (part)");
	bind_query("hours", "numeric",
			   "SELECT extract(epoch FROM upper($during) - lower($during)) / 3600");
	if (is_known)
		warn_if_not_covered(period);
	else if (option_given(OPTION_PERIOD) || command->id == HISTORY || (is_all && with_usage))
		warn_of_gap(period, is_all);
	if (with_usage && is_all)
	{
		scan = (Scan){scan.from};
		add_period_usage(&scan);
		scan_run(&scan);
	}
}

void
ignore_statuses(void)
{
	const char *when = "over a period, in which every run counts whatever its status";

	option_ignored(OPTION_EXECUTING, when);
	option_ignored(OPTION_QUEUED, when);
}

/* The empty run gives the timeline its period when there are no jobs. */
const char *
period_timeline(void)
{
	Scan scan = {psprintf("(SELECT %s AS share, started, until, " RATE
						  " AS rate FROM %s WHERE " IN_PERIOD
						  " UNION ALL SELECT NULL, NULL, NULL, NULL) r",
						  charged_share(), runs_query())};

	bind_query(
		"bucket", "interval",
		"SELECT coalesce($bucket, CASE WHEN $hours <= 1 THEN '10 seconds' WHEN $hours <= 24 THEN '10 minutes'"
		"                              WHEN $hours <= 168 THEN '1 hour' ELSE interval '1 day' END)");
	scan_add(&scan, "timeline", our_type("share_timeline"),
			 "share_timeline_agg(share, started, until, rate, $during, $bucket, $timezone)",
			 "sum(part)");
	return scan_expression(&scan);
}

const char *
period_caption(void)
{
	return query_value(
		"SELECT format('From %%s to %%s (%%s), in amount times hours',"
		"              lower($during)::timestamp(0), upper($during)::timestamp(0), $timezone)");
}

void
print_share_page(const char *timeline, bool totals)
{
	print_lines(psprintf(
		"SELECT share_html_alerts($tree, $usage, $capacity, %s, %s, coalesce($title, 'Share report'), $depth, $fraction,"
		"                         $executing, $queued || " BLOCKED "::text, $queued)",
		timeline ? timeline : "NULL", totals ? "true" : "false"));
}
