/* fairshare fit */
#include "jobs.h"

#include "doubts.h"
#include "inputs.h"
#include "nodes.h"
#include "output.h"
#include "print.h"
#include "scan.h"
#include "session.h"
#include "usage.h"

/* The text names so many nodes, unless they are asked for. */
#define NODES_SHOWN 20

#define UNFIT                                                                                      \
	"json_to_recordset($unfit) u (job_id text, share text, fitting_nodes bigint, stopped_by text," \
	"    needed_nodes bigint, partition text, request text, detail text, tasks bigint)"

#define UNFIT_TASKS "(SELECT coalesce(sum(tasks), 0) FROM " UNFIT ")"

#define STRANDED                                                                                   \
	"json_to_recordset($stranded) s (node text, resource text, available float8, stranded float8, stopped_by text)"

/* By the number that an id begins with. */
#define BY_ID "ORDER BY substring(job_id FROM '^\\d+')::numeric, job_id COLLATE \"C\""

static int64 waiting;
static bool knows_stranded;

static void
open_inputs(void)
{
	sources_check();
	session_open();
	if (!nodes_open())
		pg_fatal("the snapshot has no nodes. Name them with --nodes.");
	jobs_want_resources();
	jobs_open("rows", PRESENT_JOBS);
	jobs_require_status("so no job is known to wait");
	execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
	warn_of_doubts();
}

static void
bind_pool(void)
{
	query_speak_of(nodes_source());
	bind_query(
		"pool", our_type("resource_pool"),
		psprintf(
			"SELECT resource_pool_agg(name, resource_offer(total, partitions)) FROM %s n WHERE total IS NOT NULL",
			nodes_query()));
	query_speak_of(NULL);
	nodes_warn("total IS NULL", "does not show what it has, and is left out");
	nodes_warn("resource_amount(total, 'gpu') > 0 AND available IS NULL",
			   "does not show what is free, so it is not known whether its GPUs are stranded");
	knows_stranded =
		*query_value(
			"SELECT bool_or(available IS NOT NULL) IS NOT FALSE FROM %s n WHERE resource_amount(total, 'gpu') > 0",
			nodes_query()) == 't';
}

/* A job that is held, dependent or deferred would not use a GPU if it could. */
static void
scan_jobs(void)
{
	Scan scan = {psprintf(
		"(SELECT * FROM %s j WHERE %s OFFSET 0) j"
		" LEFT JOIN LATERAL resource_fit_job($pool, request, partition, details) f ON true",
		jobs.query, status_is_among("$queued"))};
	const Measure *judged = scan_add(
		&scan, "judged", "bigint",
		"coalesce(sum(coalesce(tasks, 1)) FILTER (WHERE fits IS NOT NULL), 0)", "sum(part)");

	scan_add(
		&scan, "unfit", "json",
		"coalesce(json_agg(json_build_object('job_id', job_id, 'share', share, 'fitting_nodes', fitting_nodes,"
		"    'stopped_by', stopped_by, 'needed_nodes', needed_nodes, 'partition', partition,"
		"    'request', request::text, 'detail', detail, 'tasks', coalesce(tasks, 1))) FILTER (WHERE NOT fits), '[]')",
		"coalesce(json_agg(job), '[]')")
		->joined = "json_array_elements(part) job";
	scan_add(
		&scan, "asks", psprintf("%s[]", our_type("resource_request")),
		"array_agg(resource_ask(request, partition, details)) FILTER (WHERE fits AND resource_amount(request, 'gpu') > 0"
		"    AND job_status(status, reason, eligible, details, $now) <> 'BLOCKED')",
		"array_agg(ask)")
		->joined = "unnest(part) ask";
	scan_warn(&scan, "request IS NULL", "without a request cannot be checked");
	if (!jobs.from_files)
		scan_warn(&scan, "has_gap", HAS_GAP);
	scan_run(&scan);
	waiting = strtoll(judged->result, NULL, 10);
}

static void
warn_of_unknown_statuses(void)
{
	Scan scan = {psprintf("%s j", jobs.query)};

	scan_warn(&scan,
			  "started IS NULL AND ended IS NULL AND job_status_stage(status) IS NULL"
			  " AND lower(status) <> ALL (lower($queued::text)::text[])",
			  "left out for a status that is not known. If it waits, name it with --queued.");
	scan_run(&scan);
}

/* Nodes of one kind are set against the jobs that such a node could hold. */
static void
bind_stranded(void)
{
	bind_query(
		"stranded", "json",
		psprintf(
			"SELECT coalesce(json_agg(s), '[]') "
			"FROM (SELECT resource_offer(total, partitions) AS kind, resource_pool_agg(name, resource_offer(available, partitions)) AS pool"
			"      FROM %s n WHERE resource_amount(available, 'gpu') > 0 GROUP BY 1) kinds,"
			"     resource_stranded(pool, ARRAY(SELECT ask FROM unnest($asks) ask WHERE kind @> ask)) s "
			"WHERE resource = 'gpu'",
			nodes_query()));
}

static const char *
stranded_rows(void)
{
	return "SELECT * FROM " STRANDED " WHERE stranded > 0 ORDER BY node COLLATE \"C\"";
}

