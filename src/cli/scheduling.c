#include "scheduling.h"

#include "nodes.h"
#include "scan.h"

static void
bind_site_file(const char *name, SiteFile file)
{
	bind_text(name, "text", site_has(file) ? site_text(file) : NULL);
}

static void
add_site_options(void)
{
	bool has_own_nodes = !option_given(OPTION_NODES) && !option_given(OPTION_NODES_TABLE);

	bind_site_file("site_config", SITE_CONFIG);
	bind_site_file("site_partitions", SITE_PARTITIONS);
	bind_site_file("site_assoc", SITE_ASSOC);
	bind_site_file("site_qos", SITE_QOS);
	query_speak_of(option(OPTION_SITE));
	bind_query(
		"options", "jsonb",
		psprintf(
			"SELECT $options || slurm_options($site_config, $site_partitions, $site_assoc, $site_qos, %s)",
			has_own_nodes ? "$node_file" : "NULL"));
	query_speak_of(NULL);
}

static void
warn_of_missing_files(void)
{
	static const char *const losses[SITE_FILES] = {
		[SITE_CONFIG] = "the weights of priorities are not known",
		[SITE_PARTITIONS] = "the partitions' limits and tiers are not known",
		[SITE_ASSOC] = "the limits of accounts and users are not known",
		[SITE_QOS] = "the limits and priorities of QOS are not known",
		[SITE_SSHARE] = "past usage is only that of its jobs",
	};

	for (SiteFile file = 0; file < SITE_FILES; file++)
		if (losses[file] && !site_has(file))
			pg_log_warning("the snapshot has no %s, so %s", site_file_name(file), losses[file]);
}

/* Only Slurm's files say whether a node accepts jobs. In others its state does. */
static void
bind_options(void)
{
	/* How the words begin by which schedulers and people call a node out of service, or in it. */
	bind_text(
		"closed", "text",
		"\\m(down|drain|drng|fail|maint|off|(scheduling)?disabled|unavail|not\\M|not?.?(ready|respond|avail)|inval|(re)?boot"
		"|error|closed_(adm|lim|lock|wind)|power(ed)?.?off|powering.?down|power.?drain|reserved|resv|futu?r|unk|block)"
		"|[*$@^%]$");
	bind_text(
		"open", "text",
		"\\m(idle|mix|alloc|comp|plan|plnd|pow(er(ed|ing)?)?.?(up|down|dn)|up\\M|ready|free|avail|online|active|ok\\M|busy|job"
		"|closed_(full|busy|excl))|^\\s*$");
	nodes_warn("details -> 'accepts_jobs' IS NULL AND state !~* $closed AND state !~* $open",
			   "has a state that is not known, and is taken to accept jobs");
	bind_query(
		"options", "jsonb",
		psprintf(
			"SELECT jsonb_strip_nulls(jsonb_build_object('down', jsonb_agg(name))) FROM %s n "
			"WHERE total IS NOT NULL AND coalesce(details -> 'accepts_jobs' = 'false', state ~* $closed)",
			nodes_query()));
	if (site_is_given())
		add_site_options();
	bind_text("policy", "text", option(OPTION_POLICY));
	bind_query("options", "jsonb",
			   "SELECT $options || jsonb_strip_nulls(jsonb_build_object('policy', $policy))");
}

/* Where no file of Slurm's lists the partitions, the nodes tell theirs by labels. */
static void
bind_pool(void)
{
	bool by_labels = *query_value("SELECT coalesce($options -> 'partitions', '{}') = '{}'") == 't';

	query_speak_of(nodes_source());
	bind_query("pool", our_type("resource_pool"),
			   psprintf("SELECT resource_pool_agg(name, %s) FROM %s n WHERE total IS NOT NULL",
						by_labels ? "resource_offer(total, partitions)" : "total", nodes_query()));
	query_speak_of(NULL);
	nodes_warn("total IS NULL", "does not show what it has, and is left out");
	if (by_labels)
		bind_query(
			"options", "jsonb",
			psprintf(
				"SELECT $options || jsonb_strip_nulls(jsonb_build_object('partitions', jsonb_object_agg(partition, '{\"nodes\": []}'::jsonb))) "
				"FROM (SELECT DISTINCT unnest(partitions) AS partition FROM %s n) p",
				nodes_query()));
}

void
scheduling_open_nodes(void)
{
	if (!nodes_open())
		pg_fatal("the snapshot has no nodes. Name them with --nodes.");
	warn_of_missing_files();
	bind_past_usage();
	bind_options();
	bind_pool();
	nodes_warn_of_spellings();
	nodes_check_job_gpus();
}

void
scheduling_open(JobsWanted wanted)
{
	jobs_want_resources();
	inputs_open("rows", wanted);
	scheduling_open_nodes();
	if (!jobs_have("started"))
		jobs_require_status("so it is not known which jobs wait");
	if (!some_jobs_have("estimate"))
		pg_log_warning(
			"%s has no column \"time_limit\", on which planned starts rest. Name it with --column estimate=NAME.",
			jobs_without("estimate"));
}

/* The status decides, and without one the times. */
static const char *
staged_jobs(void)
{
	return psprintf(
		"(SELECT *, CASE WHEN lower(status) = ANY (lower($queued::text)::text[]) THEN 'waiting'"
		"                WHEN lower(status) = ANY (lower($executing::text)::text[]) THEN 'started'"
		"                WHEN upper(job_status(status)) = 'SUSPENDED' THEN 'suspended'"
		"                WHEN job_status_stage(status) IS NOT NULL THEN job_status_stage(status)"
		"                WHEN ended IS NOT NULL THEN 'finished' WHEN started IS NOT NULL THEN 'started'"
		"                WHEN nullif(status, '') IS NULL THEN 'waiting' END AS stage,"
		"        coalesce(job_id, id::text, (%s)::text) AS known_as FROM %s j)",
		jobs.from_files ? "line" : "row_number() OVER ()", jobs.query);
}

