#include "rerun.h"

#include "nodes.h"
#include "scan.h"
#include "scheduling.h"
#include "selection.h"
#include "usage.h"

static bool knows_starts;

void
rerun_check_columns(void)
{
	if (!jobs_have("submitted"))
		pg_fatal(
			"%s has no column \"submitted\" (in sacct, Submit). Name the right one with --column submitted=NAME.",
			jobs_without("submitted"));
	if (!jobs_have("runtime") && !jobs_have_times() && !(jobs.as_records && jobs_have("elapsed")))
		pg_fatal(
			"%s has neither a column \"runtime\" nor \"started\" and \"ended\". Name one with --column runtime=NAME.",
			jobs_without("runtime"));
}

void
rerun_join_resumed(void)
{
	if (jobs.as_records)
		jobs.query =
			psprintf("(SELECT * FROM %s j WHERE details #> '{run,resumed}' IS NULL)", jobs.query);
}

const char *
rerun_runtime(void)
{
	return psprintf("coalesce((details #>> '{run,runtime}')::float8 * interval '1 s', %s)",
					jobs_have("runtime") ? "runtime"
										 : "job_runtime(status, started, ended, elapsed)");
}

void
rerun_bind_period(void)
{
	const char *period = site_gives_jobs() || option_given(OPTION_PERIOD) ? period_wanted() : "all";

	bind_known_period(period);
}

/* sacct adds the earlier jobs that lasted into its window, which would arrive at an empty machine. */
void
rerun_keep_to_period(void)
{
	rerun_bind_period();
	jobs.query =
		psprintf("(SELECT * FROM %s j WHERE submitted <@ $during IS NOT FALSE)", jobs.query);
}

void
rerun_open(void)
{
	jobs_want_resources();
	inputs_open("rows", PAST_JOBS);
	rerun_check_columns();
	rerun_join_resumed();
}

/* An SWF log that is cleaned as pyss does it has no starts, but keeps its waits. */
static const char *
observed_start(void)
{
	if (jobs.from_files && jobs_of_format((const char *[]){"swf", NULL}, true))
		return "submitted + (fields ->> 'wait_time')::float8 * interval '1 s'";
	return "started";
}

/* The status may say that a job with a runtime is still running. */
static const char *
finished_jobs(const char *request)
{
	return psprintf(
		"(SELECT *, CASE WHEN coalesce(job_status_stage(status), 'finished') = 'finished'"
		"                THEN coalesce(%s, job_runtime(status, started, ended, elapsed)) END AS ran, %s AS wants,"
		"        %s AS began, coalesce(job_id, id::text, (%s)::text) AS known_as FROM %s j OFFSET 0)",
		rerun_runtime(), request, observed_start(),
		jobs.from_files ? "line" : "row_number() OVER ()", jobs.query);
}

/* A job that names no count of nodes and is wider than any, or whose even parts are too large. */
#define TOO_WIDE "resource_amount(wants, 'node') = 0 AND resource_amount(wants, 'cpu') > $widest"
#define UNEVEN                                                                                     \
	"resource_amount(wants, 'node') > 1 AND resource_fit_count($pool, wants) < resource_amount(wants, 'node')"

static const char *
details_on_nodes(void)
{
	bind_query("widest", "float8",
			   "SELECT max(resource_amount(available, 'cpu')) FROM resource_pool_nodes($pool)");
	return JOB_DETAILS
		" || CASE WHEN " TOO_WIDE " THEN jsonb_build_object('span', true, 'memory_per_cpu', true)"
		"         WHEN " UNEVEN
		" THEN jsonb_build_object('span', true, 'memory_per_cpu', true, 'max_nodes', resource_amount(wants, 'node')::bigint)"
		"         ELSE '{}' END";
}

/* A job's later runs are told from its first by a number. */
static void
scan_jobs(bool on_nodes)
{
	const char *request = "job_rerun_request(request, allocation)";
	Scan scan = {psprintf(
		"(SELECT known_as || CASE WHEN run > 1 THEN '#' || run ELSE '' END AS job_id, %s AS share, owner, submitted,"
		"        coalesce(began, submitted) AS started, coalesce(began, submitted) + ran AS ended, estimate AS time_limit,"
		"        wants AS request, %s AS details, began IS NULL AS lacks_start, ran, wants, line,"
		"        ran >= '0' AND wants IS NOT NULL AND submitted IS NOT NULL AS is_rerun"
		" FROM (SELECT *, row_number() OVER (PARTITION BY known_as COLLATE \"C\", submitted ORDER BY started, line) AS run"
		"       FROM %s j) j OFFSET 0) j",
		charged_share(), on_nodes ? details_on_nodes() : "NULL::jsonb",
		finished_jobs(
			on_nodes ? request
					 : psprintf("make_resource_request(resource_amount(%s, 'cpu'))", request)))};
	const Measure *unknown =
		scan_add(&scan, "unknown", "bigint", "count(*) FILTER (WHERE is_rerun AND lacks_start)",
				 "sum(part)");
	const Measure *count =
		scan_add(&scan, "count", "bigint", "count(*) FILTER (WHERE is_rerun)", "sum(part)");

	scan_add(&scan, "first", "timestamptz", "min(submitted) FILTER (WHERE is_rerun)", "min(part)");
	scan_add(&scan, "last", "timestamptz", "max(submitted) FILTER (WHERE is_rerun)", "max(part)");
	scan_add(&scan, "jobs", our_type("schedule_jobs"), JOBS_AGGREGATE " FILTER (WHERE is_rerun)",
			 JOBS_AGGREGATE)
		->joined = "schedule_jobs_rows(part)";
	scan_warn(&scan, "ran IS NULL", "left out: never ran, not over, or with no runtime");
	scan_warn(&scan, "ran < '0'", "left out for an end before the start");
	scan_warn(&scan, "ran >= '0' AND wants IS NULL", "left out for lack of an amount");
	scan_warn(&scan, "ran >= '0' AND submitted IS NULL", "left out for lack of a submission");
	if (on_nodes)
		scan_warn(&scan, "is_rerun AND " TOO_WIDE,
				  "wider than any node and with no count of nodes, and so spread over several");
	scan_run(&scan);
	if (strcmp(count->result, "0") == 0)
		pg_fatal("there is no finished job to replay%s",
				 option_given(OPTION_PERIOD) ? " in the period" : "");
	knows_starts = strcmp(unknown->result, "0") == 0;
	if (!knows_starts && strcmp(unknown->result, count->result) != 0 && command->id == REPLAY)
		pg_log_warning("the observed waits are not shown, since %s of the jobs have no start",
					   unknown->result);
}

