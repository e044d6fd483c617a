#include "usage.h"

#include "scan.h"
#include "selection.h"
#include "shares.h"
#include "state.h"

#define NO_AMOUNT "left out for lack of an amount (in sacct, add ReqTRES and AllocTRES)"

/* How often measure_period has run, and after which run each dated timeline was bound. */
static int periods_measured;
static int timelines_measured[MAX_COUNTED][2];

/*
 * The jobs with `until`, the end to which each is charged. A batch's is worked out once. A table's
 * query must stay flat, so that it can run in parallel.
 */
const char *
runs_query(const char *source)
{
	return psprintf(
		"(SELECT share, account, partition, bare_owner, status, amount, started, ended, elapsed, estimate, tasks, line,%s%s"
		"        job_ended(status, started, ended, elapsed, $now) AS until FROM %s j %s) runs",
		jobs.with_resources || jobs.with_qos ? " qos," : "", jobs.with_resources ? " held," : "",
		source, jobs.from_files ? "OFFSET 0" : "");
}

typedef enum Weighing
{
	AS_IT_IS,
	AT_ITS_RATE,
	FOR_HOURS, /* those of the period */
} Weighing;

static const char *
weighed(const char *amount, Weighing weighing)
{
	if (weighing == AS_IT_IS)
		return amount;
	return psprintf("job_rate(%s, started, ended, elapsed)%s", amount,
					weighing == FOR_HOURS ? " * usage_seconds(started, until, $during) / 3600"
										  : "");
}

const char *
status_is_among(const char *lists)
{
	const char *words = psprintf("lower((%s)::text)::text[]", lists);

	return psprintf("(lower(status) = ANY (%s) OR lower(job_status(status)) = ANY (%s))", words,
					words);
}

static const char *
status_expression(bool for_alerts)
{
	if (!for_alerts)
		return "status";
	return psprintf(
		"CASE WHEN job_status(status, reason, eligible, details, $now) = 'BLOCKED' AND %s"
		"     THEN " BLOCKED " ELSE status END",
		status_is_among("$queued"));
}

/* `status` may be NULL. Nothing is owed for a job that is blocked, so $held never has it as queued. */
static void
add_usage(Scan *scan, const char *status, Weighing weighing, const char *filter)
{
	const char *share = charged_share(), *factor = weighed("1", weighing);

	for_each_counted(resource)
		scan_add(scan, resource->usage + 1, our_type("share_usage"),
				 psprintf("share_usage_agg(%s, %s%s) FILTER (WHERE %s)", share,
						  status ? psprintf("%s, ", status) : "",
						  weighed(job_amount(resource), weighing), filter),
				 "sum(part)");
	if (weighing == FOR_HOURS ? counted_count > 1 : jobs.with_resources)
		scan_add(scan, "held", our_type("share_resources"),
				 psprintf("share_resources_agg(%s, %s, held, %s %s) FILTER (WHERE %s)", share,
						  status ? status_expression(true) : "'executing'", factor,
						  weighing == FOR_HOURS ? "/ nullif($hours, 0)" : "", filter),
				 "sum(part)");
}

static const char *
lacks_amount(const char *condition)
{
	const char *unknown = "false";

	for_each_counted(resource)
		unknown = psprintf("%s OR %s IS NULL", unknown, resource->is_cpu ? "amount" : "held");
	return psprintf("(%s) AND %s", unknown, condition);
}

static void
warn_of_no_amount(Scan *scan, const char *condition)
{
	for_each_counted(resource)
		if (is_billing(resource))
			scan_warn(
				scan,
				psprintf("held IS NOT NULL AND %s IS NULL AND %s", job_amount(resource), condition),
				"left out of billing, for lack of weights. Give them with --billing.");
	scan_warn(scan, lacks_amount(condition), NO_AMOUNT);

	/* What a waiting job shows without its TRES is made up from its cpus. */
	if (jobs.with_resources && jobs.from_files && jobs_have("cpus") && jobs_have("elapsed") &&
		jobs_have("allocation") && !jobs_have("request"))
		scan_warn(scan, psprintf("job_status_stage(status) = 'waiting' AND %s", condition),
				  "waiting for more than is counted, perhaps (in sacct, add ReqTRES)");
}

static void
warn_if_all_have_ended(void)
{
	if (query_value(
			"SELECT 1 FROM share_usage_rows(%s) HAVING bool_and(job_status_stage(status) IS NOT DISTINCT FROM 'finished' AND NOT %s)",
			counted[0].usage, status_is_among("$executing")))
		pg_log_warning("%s: all jobs have ended. For what they used, give --period.",
					   jobs_place(NULL));
}

