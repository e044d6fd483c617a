/* fairshare replay, on nodes */
#include "plan.h"

#include "output.h"
#include "pages.h"
#include "print.h"
#include "rerun.h"
#include "scenarios.h"
#include "selection.h"

#define RESULTS                                                                                                  \
	"ROWS FROM (json_to_recordset($results) AS (scenario text, policy text, partition text, nodes bigint,"       \
	"    jobs bigint, unstarted bigint, mean_wait float8, median_wait float8, p95_wait float8, max_wait float8," \
	"    bounded_slowdown float8, observed_mean_wait float8, observed_median_wait float8,"                       \
	"    observed_p95_wait float8, observed_max_wait float8, utilization jsonb)) WITH ORDINALITY r"

#define IN_ORDER " ORDER BY partition COLLATE \"C\", ordinality"

static const Described labels[] = {{"scenario", "scenario"}, {"policy", "policy"}, {NULL}};

static const Described gauges[] = {
	{"jobs", "Jobs that were replayed."},
	{"unstarted", "Those of them that never started."},
	{"mean_wait", "Mean wait in seconds."},
	{"median_wait", "Median wait."},
	{"p95_wait", "Wait that 95% of jobs stay within."},
	{"max_wait", "Longest wait."},
	{"bounded_slowdown", "Mean bounded slowdown."},
	{"observed_mean_wait", "Mean wait that the input shows, in seconds."},
	{"observed_median_wait", "Median wait that the input shows."},
	{"observed_p95_wait", "Wait that 95% of jobs stayed within in the input."},
	{"observed_max_wait", "Longest wait that the input shows."},
	{NULL},
};

/* Partitions may share nodes and limits, so where the nodes have any, the jobs of all are replayed. */
static void
choose_jobs(void)
{
	bool has_partitions =
		*query_value("SELECT coalesce($options -> 'partitions', '{}') <> '{}'") == 't';

	selection_check();
	selection_keep(OPTION_QOS);
	selection_keep(OPTION_STATUS);
	if (!has_partitions)
		selection_keep(OPTION_PARTITION);
	rerun_keep_to_period();
	rerun_bind_jobs(true);
	bind_boolean("has_partitions", has_partitions);
	bind_boolean("by_partition", option_given(OPTION_BY));
	bind_boolean("knows_starts", rerun_knows_starts());
}

static const char *
wait_figures(const char *prefix, const char *wait)
{
	return psprintf(
		"avg(%2$s) AS %1$smean_wait, percentile_disc(0.5) WITHIN GROUP (ORDER BY %2$s) AS %1$smedian_wait,"
		"percentile_disc(0.95) WITHIN GROUP (ORDER BY %2$s) AS %1$sp95_wait, max(%2$s) AS %1$smax_wait",
		prefix, wait);
}

/*
 * One replay, as rows for $results and the ids of the jobs that never start. A partition's
 * utilization is that of its nodes, whoever's jobs they run, from the first submission to the last end.
 */