static void
print_unfit(void)
{
	const char *count = query_value("SELECT " UNFIT_TASKS);
	const char *plural = waiting == 1 ? "" : "s";

	if (waiting == 0)
		fprintf(output_stream(), "No job with a known request is waiting.\n\n");
	else if (strcmp(count, "0") == 0)
		fprintf(output_stream(),
				"Every waiting job fits some node, up or down (" INT64_FORMAT " job%s).\n\n",
				waiting, plural);
	else
		print_table(
			psprintf("%s of " INT64_FORMAT " waiting job%s can never start on these nodes:", count,
					 waiting, plural),
			"SELECT job_id AS job, share, stopped_by AS \"stopped by\", detail AS why FROM " UNFIT
			" " BY_ID);
}

static void
print_stranded(void)
{
	PGresult *sums = query(
		"SELECT round(coalesce(sum(available), 0)::numeric, 3)::float8, round(sum(stranded)::numeric, 3)::float8,"
		"       round(coalesce(sum(stranded) FILTER (WHERE stopped_by IN ('cpu', 'memory')), 0)::numeric, 3)::float8,"
		"       count(*) FILTER (WHERE stranded > 0) FROM " STRANDED);
	int64 nodes = strtoll(PQgetvalue(sums, 0, 3), NULL, 10);
	int64 shown = option_given(OPTION_STRANDED) ? nodes : Min(nodes, NODES_SHOWN);

	if (!knows_stranded)
		fprintf(output_stream(), "It is not known whether GPUs are stranded.\n");
	else if (nodes == 0)
		fprintf(output_stream(), "No GPU is stranded (%s free).\n", PQgetvalue(sums, 0, 0));
	else
		print_table(
			psprintf("Stranded GPUs: %s of the %s that are free, %s for lack of cpus or memory:",
					 PQgetvalue(sums, 0, 1), PQgetvalue(sums, 0, 0), PQgetvalue(sums, 0, 2)),
			psprintf(
				"SELECT node, available AS free, stranded, stopped_by AS \"stopped by\" FROM (%s) s "
				"ORDER BY stranded DESC, node COLLATE \"C\" LIMIT " INT64_FORMAT,
				stranded_rows(), shown));
	if (shown < nodes)
		fprintf(output_stream(), "--stranded lists all " INT64_FORMAT " nodes.\n", nodes);
	PQclear(sums);
}

/* Sums come without labels, so that there is a series when all is well. */
static void
print_gauges(void)
{
	static const Described none[] = {{NULL}};
	static const Described sums[] = {
		{"waiting_jobs", "Waiting jobs whose request is known."},
		{"unfit_jobs", "Those of them that fit no node."},
		{"free_gpus", "GPUs that are known to be free."},
		{"stranded_gpus", "Those of them that no waiting job can use."},
		{"unknown_nodes", "Nodes with GPUs that do not show what is free."},
		{NULL}};
	static const Described by_share[] = {{"share", "share"}, {"stopped_by", "stopped_by"}, {NULL}};
	static const Described of_share[] = {{"unfit_jobs", "A share's waiting jobs that fit no node."},
										 {NULL}};
	static const Described by_node[] = {{"node", "node"}, {"stopped_by", "stopped_by"}, {NULL}};
	static const Described of_node[] = {
		{"stranded_gpus", "A node's free GPUs that no waiting job can use."}, {NULL}};

	bind_boolean("knows_stranded", knows_stranded);
	print_rows(
		psprintf(
			"SELECT $judged AS waiting_jobs, " UNFIT_TASKS " AS unfit_jobs,"
			"       CASE WHEN $knows_stranded THEN coalesce(sum(available::numeric), 0) END AS free_gpus,"
			"       CASE WHEN $knows_stranded THEN coalesce(sum(stranded::numeric), 0) END AS stranded_gpus,"
			"       (SELECT count(*) FROM %s n WHERE resource_amount(total, 'gpu') > 0 AND available IS NULL) AS unknown_nodes "
			"FROM " STRANDED,
			nodes_query()),
		&(Metrics){"fairshare_fit_", none, sums});
	print_rows(
		"SELECT coalesce(share, '') AS share, stopped_by, sum(tasks) AS unfit_jobs FROM " UNFIT
		" GROUP BY 1, 2 ORDER BY 1, 2",
		&(Metrics){"fairshare_fit_share_", by_share, of_share});
	print_rows(psprintf("SELECT *, stranded AS stranded_gpus FROM (%s) s", stranded_rows()),
			   &(Metrics){"fairshare_fit_node_", by_node, of_node});
}

int
run_fit(void)
{
	open_inputs();
	bind_pool();
	nodes_warn_of_spellings();
	knows_stranded &= nodes_check_job_gpus();
	scan_jobs();
	if (!option_given(OPTION_QUEUED))
		warn_of_unknown_statuses();
	bind_stranded();

	if (format_is("prometheus"))
		print_gauges();
	else if (!format_is("text"))
		print_rows(option_given(OPTION_STRANDED) ? stranded_rows()
												 : "SELECT * FROM " UNFIT " " BY_ID,
				   NULL);
	else
	{
		if (!option_given(OPTION_STRANDED))
			print_unfit();
		print_stranded();
	}
	output_deliver();
	return 0;
}
