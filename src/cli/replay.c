/* fairshare replay */
#include "usage.h"

#include "output.h"
#include "pages.h"
#include "print.h"
#include "rerun.h"
#include "scan.h"
#include "selection.h"

#define GPUS_IGNORED                                                                               \
	"with GPUs, which a replay by processors ignores, so its waits may be far too short. Replay on nodes instead, with "

/* What a workload can hold. */
#define LONGEST_RUN "'2147483647 s'"
#define MOST_CPUS "2147483647"

/* One record of a log may give several runs. */
#define RUN_NUMBER "row_number() OVER (PARTITION BY id, submitted ORDER BY started, line)"
#define MOST_RUNS "16777216::bigint"

static const Described labels[] = {{"policy", "policy"}, {NULL}};

static const Described gauges[] = {
	{"mean_wait", "Mean wait in seconds."},
	{"p95_wait", "Wait that 95% of jobs stay within."},
	{"max_wait", "Longest wait."},
	{"bounded_slowdown", "Mean bounded slowdown."},
	{"utilization", "Fraction of a resource in use."},
	{NULL},
};

static void
check_input(void)
{
	rerun_check_columns();
	if (!option_given(OPTION_CPUS) && jobs.cpus == NULL)
		pg_fatal("replay needs --cpus, the size of the machine, or its nodes with --nodes");
}

/* Those of all nodes in the chosen partitions, whatever their state today. */
static const char *
site_cpus(void)
{
	Input *nodes = site_open(SITE_NODES);

	query_speak_of(nodes->name);
	bind_text("nodes", "text", input_take_all(nodes).data);

	const char *cpus = query_value(
		"SELECT nullif(sum(resource_amount(total, 'cpu')), 0)::bigint FROM read_nodes($nodes) "
		"WHERE $partition IS NULL OR partitions && $partition");

	query_speak_of(NULL);
	return cpus;
}

/* Jobs of one second go in the order of their ids, or else of their rows. A rerun, or another cluster's job, has no id of its own. */
static const char *
id_expression(void)
{
	const char *row = jobs.from_files ? "line" : "row_number() OVER ()";

	if (!jobs_have("id"))
		return row;
	return psprintf("coalesce(CASE " RUN_NUMBER " WHEN 1 THEN id END, " RUN_NUMBER
					" - %s * " MOST_RUNS ")",
					row);
}

static const char *
workload_expression(void)
{
	const char *runtime = rerun_runtime();
	Scan omissions = {psprintf("%s j", jobs.query)};
	Scan scan = {psprintf(
		"(SELECT %s AS job_id, submitted, %s AS runtime, estimate, ceil(amount) AS cpus, owner, %s AS share"
		" FROM %s j) j WHERE runtime BETWEEN '0' AND " LONGEST_RUN
		" AND cpus BETWEEN 1 AND " MOST_CPUS " AND isfinite(submitted)",
		id_expression(), runtime, charged_share(), jobs.query)};
	const char *aggregate =
		"workload_agg(job_id, submitted, runtime, estimate, cpus::bigint, coalesce(owner, share), share)";

	scan_warn(&omissions, psprintf("%s IS NULL", runtime),
			  "left out: never ran, not over, or with no runtime");
	scan_warn(&omissions, psprintf("%s NOT BETWEEN '0' AND " LONGEST_RUN, runtime),
			  "left out for a runtime below 0 or over 68 years");
	scan_warn(&omissions, psprintf("amount IS NULL AND %s IS NOT NULL", runtime),
			  "left out for lack of an amount");
	scan_warn(&omissions,
			  psprintf("(amount <= 0 OR amount > " MOST_CPUS ") AND %s IS NOT NULL", runtime),
			  "left out for holding no cpus, or more than any machine has");
	scan_warn(&omissions, psprintf("isfinite(submitted) IS NOT TRUE AND %s IS NOT NULL", runtime),
			  "left out for lack of a submission");
	scan_warn(
		&omissions,
		psprintf("%s IS NOT NULL AND %s", runtime,
				 jobs.from_files
					 ? "resource_amount(job_resources(status, request, allocation), 'gpu') > 0"
					 : "has_gpus"),
		site_is_given() ? GPUS_IGNORED "--on-nodes." : GPUS_IGNORED "--nodes FILE.");

	const Measure *all = scan_add(&omissions, "jobs", "bigint", "count(*)", "sum(part)");

	scan_run(&omissions);
	if (strcmp(all->result, "0") == 0)
		pg_log_warning("%s: no job was found", jobs_place(NULL));
	scan_add(&scan, "workload", our_type("workload"), aggregate, aggregate)->joined =
		"workload_jobs(part)";
	return scan_expression(&scan);
}

static void
print_comparison(const char *workload)
{
	bool fair = bound_length("tree") > 0;
	const char *rows =
		fair ? psprintf("SELECT * FROM workload_compare_shares(%s, $cpus, $tree, $policies)",
						workload)
			 : psprintf("SELECT * FROM workload_compare(%s, $cpus, $policies)", workload);

	if (format_is("text"))
		print_table(
			NULL,
			psprintf(
				"SELECT policy, jobs, unstarted, round(mean_wait) * interval '1 s' AS mean_wait,"
				"       p95_wait * interval '1 s' AS p95_wait, max_wait * interval '1 s' AS max_wait,"
				"       round(bounded_slowdown::numeric, 2) AS bounded_slowdown,"
				"       round(utilization::numeric, 3) AS utilization FROM (%s) r",
				rows));
	else
		print_rows(rows, &(Metrics){"fairshare_replay_", labels, gauges});
}

int
run_replay(void)
{
	if (replay_is_on_nodes())
		return run_replay_nodes();
	inputs_open("replay", PAST_JOBS);
	if (site_is_given() && !option_given(OPTION_CPUS))
		jobs.cpus = site_cpus();
	rerun_join_resumed();
	selection_open();
	if (site_gives_jobs())
		rerun_keep_to_period();
	check_input();
	bind_text("cpus", "bigint", option_given(OPTION_CPUS) ? option(OPTION_CPUS) : jobs.cpus);

	const char *workload = workload_expression();

	if (format_is("html"))
	{
		bind_frame("Scheduling policies");
		print_lines(
			psprintf("SELECT workload_page(%s, $cpus, $policies, $tree, $frame)", workload));
	}
	else
		print_comparison(workload);
	output_deliver();
	return 0;
}
