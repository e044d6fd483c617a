#include "tables.h"

#include "catalog/pg_type_d.h"
#include "jobs.h"
#include "query.h"
#include "session.h"

/* An advisory lock, for whoever creates a table. */
#define CREATION_LOCK "7377293604573309298"

UserTable
table_find(OptionId id)
{
	UserTable table = {option(id)};

	bind_text("name", "text", table.name);

	PGresult *found = query(
		"SELECT coalesce(to_regclass(quote_ident($name)), to_regclass(qualified), to_regclass(as_sql)),"
		"       coalesce(qualified, quote_ident($name)) "
		"FROM (SELECT (SELECT format('%%I.%%I', nspname, substr($name, length(nspname) + 2)) FROM pg_namespace"
		"              WHERE starts_with($name, nspname || '.') ORDER BY length(nspname) DESC LIMIT 1),"
		"             substring($name FROM '^(?:(?:\\w+|\"(?:[^\"]|\"\")+\")\\.)?(?:\\w+|\"(?:[^\"]|\"\")+\")$')"
		"     ) n (qualified, as_sql)");

	table.exists = !PQgetisnull(found, 0, 0);
	table.relation = field_copy(found, 0, table.exists ? 0 : 1);
	PQclear(found);

	bind_text("relation", "regclass", table.exists ? table.relation : NULL);
	table.columns =
		query("SELECT attname, typcategory FROM pg_attribute JOIN pg_type t ON t.oid = atttypid "
			  "WHERE attrelid = $relation AND attnum > 0 ORDER BY attnum");
	return table;
}

UserTable
table_find_to_create(OptionId id)
{
	execute("SELECT pg_advisory_xact_lock(" CREATION_LOCK ")");
	return table_find(id);
}

static const char *
purpose_of_command(void)
{
	if (command->id == WAITS)
		return "waits";
	return (command->id & (RERUNNERS | PLANNERS)) || jobs.with_time_limits ? "rows" : "period";
}

/* The row whose first field is this, or -1. */
static int
find_row(const PGresult *result, const char *name)
{
	int row = PQntuples(result) - 1;

	while (row >= 0 && strcmp(PQgetvalue(result, row, 0), name) != 0)
		row--;
	return row;
}

/* Of the type of the column that has the role, as in pg_type. */
static char
role_category(const UserTable *table, const char *role)
{
	return *PQgetvalue(table->columns, find_row(table->columns, table_role_column(table, role)), 1);
}

/* A time that the command can do without must not fail it, as text might. */
static void
forget_unless_time(const UserTable *table, const char *role, char category)
{
	int row = find_row(table->roles, role);

	if (row >= 0 && table_has_role(table, role) &&
		role_category(table, role) != TYPCATEGORY_NUMERIC && role_category(table, role) != category)
		PQsetvalue(table->roles, row, 2, NULL, -1);
}

/* squeue means minutes and seconds by 30:00. */
static void
refuse_short_clock(const UserTable *table, const char *role)
{
	if (!table_has_role(table, role) || role_category(table, role) != TYPCATEGORY_STRING)
		return;

	const char *column = table_role_column(table, role);
	const char *value = query_value(
		"SELECT c FROM (SELECT %s FROM %s) t (c) WHERE c ~ '^\\s*\\d+:\\d+\\s*$' LIMIT 1",
		quoted_name(column), table->relation);

	if (value)
		pg_fatal(
			"%s: \"%s\" in the column \"%s\" may be hours or minutes. Use a view that casts it to interval, for hours, or reads it with slurm_duration(), for minutes.",
			table->name, value, column);
}

/* A table that has one column of usage, and none that names a share, stands for the rows of their sum. */
static void
open_summaries(UserTable *table)
{
	PGresult *columns = query(
		"SELECT attname FROM pg_attribute WHERE attrelid = $relation AND atttypid = pg_typeof(NULL::%s)",
		our_type("share_usage"));

	if (PQntuples(columns) == 0 || table_has_column(table, "share") ||
		table_has_column(table, "account") || option_given(OPTION_COLUMN))
		return;
	if (PQntuples(columns) > 1)
		pg_fatal("%s has several columns of usage summaries. Name a view that has just one.",
				 table->name);
	if (!(command->id & (REPORT | CHECK)) || option_given(OPTION_PERIOD) ||
		option_given(OPTION_RESOURCE) || option_given(OPTION_PARTITION) ||
		option_given(OPTION_QOS) || option_given(OPTION_BY))
		pg_fatal(
			"%s has summaries of usage, not jobs. They serve only report and check, without --period, --resource, --partition, --qos and --by.",
			table->name);
	table->summary = psprintf("(SELECT sum(%s) FROM %s)", quoted_name(PQgetvalue(columns, 0, 0)),
							  table->relation);
	table->relation = psprintf("share_usage_rows(%s)", table->summary);
	table->columns = query("VALUES ('share', 'S'), ('status', 'S'), ('amount', 'N')");
}

