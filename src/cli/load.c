/* fairshare load: all of the files, or nothing. */
#include "session.h"

#include "batches.h"
#include "load_nodes.h"
#include "load_shares.h"
#include "nodes.h"
#include "reading.h"
#include "tables.h"

/* The columns of a table that 0.1.0 made, and those that a new one has besides. */
static const char *const first_columns[] = {
	"cluster", "job_id", "raw_id",	  "name",	  "owner",		"account", "share",	  "partition",
	"qos",	   "state",	 "submitted", "eligible", "started",	"ended",   "elapsed", "time_limit",
	"tasks",   "nodes",	 "cpus",	  "request",  "allocation", "fields"};
static const char *const later_columns[] = {"reason", "priority", "details"};

/* A new table's comment ends so, and then in the zone's name. */
#define COMMENT_TEXT "Jobs that fairshare load keeps. The first were read in the zone "

#define BATCH_BYTES (8 << 20)

static UserTable table;
static bool is_old;
static const char *store_sql;
static int64 stored;

static const char *
column_list(const char *prefix, bool with_later)
{
	StringInfoData list;

	initStringInfo(&list);
	for (size_t i = 0; i < lengthof(first_columns); i++)
		appendStringInfo(&list, "%s%s%s", i > 0 ? ", " : "", prefix, first_columns[i]);
	for (size_t i = 0; with_later && i < lengthof(later_columns); i++)
		appendStringInfo(&list, ", %s%s", prefix, later_columns[i]);
	return list.data;
}

/* Another load may have come first. */
static void
create_table(void)
{
	table = table_find_to_create(OPTION_JOBS_TABLE);
	if (table.exists)
		return;
	execute("CREATE TABLE %s AS SELECT %s FROM read_jobs('')", table.relation,
			column_list("", true));
	execute(
		"ALTER TABLE %s ALTER job_id SET NOT NULL, ALTER submitted SET NOT NULL,"
		"    ADD UNIQUE NULLS NOT DISTINCT (raw_id, job_id, submitted, started, cluster, share)",
		table.relation);
	execute("COMMENT ON TABLE %s IS %s", table.relation,
			query_value("SELECT quote_literal('" COMMENT_TEXT "' || $timezone)"));
	table = table_find(OPTION_JOBS_TABLE);
}

static void
check_columns(void)
{
	for (size_t i = 0; i < lengthof(first_columns); i++)
		if (!table_has_column(&table, first_columns[i]))
			pg_fatal(
				"%s is not a table that load made: it has no column \"%s\". Name a new one with --jobs-table.",
				table.name, first_columns[i]);
	for (size_t i = 0; i < lengthof(later_columns); i++)
		is_old |= !table_has_column(&table, later_columns[i]);
}

/* With an index each job is looked up by it, so that the time does not grow with the table. */
static void
choose_plans(void)
{
	execute("SET LOCAL work_mem = '32MB'");
	execute(
		"SELECT set_config(setting, 'off', true) FROM unnest('{enable_hashjoin,enable_mergejoin,enable_seqscan}'::text[]) setting "
		"WHERE EXISTS (SELECT FROM pg_index JOIN pg_attribute ON (attrelid, attnum) = (indrelid, indkey[0])"
		"              WHERE indrelid = $relation AND attname = 'raw_id' AND indisvalid AND indpred IS NULL)");
}

/*
 * The extension gets the stored rows that have an id of the piece's, and says what is to become of
 * them. The update goes first, since it may free a key that a new row takes.
 */
static const char *
store_statement(const char *ids)
{
	const char *relation = table.relation, *names = column_list("", !is_old);
	const char *ours = column_list("t.", !is_old), *theirs = column_list("c.", !is_old);
	const char *found =
		psprintf("SELECT t.tableoid, t.ctid, %s FROM ids JOIN %s t ON", ours, relation);

	return psprintf(
		"WITH ids AS MATERIALIZED (SELECT DISTINCT raw_id, CASE WHEN raw_id IS NULL THEN job_id END AS job_id FROM %s),"
		"known AS MATERIALIZED ("
		"    SELECT array_agg(relation) AS relations, array_agg(place) AS places,"
		"           string_agg(packed_job(%s, cpus, %s, NULL, n), '') AS jobs"
		"    FROM (SELECT *, row_number() OVER () AS n"
		"          FROM (%s t.raw_id = ids.raw_id UNION ALL %s t.raw_id IS NULL AND t.job_id = ids.job_id) k (relation, place)) k),"
		"changes AS MATERIALIZED ("
		"    SELECT c.*, relations[stored] AS relation, places[stored] AS place"
		"    FROM known, packed_job_changes($batch, known.jobs, %s, $stored_zone) c),"
		"updated AS (UPDATE %s t SET (%s) = (%s) FROM changes c"
		"            WHERE t.ctid = c.place AND t.tableoid = c.relation AND (%s) IS DISTINCT FROM (%s) RETURNING 1),"
		"inserted AS (INSERT INTO %s (%s) SELECT %s FROM changes"
		"             WHERE stored IS NULL AND (submitted >= upper($wanted) OR ended < lower($wanted)) IS NOT TRUE"
		"                 AND (SELECT count(*) FROM updated) >= 0 ORDER BY line RETURNING 1) "
		"SELECT (SELECT count(*) FROM updated) + (SELECT count(*) FROM inserted)",
		ids, column_list("", false), is_old ? "NULL, NULL, NULL" : "reason, priority, details",
		found, found, is_old ? "true" : "false", relation, names, theirs, ours, theirs, relation,
		names, names);
}

