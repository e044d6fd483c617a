#include "nodes.h"

#include "jobs.h"
#include "reading.h"
#include "scan.h"
#include "session.h"
#include "site.h"
#include "tables.h"

static const char *rows;
static const char *source;

/* The rows are kept, and not the text, so that a reader's warnings come once and name their source. */
static void
read_text(const char *text)
{
	const char *type = our_type("resources");

	bind_text("node_file", "text", text);
	bind_text("decimal", "text", option(OPTION_DECIMAL));
	query_speak_of(source);
	bind_query(
		"node_rows", "json",
		"SELECT coalesce(json_agg(n), '[]') FROM (SELECT name, state, partitions, total::text, available::text, details"
		"    FROM read_nodes($node_file, jsonb_build_object('decimal', $decimal, 'roles', $roles))) n");
	query_speak_of(NULL);
	rows = psprintf(
		"(SELECT * FROM json_to_recordset($node_rows)"
		"    n (name text, state text, partitions text[], total %s, available %s, details jsonb))",
		type, type);
}

static void
read_file(Input *input)
{
	source = input->name;

	StringInfoData content = input_take_all(input);

	if (strlen(content.data) != (size_t) content.len)
		pg_fatal("%s: it has a zero byte. If it is UTF-16, say so with --encoding.", source);
	read_text(content.data);
}

static const char *
table_column(const UserTable *table, const char *name, const char *type)
{
	return psprintf("%s::%s AS %s", table_has_column(table, name) ? name : "NULL", type, name);
}

static void
read_table(void)
{
	UserTable table = table_find(OPTION_NODES_TABLE);
	const char *type = our_type("resources");

	source = table.name;
	if (!table.exists)
		pg_fatal(
			"there is no table or view \"%s\". Name one with --nodes-table, or a file with --nodes.",
			table.name);
	if (!table_has_column(&table, "name") || !table_has_column(&table, "total"))
		return read_text(table_as_csv(&table));
	rows = psprintf("(SELECT name::text, %s, %s, total::%s, %s, %s FROM %s)",
					table_column(&table, "state", "text"),
					table_column(&table, "partitions", "text[]"), type,
					table_column(&table, "available", type),
					table_column(&table, "details", "jsonb"), table.relation);
}

/* A table of that name may be about something else, or be empty. */
static bool
has_usual_table(void)
{
	UserTable table = table_find(OPTION_NODES_TABLE);

	return table.exists &&
		   query_value(
			   "SELECT 1 FROM read_roles('nodes', ARRAY(SELECT attname::text FROM pg_attribute"
			   "    WHERE attrelid = $relation AND attnum > 0 UNION SELECT 'node'), $roles, 'period') r (role, type, heading) "
			   "WHERE role IN ('cpus', 'resources') AND heading IS NOT NULL AND has_table_privilege($relation, 'SELECT')") &&
		   query_value("SELECT 1 FROM %s LIMIT 1", table.relation);
}

/* Amounts of a unit of the user's own are not the nodes' cpus. */
bool
amounts_may_be_cpus(void)
{
	const char *unit = option(OPTION_UNIT);

	return unit == NULL || strcasestr(unit, "core") || strcasestr(unit, "cpu");
}

/* For load, the table is where they go. Jobs of a file may be of another cluster than the database's. */
static bool
comes_from_table(void)
{
	if (command->id == LOAD)
		return false;
	if (option_given(OPTION_NODES_TABLE))
		return true;
	if (site_is_given())
		return false;
	if (command->id & (FIT | PLANNERS | RERUNNERS))
		return true;
	return !jobs.from_files && (jobs.with_resources || amounts_may_be_cpus()) && has_usual_table();
}

