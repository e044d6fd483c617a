#include "nodes.h"

#include "jobs.h"
#include "reading.h"
#include "scan.h"
#include "session.h"
#include "site.h"
#include "tables.h"

static const char *rows;
static const char *source;

/* The rows are kept, and not the file, so that a reader's warnings come once and name it. */
static void
read_file(Input *input)
{
	const char *type = our_type("resources");

	source = input->name;

	StringInfoData content = input_take_all(input);

	bind_text("node_file", "text", content.data);
	bind_text("decimal", "text", option(OPTION_DECIMAL));
	if (strlen(content.data) != (size_t) content.len)
		pg_fatal("%s: it has a zero byte. If it is UTF-16, say so with --encoding.", source);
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
		pg_fatal("%s needs the columns \"name\" and \"total\", as load --nodes makes them",
				 table.name);
	rows = psprintf("(SELECT name::text, %s, %s, total::%s, %s, %s FROM %s)",
					table_column(&table, "state", "text"),
					table_column(&table, "partitions", "text[]"), type,
					table_column(&table, "available", type),
					table_column(&table, "details", "jsonb"), table.relation);
}

bool
nodes_open(void)
{
	if (source)
		return rows != NULL;

	/* For load, the table is where they go. */
	if (option_given(OPTION_NODES))
		read_file(input_open(option(OPTION_NODES)));
	else if (option_given(OPTION_NODES_TABLE)
				 ? command->id != LOAD
				 : (command->id & (FIT | PLANNERS | RERUNNERS)) && !site_is_given())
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