/* load keeps the running jobs of a log that says nothing of those that wait. */
static void
check_queue_is_known(bool for_alerts)
{
	if (*query_value("SELECT $is_of_log") != 't')
		return;
	if (for_alerts)
		pg_fatal("%s was loaded from a log, so nothing is known to be queued", jobs_place(NULL));
	pg_log_warning("%s was loaded from a log, so what is queued is not known", jobs_place(NULL));
}

void
measure_present(bool for_alerts)
{
	Scan scan = {psprintf("%s j", jobs.query)};

	bind_present_tree();
	if (some_jobs_have("status"))
		jobs_require_status("unlike the other files");
	if (jobs_have("status"))
		add_usage(&scan, status_expression(for_alerts), AS_IT_IS, "true");
	else if (!jobs_have_times())
		add_usage(&scan, NULL, AS_IT_IS, "true");
	else
	{
		scan.from = runs_query(jobs.query);
		add_usage(&scan, NULL, AT_ITS_RATE, "started <= $now AND until >= $now");
	}

	/* Only what is running or queued bears on an alert. */
	const char *matters =
		for_alerts && jobs_have("status") ? status_is_among("$executing || $queued") : "true";

	warn_of_no_amount(&scan, matters);

	const Measure *uncounted =
		scan_add(&scan, "uncounted", "bigint",
				 psprintf("count(*) FILTER (WHERE %s)", lacks_amount(matters)), "sum(part)");
	const Measure *all = scan_add(&scan, "jobs", "bigint", "count(*)", "sum(part)");
	bool is_loaded = !jobs.from_files && jobs.as_records && jobs_have("status");

	if (is_loaded)
		scan_add(
			&scan, "is_of_log", "boolean",
			"coalesce(bool_or(ended IS NULL AND details -> 'run' ?| '{record,continues}'), false)",
			"bool_or(part)");
	scan_run(&scan);
	if (for_alerts && strcmp(uncounted->result, "0") != 0)
		state_doubt("some jobs that run or wait have no amount");
	if (is_loaded)
		check_queue_is_known(for_alerts);

	/* Its rows are rounded. */
	if (jobs.summary && !selection_narrows())
		bind_query("usage", our_type("share_usage"), psprintf("SELECT %s", jobs.summary));
	bind_capacities();
	if (!for_alerts && strcmp(all->result, "0") == 0)
		pg_log_warning("%s: no job was found", jobs_place(NULL));
	else if (!for_alerts && jobs_have_times() && !option_given(OPTION_STATUS))
		warn_if_all_have_ended();
}

#define IN_PERIOD                                                                                  \
	"started < coalesce(upper($during), 'infinity') AND until > coalesce(lower($during), '-infinity')"

static void
add_extent(Scan *scan)
{
	scan_add(scan, "runs", "bigint", "count(until)", "sum(part)");
	scan_add(scan, "first_start", "timestamptz", "min(started) FILTER (WHERE until IS NOT NULL)",
			 "min(part)");
	scan_add(scan, "last_start", "timestamptz", "max(started)", "max(part)");
	scan_add(scan, "first_end", "timestamptz", "min(until)", "min(part)");
	scan_add(scan, "last_end", "timestamptz", "max(until)", "max(part)");
	scan_add(scan, "last_event", "timestamptz", "max(coalesce(ended, started))", "max(part)");
	scan_add(scan, "open_runs", "bigint",
			 "count(*) FILTER (WHERE ended IS NULL AND elapsed IS NULL AND until = $now)",
			 "sum(part)");
}

/* A run without an end lasts until $now, which is right only if that is when the input was made. */
static void
warn_of_open_runs(void)
{
	bind_boolean("is_told", option_given(OPTION_NOW));

	const char *doubt = query_value(
		"SELECT CASE WHEN least(upper($during), $last_end) > $now + '1 hour'"
		"            THEN ', but others until ' || least(upper($during), $last_end) || '. End the period now, or give --now the time of the input.'"
		"            WHEN NOT $is_told AND upper($during) > $last_event + '7 days'"
		"            THEN ', though no job has started or ended since ' || $last_event || '. If the input is old, give its time with --now.' END "
		"WHERE $open_runs > 0");

	if (doubt)
		pg_log_warning("jobs that have no end are counted until now%s", doubt);
}