static void
store_batch(void)
{
	char *count = query_value("%s", store_sql);

	stored += strtoll(count, NULL, 10);
	pg_free(count);
}

static void
store_piece(const JobFile *file, const char *packed, int length, const char *sizes)
{
	if (is_old && !file->from_slurm)
		pg_fatal(
			"%s is %s, and the table %s takes only Slurm's jobs: release 0.1.0 made it, with a key that "
			"does not keep others apart. Name a new one with --jobs-table.",
			file->name, file->format, table.name);
	if (!file->streams)
		return batches_add(file, packed, length, sizes);
	bind_bytes("batch", packed, length);
	store_batch();
}

static void
store_waiting(void)
{
	for (int part = 0; part < PARTS && !batches_are_empty();)
	{
		if (part > 0)
			progress_show("storing (%d%%)", 100 * part / PARTS);
		part = batch_bind(part, BATCH_BYTES);
		store_batch();
	}
	progress_clear();
}

/* A log says nothing of a job that just runs on, but its end shows how long it has. */
static void
extend_open_runs(void)
{
	store_sql =
		store_statement(psprintf("%s WHERE ended IS NULL AND details ? 'run'", table.relation));
	bind_bytes("batch", log_ends.data, log_ends.len);
	store_batch();
}

static bool
are_all_of_slurm(const JobFiles *files)
{
	for (int i = 0; i < files->count; i++)
		if (!files->items[i].from_slurm)
			return false;
	return true;
}

/*
 * The last load was no earlier than the latest that it told of, and a job that it left running may have
 * ended ever since it was last seen.
 */
static void
reach_back(void)
{
	const char *since = query_value(
		"SELECT floor(extract(epoch FROM least(max(coalesce(ended, started + elapsed, submitted)),"
		"    min(started + coalesce(elapsed, '0')) FILTER (WHERE ended IS NULL AND job_status_stage(state) <> 'finished')))) "
		"FROM %s WHERE raw_id IS NOT NULL",
		table.relation);
	Window window = period_window(period_wanted());

	if (since)
		window.from = Min(window.from, strtoll(since, NULL, 10));
	sources_reach_back(window.from);
	bind_bigint("from", window.from);
	bind_bigint("to", window.to);

	/* A snapshot may have more than was asked for. */
	if (option_given(OPTION_SITE) && option_given(OPTION_PERIOD))
		bind_query("wanted", "tstzrange",
				   "SELECT tstzrange(to_timestamp($from), to_timestamp(greatest($from, $to) + 1))");
}

static void
store_jobs(void)
{
	table = table_find(OPTION_JOBS_TABLE);
	if (!table.exists)
		create_table();
	execute("LOCK TABLE %s IN SHARE ROW EXCLUSIVE MODE", table.relation);
	check_columns();
	bind_text("wanted", "tstzrange", NULL);
	if (site_gives_jobs())
		reach_back();
	choose_plans();
	bind_query("stored_zone", "text",
			   "SELECT substring(obj_description($relation, 'pg_class') FROM '^" COMMENT_TEXT
			   "(.*)')");
	store_sql = store_statement("packed_job_ids($batch)");

	/* A held job that is cancelled never reaches sacct's window, so the controller's row would stay waiting. */
	JobFiles files = read_job_files(PAST_JOBS, "load", PARTS, store_piece);

	store_waiting();
	if (log_ends.len > 0 && !is_old)
		extend_open_runs();
	if (are_all_of_slurm(&files) && !option_given(OPTION_SHARES) && !option_given(OPTION_NODES))
		option_only_for(OPTION_COLUMN, "your own files: Slurm's jobs are loaded as they are");
}

int
run_load(void)
{
	bool has_jobs = option_given(OPTION_JOBS) || site_gives_jobs();

	sources_check();
	session_open();

	bool has_nodes = nodes_open();
	bool has_shares = shares_to_store();

	/* After a lock, each statement must see what the load before it stored. */
	execute("BEGIN ISOLATION LEVEL READ COMMITTED");

	/* Whoever creates a table waits for that first, and not while holding another. */
	if (has_jobs && !table_find(OPTION_JOBS_TABLE).exists)
		table_find_to_create(OPTION_JOBS_TABLE);
	if (has_nodes && !table_find(OPTION_NODES_TABLE).exists)
		table_find_to_create(OPTION_NODES_TABLE);
	if (has_shares)
		store_shares();
	if (has_nodes)
		store_nodes();
	if (has_jobs)
		store_jobs();
	execute("COMMIT");
	print_stored_shares();
	print_stored_nodes();
	if (has_jobs && progress_is_shown())
		printf(INT64_FORMAT " jobs added or updated in %s\n", stored, table.name);
	return 0;
}