/*
 * A scheduler's estimates of a start or an end are dropped. Without --now the statuses are of the
 * present, even of a job that started while Slurm was being asked.
 */
static const char *
timed_jobs(void)
{
	return psprintf(
		"(SELECT j.*, least(submitted, began, ceased, CASE WHEN submitted IS NULL THEN $now END, latest) AS came, began, ceased"
		" FROM %s j, LATERAL (SELECT %s::timestamptz AS latest,"
		"         CASE stage WHEN 'waiting' THEN NULL WHEN 'finished' THEN coalesce(started, ended - nullif(runtime, '0'))"
		"                    ELSE coalesce(started, $now - runtime, $now) END AS since,"
		"         CASE stage WHEN 'finished' THEN coalesce(ended, started + runtime) END AS until) told,"
		"     LATERAL (SELECT CASE WHEN since > latest THEN latest ELSE since END AS began,"
		"                     CASE WHEN until > latest THEN latest ELSE until END AS ceased) kept)",
		staged_jobs(), option_given(OPTION_NOW) ? "'infinity'" : "$now");
}

/*
 * Clusters number their jobs alike, and a user's own rows may split a job. Where an id would stand for
 * two jobs, the cluster comes before it, or a number after it.
 */
static const char *
named_jobs(void)
{
	return psprintf(
		"(SELECT *, concat(CASE WHEN min(cluster) OVER same_id <> max(cluster) OVER same_id THEN cluster || ':' END,"
		"                  known_as, '#' || nullif(row_number() OVER same_run, 1)) AS own_id"
		" FROM %s j"
		" WINDOW same_id AS (PARTITION BY known_as COLLATE \"C\", CASE stage WHEN 'finished' THEN came END),"
		"        same_run AS (PARTITION BY known_as COLLATE \"C\", cluster, came, began ORDER BY stage = 'finished', line))",
		timed_jobs());
}

/* A status and a reason may be all that tells of a hold or a dependency. */
#define DETAILS                                                                                                                                    \
	"CASE WHEN job_status(status, reason, eligible, details, $now) = 'BLOCKED' AND NOT coalesce(details, '{}') ?| '{held,after,not_before}'"       \
	"     THEN CASE WHEN reason ~ '^\\(?JobHeld' OR job_status(status) = 'BLOCKED' THEN '{\"held\": true}' ELSE '{\"eligible\": null}' END::jsonb" \
	"     ELSE '{}' END || jsonb_strip_nulls(jsonb_build_object('tasks', CASE WHEN tasks > 1 THEN tasks END)) || " JOB_DETAILS

/*
 * A job that is completing has a minute left. The columns that are NULL are those which jobs.shown
 * reads beside the share.
 */
const char *
scheduling_rows(void)
{
	return psprintf(
		"(SELECT own_id AS job_id, %s AS share, owner, came AS submitted, began AS started, ceased AS ended,"
		"        CASE WHEN upper(status) = 'COMPLETING' THEN greatest($now - began, '0') + '1 min' ELSE estimate END AS time_limit,"
		"        CASE WHEN allocation IS NOT NULL AND (stage = 'started' OR request IS NULL) THEN allocation::text::%s"
		"             ELSE request END AS request,"
		"        " DETAILS " AS details, status, stage, id, line,"
		"        NULL::text AS account, NULL::text AS partition, NULL::text AS bare_owner,"
		"        started IS NULL AND runtime IS NULL AS lacks_start, reason,"
		"        CASE stage WHEN 'waiting' THEN submitted WHEN 'started' THEN started ELSE ended END"
		"            > latest + '1 hour' AS is_early"
		" FROM (SELECT *, %s::timestamptz AS latest FROM %s j) j OFFSET 0)",
		charged_share(), our_type("resource_request"), option_given(OPTION_NOW) ? "NULL" : "$now",
		named_jobs());
}

void
scheduling_bind_jobs(void)
{
	Scan scan = {psprintf("%s j", scheduling_rows())};

	bind_text("period", "text", option(OPTION_PERIOD));
	bind_query("past", "tstzrange",
			   option_given(OPTION_PERIOD) ? "SELECT usage_period_whole($period, $now)"
										   : "SELECT '(,)'");
	scan_add(
		&scan, "jobs", our_type("schedule_jobs"),
		JOBS_AGGREGATE
		" FILTER (WHERE stage IN ('waiting', 'started') OR stage = 'finished' AND ended >= coalesce(started, ended)"
		"                                                   AND (ended <@ $past OR ended > $now))",
		JOBS_AGGREGATE)
		->joined = "schedule_jobs_rows(part)";
	scan_warn(&scan, "stage IS NULL",
			  "left out for a status that is not known. Name it with --queued or --executing.");
	scan_warn(&scan, "stage = 'suspended'", "suspended, and taken to hold nothing");
	scan_warn(&scan, "stage = 'started' AND lacks_start",
			  "running with no start, and taken to have started now");
	if (!site_is_given())
		scan_warn(&scan, "stage = 'waiting' AND reason ~ '^\\(?(Assoc|QOS|Max)'",
				  "stopped by a limit, which the plan knows only with --slurm or --site");
	scan_warn(&scan, "ended < started", "left out for an end before the start");
	scan_warn(
		&scan, "is_early",
		"with a time after the present, which is taken for now. Check --timezone, or give --now.");
	scan_run(&scan);
}