static void
add_period_warnings(Scan *scan)
{
	warn_of_no_amount(scan, IN_PERIOD);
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

static void
warn_if_only_queue(void)
{
	const char *file = jobs_only_of_queue();

	if (file)
		pg_log_warning(
			"%s shows only the queue: jobs that had ended are missing, and one that ran may count until now. For a period, use sacct.",
			file);
}

/*
 * The period goes by all jobs, whatever the filters. No run lies in the part of it that is cut off
 * as still to come, so one scan may do for the usage too. Returns whether it did.
 */
static bool
find_period(const char *period, const char *bucket, bool with_usage)
{
	Scan scan = {runs_query(jobs.whole)};
	bool is_all = pg_strcasecmp(period, "all") == 0;
	bool at_once = with_usage && !is_all && counted_count == 1 && !selection_narrows();

	require_times();
	bind_text("period", "text", period);
	bind_typed(OPTION_BUCKET, bucket, "interval",
			   "regexp_replace($typed, '^(?=[A-Za-z]+$)', '1 ')::interval");
	if (bucket && query_value("SELECT 1 WHERE $typed ~* '^\\s*[0-9.]+\\s*m?\\s*$'"))
		pg_fatal(
			"--bucket is \"%s\", which leaves its unit in doubt. Write the word, as in 10min, 7days or 1month.",
			bucket);
	bind_query("during", "tstzrange", "SELECT usage_period_whole($period, $now)");
	if (at_once)
	{
		bind_period_tree();
		at_once = !tree_changes();
	}
	add_extent(&scan);
	if (!selection_narrows())
		add_period_warnings(&scan);
	if (at_once)
		add_usage(&scan, NULL, FOR_HOURS, IN_PERIOD);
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
	{
		warn_if_only_queue();
		warn_of_gap(period, is_all);
	}
	warn_of_open_runs();
	return at_once;
}

void
measure_period(const char *period, const char *bucket, bool with_usage)
{
	Scan scan = {runs_query(jobs.query)};
	bool is_measured = periods_measured == 0 && find_period(period, bucket, with_usage);

	periods_measured++;
	bind_period_tree();
	if (selection_narrows())
		add_period_warnings(&scan);
	if (with_usage && !is_measured)
		add_usage(&scan, NULL, FOR_HOURS, IN_PERIOD);
	if (scan.count > 0)
		scan_run(&scan);
	bind_capacities();
}

void
measure_extent(void)
{
	Scan scan = {runs_query(jobs.whole)};

	require_times();
	add_extent(&scan);
	scan_run(&scan);
}

void
warn_of_runs(const char *during)
{
	Scan scan = {runs_query(jobs.query)};

	bind_query("during", "tstzrange", psprintf("SELECT %s", during));
	add_period_warnings(&scan);
	scan_run(&scan);
	warn_if_only_queue();
	warn_of_open_runs();
}

void
refuse_statuses(void)
{
	const char *form =
		"the present, or a page: over a period, every run counts whatever its status";

	option_only_for(OPTION_EXECUTING, form);
	option_only_for(OPTION_QUEUED, form);
}

/* The empty run gives the timeline its period when there are no jobs. */
static Scan
timeline_scan(const Counted *resource, const char *share)
{
	return (Scan){
		psprintf("(SELECT %s AS share, started, until, %s AS rate FROM %s WHERE " IN_PERIOD
				 " UNION ALL SELECT NULL, NULL, NULL, NULL) r",
				 share, weighed(job_amount(resource), AT_ITS_RATE), runs_query(jobs.query))};
}

static void
choose_bucket(void)
{
	bind_query(
		"bucket", "interval",
		"SELECT coalesce($bucket, CASE WHEN $hours <= 1 THEN '10 seconds' WHEN $hours <= 24 THEN '10 minutes'"
		"                              WHEN $hours <= 168 THEN '1 hour' ELSE interval '1 day' END)");
}

const char *
period_timeline(const Counted *resource)
{
	Scan scan = timeline_scan(resource, charged_share());

	choose_bucket();
	scan_add(&scan, "timeline", our_type("share_timeline"),
			 "share_timeline_agg(share, started, until, rate, $during, $bucket, $timezone)",
			 "sum(part)");
	return scan_expression(&scan);
}

const char *
dated_timeline(const Counted *resource, bool by_bucket)
{
	Scan scan = timeline_scan(resource, chargeable_names());
	const char *name = psprintf("%s_%s", resource->usage, by_bucket ? "by_bucket" : "by_stretch");
	int *measured = &timelines_measured[resource - counted][by_bucket];

	if (*measured == periods_measured)
		return name;
	*measured = periods_measured;
	if (by_bucket)
		choose_bucket();
	scan_add(
		&scan, name + 1, our_type("share_timeline"),
		psprintf(
			"share_timeline_agg(share, started, until, rate, $during, %s, $timezone, $changes)",
			by_bucket ? "$bucket" : "ceil($hours) * interval '1 hour'"),
		"sum(part)");
	scan_run(&scan);
	return name;
}