static PGresult *
replay(void)
{
	return query(
		"WITH run AS MATERIALIZED (SELECT * FROM schedule_replay($pool, $jobs, $tree, $options || jsonb_build_object('policy', $policy))),"
		"shown AS (SELECT job_id, submitted, started, CASE WHEN $by_partition THEN partition END AS partition,"
		"                 date_part('epoch', started - submitted) AS wait, date_part('epoch', ended - started) AS ran,"
		"                 CASE WHEN $knows_starts THEN greatest(date_part('epoch', observed_start - submitted), 0) END AS observed"
		"          FROM run WHERE $partition IS NULL OR NOT $has_partitions OR partition = ANY ($partition)),"
		"waits AS (SELECT partition, count(*) AS jobs, count(*) - count(started) AS unstarted, %s, %s,"
		"                 avg(greatest(1, (wait + ran) / greatest(10, ran))) FILTER (WHERE started IS NOT NULL) AS bounded_slowdown"
		"          FROM shown GROUP BY partition),"
		"held AS (SELECT node, part, sum(date_part('epoch', ended - started)) AS seconds FROM run, unnest(nodes, granted) g (node, part) GROUP BY 1, 2),"
		"used AS (SELECT node AS name, resource, sum(resource_amount(part, resource) * seconds) AS amount FROM held, unnest($resources) resource GROUP BY 1, 2),"
		"members AS (SELECT partition, name, total FROM waits, %s n WHERE is_up AND (NOT $has_partitions"
		"                OR coalesce(partitions && CASE WHEN partition IS NULL THEN $partition ELSE ARRAY[partition] END,"
		"                            partition IS NULL AND $partition IS NULL))),"
		"loads AS (SELECT partition, resource, coalesce(sum(amount), 0) / sum(resource_amount(total, resource))"
		"                 / (SELECT date_part('epoch', max(ended) - min(submitted)) FROM run) AS fraction"
		"          FROM members CROSS JOIN unnest($resources) resource LEFT JOIN used USING (name, resource)"
		"          GROUP BY 1, 2 HAVING sum(resource_amount(total, resource)) > 0) "
		"SELECT ($results::jsonb || coalesce(jsonb_agg(r), '[]'))::json, coalesce(sum(unstarted), 0),"
		"       ARRAY(SELECT job_id FROM shown WHERE started IS NULL ORDER BY submitted, job_id LIMIT " EXPLAINED
		") "
		"FROM (SELECT $scenario AS scenario, $policy AS policy, *,"
		"             (SELECT count(*) FROM members m WHERE m.partition IS NOT DISTINCT FROM w.partition) AS nodes,"
		"             (SELECT jsonb_object_agg(resource, fraction) FROM loads l WHERE l.partition IS NOT DISTINCT FROM w.partition) AS utilization"
		"      FROM waits w) r",
		wait_figures("", "wait"), wait_figures("observed_", "observed"), scenario_nodes());
}

static void
replay_scenario(const char *name, const PGresult *policies)
{
	const char *told = "0";

	for (int row = 0; row < PQntuples(policies); row++)
	{
		progress_show("replaying: %s, %s", name, PQgetvalue(policies, row, 0));
		bind_text("policy", "text", PQgetvalue(policies, row, 0));

		PGresult *result = replay();
		const char *unstarted = field_copy(result, 0, 1);

		progress_clear();
		bind_text("results", "json", field_copy(result, 0, 0));
		bind_text("unstarted", "text[]", field_copy(result, 0, 2));
		PQclear(result);
		if (strcmp(unstarted, told) != 0 && strcmp(unstarted, "0") != 0)
			rerun_warn_of_unstarted(unstarted, psprintf("(%s), and no wait is counted", name));
		told = unstarted;
	}
}

/* What the jobs do not tell has no utilization. */
static void
bind_resources(bool has_bare)
{
	bool lacks_memory = has_bare || jobs_blind_to("job_memory");
	bool lacks_gpus = has_bare || jobs_blind_to("job_gpus");

	bind_query(
		"resources", "text[]",
		psprintf(
			"SELECT array_agg(DISTINCT key) FROM (SELECT DISTINCT total FROM %s n) n, jsonb_object_keys(total::jsonb) key "
			"WHERE CASE WHEN key NOT IN ('labels', 'version') THEN (SELECT is_compared FROM resource_named(key)) END"
			"  AND NOT (%s AND key = 'memory') AND NOT (%s AND key ~ '^gpu(:|$)')",
			scenario_nodes(), lacks_memory ? "true" : "false", lacks_gpus ? "true" : "false"));
}

static const char *
utilization_columns(void)
{
	PGresult *names = query(
		"SELECT quote_literal(key), key FROM (SELECT DISTINCT jsonb_object_keys(utilization) AS key FROM " RESULTS
		" WHERE partition IS NOT DISTINCT FROM $group) k ORDER BY array_position('{cpu,memory,gpu}', key), key COLLATE \"C\"");
	const char *list = "";

	for (int row = 0; row < PQntuples(names); row++)
		list = psprintf("%s, round((utilization ->> %s)::numeric, 2) AS %s", list,
						PQgetvalue(names, row, 0), quoted_name(PQgetvalue(names, row, 1)));
	PQclear(names);
	return list;
}