/* Slurm prints who took a node out of service, and when, after the reason. */
#define DOWN_SINCE                                                                                             \
	"(SELECT substring(entry FROM '^\\S+') AS name,"                                                           \
	"        CASE WHEN since ~ '^\\d+$' THEN to_timestamp(since::bigint) ELSE since::timestamptz END AS since" \
	" FROM regexp_split_to_table($node_file, '(?n)^NodeName=') entry,"                                         \
	"      substring(entry FROM 'Reason=.*@(\\d{9,11}|\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d)\\]') since)"

/* A node that is down today serves if it was up for most of the time in which the jobs came. */
static void
settle_down_nodes(void)
{
	if (bound_length("node_file") > 0)
		bind_query(
			"options", "jsonb",
			"SELECT $options || jsonb_build_object('down', coalesce($options -> 'down', '[]')"
			"    - ARRAY(SELECT name FROM " DOWN_SINCE
			" d WHERE since > $first + ($last - $first) / 2))");
	nodes_warn("name IN (SELECT jsonb_array_elements_text($options -> 'down'))",
			   "is out of service, and takes no job in the replay");
}

/* sshare's usage is of the present. What the replayed jobs have added to it would count twice. */
static void
settle_past_usage(void)
{
	bind_query(
		"options", "jsonb",
		"WITH added AS ("
		"    SELECT share, sum(coalesce(nullif(resource_amount(request, 'billing'), 0), resource_amount(request, 'cpu'))"
		"                      * coalesce(($options -> 'qos' -> (details ->> 'qos') ->> 'usage_factor')::float8, 1)"
		"                      * CASE WHEN life = 0 THEN since - until"
		"                             ELSE life * (exp(-least(until / life, 500)) - exp(-least(since / life, 500))) END) AS amount"
		"    FROM schedule_jobs_rows($jobs),"
		"         LATERAL (SELECT coalesce(($options ->> 'half_life')::float8, 604800) / ln(2) AS life,"
		"                         date_part('epoch', $now - started) AS since, greatest(date_part('epoch', $now - ended), 0) AS until) ago"
		"    WHERE started < $now GROUP BY share) "
		"SELECT $options || jsonb_strip_nulls(jsonb_build_object('usage',"
		"    jsonb_object_agg(share, greatest(past.amount - coalesce(added.amount, 0), 0)))) "
		"FROM share_usage_rows($usage) past LEFT JOIN added USING (share)");
}

void
rerun_bind_jobs(bool on_nodes)
{
	scan_jobs(on_nodes);
	if (on_nodes)
		settle_down_nodes();
	if (bound_length("usage") > 0)
		settle_past_usage();
}

/* Each is planned alone on the empty nodes, so that whatever stops it is its own. */
void
rerun_warn_of_unstarted(const char *count, const char *consequence)
{
	PGresult *reasons = query(
		"SELECT j.job_id, coalesce(detail, 'It could start on empty nodes, but waits for a job that never does.') "
		"FROM (SELECT job_id, submitted, schedule_jobs_agg(job_id, share, owner, submitted, NULL, NULL, coalesce(time_limit, '1 s'),"
		"                                    request, details - '{eligible,not_before,after}'::text[]) AS alone"
		"      FROM schedule_jobs_rows($jobs) WHERE job_id = ANY ($unstarted) GROUP BY 1, 2 ORDER BY 2, 1 LIMIT " EXPLAINED
		") j,"
		"     schedule_plan($pool, alone, submitted, $tree, NULL, $options)");

	pg_log_warning("%s job%s %s for %s", count,
				   strcmp(count, "1") == 0 ? " never starts" : "s never start", consequence,
				   strcmp(count, "1") == 0 ? "it" : "them");
	for (int row = 0; row < PQntuples(reasons); row++)
		pg_log_warning_detail("job %s: %s", PQgetvalue(reasons, row, 0),
							  PQgetvalue(reasons, row, 1));
	PQclear(reasons);
}

bool
rerun_knows_starts(void)
{
	return knows_starts;
}