UserTable
table_open(OptionId id, const char *subject)
{
	UserTable table = table_find(id);

	if (!table.exists)
		pg_fatal("there is no table or view \"%s\". Name one with --%s-table, or a file with --%s.",
				 table.name, subject, subject);
	bind_text("subject", "text", subject);
	if (id == OPTION_JOBS_TABLE)
		open_summaries(&table);
	query_speak_of(table.name);
	table.roles = query(
		"SELECT * FROM read_roles($subject, %s, $roles, '%s')",
		table.summary
			? "'{share,status,amount}'"
			: "ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = $relation AND attnum > 0 AND NOT attisdropped)",
		purpose_of_command());
	query_speak_of(NULL);
	if (command->id != WAITS)
		forget_unless_time(&table, "eligible", TYPCATEGORY_DATETIME);
	if (!(command->id & QUEUE_READERS))
	{
		forget_unless_time(&table, "submitted", TYPCATEGORY_DATETIME);
		forget_unless_time(&table, "runtime", TYPCATEGORY_TIMESPAN);
	}
	if (id == OPTION_JOBS_TABLE &&
		((command->id & (PLANNERS | RERUNNERS)) || jobs.with_time_limits))
	{
		refuse_short_clock(&table, "runtime");
		refuse_short_clock(&table, "estimate");
	}
	return table;
}

const char *
table_as_csv(const UserTable *table)
{
	StringInfoData cells;

	initStringInfo(&cells);
	for (int row = 0; row < PQntuples(table->columns); row++)
	{
		const char *column = quoted_name(PQgetvalue(table->columns, row, 0));

		appendStringInfo(&cells,
						 *PQgetvalue(table->columns, row, 1) == TYPCATEGORY_ARRAY
							 ? "%sarray_to_string(%s, ',')"
							 : "%s%s::text",
						 row > 0 ? ", " : "", column);
	}
	bind_text("relation", "regclass", table->relation);
	return query_value(
		"SELECT string_agg((SELECT string_agg('\"' || replace(coalesce(cell, ''), '\"', '\"\"') || '\"', ',') FROM unnest(cells) cell) || chr(10), '') "
		"FROM (SELECT ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = $relation AND attnum > 0 AND NOT attisdropped ORDER BY attnum)"
		"      UNION ALL SELECT ARRAY[%s]::text[] FROM %s) r (cells)",
		cells.data, table->relation);
}

bool
table_has_column(const UserTable *table, const char *name)
{
	return find_row(table->columns, name) >= 0;
}

bool
table_has_role(const UserTable *table, const char *role)
{
	return !PQgetisnull(table->roles, find_row(table->roles, role), 2);
}

const char *
table_role_column(const UserTable *table, const char *role)
{
	return field_copy(table->roles, find_row(table->roles, role), 2);
}

const char *
table_role_unit(const UserTable *table, const char *role)
{
	return field_copy(table->roles, find_row(table->roles, role), 3);
}

/* PostgreSQL would take the 1-02 of Slurm's 1-02:00:00 for a year and two months. */
static const char *
duration_of_text(const char *column)
{
	const char *text = psprintf("btrim(%s)", column);

	return psprintf(
		"CASE WHEN %s ~* '^(|null|n/?a)$' THEN NULL WHEN %s ~* '^(\\d+-[\\d:]+|[a-z_]+)$' THEN slurm_duration(%s)"
		"     ELSE %s::interval END",
		text, text, text, text);
}

const char *
table_cast(const UserTable *table, const char *role, const char *expression)
{
	query_suspect(psprintf("SELECT count(%s) FROM %s", expression, table->relation),
				  psprintf("%s, column \"%s\" (--column %s=NAME names another)", table->name,
						   table_role_column(table, role), role));
	return expression;
}

/* A number is a time in seconds since 1970, or a duration in seconds. */
static const char *
converted(const char *column, char category, const char *type)
{
	if (category == TYPCATEGORY_NUMERIC && strcmp(type, "timestamptz") == 0)
		return psprintf("to_timestamp(%s)", column);
	if (category == TYPCATEGORY_NUMERIC && strcmp(type, "interval") == 0)
		return psprintf("make_interval(secs => %s)", column);
	if (category == TYPCATEGORY_STRING && strcmp(type, "interval") == 0)
		return duration_of_text(column);
	return psprintf("%s::%s", column, type);
}

const char *
table_role(const UserTable *table, const char *role)
{
	int row = find_row(table->roles, role);
	const char *type = PQgetvalue(table->roles, row, 1), *column = PQgetvalue(table->roles, row, 2);

	if (!table_has_role(table, role))
		return psprintf("NULL::%s", type);

	const char *value = converted(quoted_name(column), role_category(table, role), type);

	return strcmp(type, "text") == 0 ? value : table_cast(table, role, value);
}