static void
print_group(const char *partition)
{
	bind_text("group", "text", partition);
	print_table(
		query_value(
			"SELECT format('Waits of %%s job%%s%%s, and the utilization of each resource:', jobs, CASE WHEN jobs <> 1 THEN 's' END,"
			"    CASE WHEN $by_partition THEN coalesce(' in partition ' || partition, ' in no partition')"
			"         ELSE ' in partition ' || array_to_string($partition, ',') END) "
			"FROM " RESULTS " WHERE partition IS NOT DISTINCT FROM $group LIMIT 1"),
		psprintf(
			"WITH own AS (SELECT * FROM " RESULTS " WHERE partition IS NOT DISTINCT FROM $group) "
			"SELECT scenario, nodes, policy, unstarted, round(mean_wait) * interval '1 s' AS mean_wait,"
			"       round(median_wait) * interval '1 s' AS median_wait, round(p95_wait) * interval '1 s' AS p95_wait%s "
			"FROM (SELECT ordinality, scenario, nodes, policy, unstarted, mean_wait, median_wait, p95_wait, utilization FROM own UNION ALL"
			"      (SELECT 0, 'observed', NULL, NULL, NULL, observed_mean_wait, observed_median_wait, observed_p95_wait, NULL"
			"       FROM own WHERE $knows_starts ORDER BY ordinality LIMIT 1)) r ORDER BY ordinality",
			utilization_columns()));
}

static void
print_text(void)
{
	PGresult *groups = query("SELECT DISTINCT partition COLLATE \"C\" FROM " RESULTS " ORDER BY 1");

	print_lines("SELECT format('Jobs submitted from %s to %s',"
				"              to_char($first, " MINUTE "), to_char($last, " ZONED ")), ''");
	for (int row = 0; row < PQntuples(groups); row++)
		print_group(field_copy(groups, row, 0));
	PQclear(groups);
}

static void
print_page(void)
{
	bind_frame("Scenarios");
	print_lines("SELECT schedule_replay_page(jsonb_agg(r" IN_ORDER
				"), $frame || jsonb_build_object('from', $first, 'to', $last)) FROM " RESULTS);
}

static void
print_figures(void)
{
	static const Described by_resource[] = {
		{"scenario", "scenario"}, {"policy", "policy"}, {"resource", "resource"}, {NULL}};
	static const Described in_use[] = {{"utilization", "Fraction of a resource in use."}, {NULL}};

	print_rows(
		psprintf(
			"SELECT scenario, policy, nodes, jobs, unstarted, mean_wait, median_wait, p95_wait, max_wait, bounded_slowdown,"
			"       observed_mean_wait, observed_median_wait, observed_p95_wait, observed_max_wait,"
			"       (utilization ->> 'cpu')::float8 AS cpu_utilization, (utilization ->> 'memory')::float8 AS memory_utilization,"
			"       (utilization ->> 'gpu')::float8 AS gpu_utilization,"
			"       nullif(utilization - '{cpu,memory,gpu}'::text[], '{}') AS other_utilization%s FROM " RESULTS
				IN_ORDER,
			option_given(OPTION_BY) ? ", partition" : ""),
		&(Metrics){"fairshare_replay_", labels, gauges});
	if (format_is("prometheus"))
		print_rows(
			"SELECT scenario, policy, partition, key AS resource, value AS utilization FROM " RESULTS
			", jsonb_each_text(utilization)" IN_ORDER ", key",
			&(Metrics){"fairshare_replay_", by_resource, in_use});
}

int
run_replay_nodes(void)
{
	if (option_given(OPTION_CPUS))
		pg_fatal("--cpus is for the replay by processors, which takes no nodes and no --by");
	rerun_open();
	scheduling_open_nodes();
	choose_jobs();

	int scenarios = scenarios_open();
	bool has_bare =
		!jobs.from_files && query_value("SELECT 1 FROM %s j WHERE is_bare LIMIT 1", jobs.query);
	PGresult *policies =
		query("SELECT unnest(coalesce($policies, ARRAY[coalesce($options ->> 'policy', 'easy')]))");

	bind_text("results", "json", "[]");
	for (int number = 0; number < scenarios; number++)
	{
		const char *name = scenario_bind(number);

		bind_resources(has_bare);
		replay_scenario(name, policies);
	}
	PQclear(policies);
	if (*query_value("SELECT json_array_length($results) = 0") == 't')
		pg_fatal("there is no finished job to replay in partition %s", option(OPTION_PARTITION));
	if (format_is("text"))
		print_text();
	else if (format_is("html"))
		print_page();
	else
		print_figures();
	output_deliver();
	return 0;
}