bool
nodes_open(void)
{
	if (source)
		return rows != NULL;
	if (option_given(OPTION_NODES))
		read_file(input_open(option(OPTION_NODES)));
	else if (comes_from_table())
		read_table();
	else if (site_is_given() && site_has(SITE_NODES))
		read_file(site_open(SITE_NODES));
	else
		return false;

	if (*query_value("SELECT EXISTS %s", rows) == 't')
		return true;

	/* Slurm may hide its nodes, and still give all else. */
	if (!site_is_given() || option_given(OPTION_NODES) ||
		(command->id & (FIT | PLANNERS | RERUNNERS)))
		pg_fatal("%s: no node was found", source);
	pg_log_warning("%s: no node was found", source);
	rows = NULL;
	return false;
}

const char *
nodes_query(void)
{
	return rows;
}

const char *
nodes_source(void)
{
	return source;
}

void
nodes_warn(const char *condition, const char *text)
{
	PGresult *odd =
		query("SELECT count(*), min(name) FROM %s n WHERE %s", nodes_query(), condition);
	const char *count = PQgetvalue(odd, 0, 0);

	if (strcmp(count, "1") == 0)
		pg_log_warning("%s: node %s %s", nodes_source(), PQgetvalue(odd, 0, 1), text);
	else if (strcmp(count, "0") != 0)
		pg_log_warning("%s: node %s (and " INT64_FORMAT " more) %s", nodes_source(),
					   PQgetvalue(odd, 0, 1), (int64) strtoll(count, NULL, 10) - 1, text);
	PQclear(odd);
}

void
nodes_warn_of_spellings(void)
{
	Scan scan = {
		psprintf("(SELECT DISTINCT partition FROM %s j) l, string_to_table(partition, ',') value",
				 jobs.whole ? jobs.whole : jobs.query)};

	/* Slurm's own names are as they are. */
	if (site_gives_jobs() && !option_given(OPTION_NODES) && !option_given(OPTION_NODES_TABLE))
		return;
	scan_add(&scan, "spellings", "text[]", "array_agg(DISTINCT value)", "array_agg(DISTINCT value)")
		->joined = "unnest(part) value";
	scan_run(&scan);

	PGresult *pairs = query(
		"SELECT min(name COLLATE \"C\"), max(name COLLATE \"C\") FROM (SELECT unnest($spellings) UNION SELECT unnest(partitions) FROM %s n) p (name) "
		"GROUP BY lower(btrim(name)) HAVING count(*) > 1 ORDER BY 1",
		nodes_open() ? rows : "(SELECT NULL::text[] AS partitions)");

	for (int row = 0; row < PQntuples(pairs); row++)
		pg_log_warning(
			"\"%s\" and \"%s\" count as two partitions, each with its own jobs and nodes. If they are one, spell them alike.",
			PQgetvalue(pairs, row, 0), PQgetvalue(pairs, row, 1));
	PQclear(pairs);
}

/* Returns whether there are any among those that are to be placed. */
static bool
warn_of_bare_jobs(void)
{
	Scan scan = {psprintf("(SELECT * FROM %s j WHERE is_bare) j", jobs.query)};

	scan_warn(&scan,
			  command->id & RERUNNERS
				  ? "true"
				  : "job_status_stage(status) IS DISTINCT FROM 'finished' AND ended IS NULL",
			  "with only a count of cpus, so any GPUs are not checked");
	scan_run(&scan);
	return strcmp(scan.measures[0].result, "0") != 0;
}

bool
nodes_check_job_gpus(void)
{
	const char *blind = jobs_blind_to("job_gpus");

	if ((blind == NULL && jobs.from_files) ||
		!query_value("SELECT 1 FROM %s n WHERE resource_amount(total, 'gpu') > 0 LIMIT 1",
					 nodes_query()))
		return true;
	if (blind == NULL)
		return !warn_of_bare_jobs();
	pg_log_warning(
		"%s does not show the GPUs that jobs ask for, so they are not checked. In sacct, add ReqTRES; otherwise name their column with --column job_gpus=NAME.",
		blind);
	return false;
}
