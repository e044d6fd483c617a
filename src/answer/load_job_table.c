/* The definition of load's table of jobs, and what those of earlier releases lack of it. */
#include "answer/load.h"

#include "catalog/pg_class.h"
#include "utils/acl.h"
#include "utils/builtins.h"

#include "answer/input/loaded_site.h"
#include "answer/input/stored_jobs.h"
#include "answer/input/table_jobs.h"

/* A new table's comment ends in the zone's name. */
#define COMMENT_TEXT "Jobs that fairshare load keeps. The first were read in the zone "

#define KEY "UNIQUE NULLS NOT DISTINCT (raw_id, job_id, submitted, started, cluster, share)"

/* That of 0.1.0 kept neither reruns nor the jobs of other formats apart. */
#define FIRST_KEY "UNIQUE NULLS NOT DISTINCT (raw_id, submitted, cluster)"

/* Those by which job_table_condition and its kin find a period, as the server prints them. */
static const char *const period_indexes[] = {
	"(COALESCE(ended, 'infinity'::timestamp with time zone))",
	"(started) WHERE ((ended = started) AND (elapsed > '00:00:00'::interval))",
	"(ended) WHERE ((state IS NOT NULL) AND (array_position(" USUAL_ENDS
	"::text[], lower(state)) IS NULL))",
};

static const char *
definition_of(const Question *question, JobColumn column)
{
	return psprintf("%s %s%s", quote_identifier(job_columns[column].name),
					format_type_be_qualified(job_column_type(question, column)),
					column == JOB_ID || column == JOB_SUBMITTED ? " NOT NULL" : "");
}

/* The site of a table that was dropped is not this one's. */
static UserTable *
create_table(const Question *question)
{
	StringInfoData columns;

	initStringInfo(&columns);
	for (JobColumn column = 0; column < JOB_STORED; column++)
		if (STORED_COLUMNS & JOB_BIT(column))
			appendStringInfo(&columns, "%s, ", definition_of(question, column));

	UserTable *table = table_create(question, OPTION_JOBS_TABLE, psprintf("%s" KEY, columns.data),
									psprintf(COMMENT_TEXT "%s", name_of_zone(session_timezone)));
	const UserTable *site = user_table_beside(table, SITE_SUFFIX);

	if (site)
		store_run(NULL, "DELETE FROM %s", site->sql);
	return table;
}

const char *
job_table_zone(const UserTable *table)
{
	Span comment = span_of(table_comment(table));

	return span_skip(&comment, COMMENT_TEXT) ? comment.data : NULL;
}

bool
table_has_index(const UserTable *table, const char *part)
{
	return store_run(
			   NULL,
			   "SELECT FROM pg_catalog.pg_index WHERE indrelid" EQUALS
			   "%u::pg_catalog.oid AND indisvalid"
			   " AND pg_catalog.strpos(pg_catalog.pg_get_indexdef(indexrelid), %s) OPERATOR(pg_catalog.>) 0",
			   table->oid, quote_literal_cstr(psprintf("USING btree %s", part))) > 0;
}

static bool
has_column(const UserTable *table, JobColumn column)
{
	return user_table_column(table, job_columns[column].name) >= 0;
}

static void
require_owner(const UserTable *table)
{
	if (!owns_table(table->oid))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("%s is as release 0.1.0 made it, and only its owner can bring it up to date",
					   table->name),
				errhint("Run one load as that role."));
}

static void
require_free_names(const UserTable *table, JobColumn first, JobColumn last)
{
	for (JobColumn column = first; column <= last; column++)
		if (has_column(table, column))
			refuse(
				"%s has a column \"%s\" of your own, and load now needs that name. Rename yours.",
				table->name, job_columns[column].name);
}

/* 0.1.0 kept a job's reason among its other fields. */
static void
add_later_columns(const Question *question, const UserTable *table)
{
	require_free_names(table, JOB_REASON, JOB_DETAILS);
	require_owner(table);
	for (JobColumn column = JOB_REASON; column < JOB_LINE; column++)
		store_run(NULL, "ALTER TABLE %s ADD %s", table->sql, definition_of(question, column));
	store_run(
		NULL,
		"UPDATE %s SET reason = pg_catalog.jsonb_object_field_text(fields, 'Reason')"
		" WHERE started IS NULL AND ended IS NULL"
		" AND pg_catalog.jsonb_object_field_text(fields, 'Reason') OPERATOR(pg_catalog.<>) ALL ('{None,\"\"}')",
		table->sql);
}

/* Only the owner can, and anyone else's load goes on without them. */
static void
add_use_columns(const Question *question, const UserTable *table)
{
	if ((columns_stored_in(table) & USE_COLUMNS) || !owns_table(table->oid))
		return;
	require_free_names(table, JOB_USED_CPU, JOB_USED_GPU);
	for (JobColumn column = JOB_USED_CPU; column <= JOB_USED_GPU; column++)
		store_run(NULL, "ALTER TABLE %s ADD %s", table->sql, definition_of(question, column));
}

static void
keep_name(TupleTableSlot *row, void *name)
{
	*(const char **) name = pstrdup(NameStr(*DatumGetName(row->tts_values[0])));
}

static void
replace_first_key(const UserTable *table)
{
	const char *key = NULL;

	if (store_run(NULL,
				  "SELECT FROM pg_catalog.pg_attribute WHERE attrelid" EQUALS "%u::pg_catalog.oid"
				  " AND attname" EQUALS "'raw_id' AND attnotnull",
				  table->oid) == 0)
		return;
	store_query(NULL,
				psprintf("SELECT conname FROM pg_catalog.pg_constraint WHERE conrelid" EQUALS
						 "%u::pg_catalog.oid AND pg_catalog.pg_get_constraintdef(oid)" EQUALS
						 "'" FIRST_KEY "'",
						 table->oid),
				keep_name, &key);
	if (key == NULL)
		return;
	require_owner(table);
	store_run(NULL, "ALTER TABLE %s DROP CONSTRAINT %s, ALTER raw_id DROP NOT NULL, ADD " KEY,
			  table->sql, quote_identifier(key));
}

/* Only the owner can, and all goes right without them. The planner needs the statistics of a new expression. */
static void
add_period_indexes(const UserTable *table)
{
	bool has_added = false;

	for (size_t i = 0; i < lengthof(period_indexes) && owns_table(table->oid); i++)
	{
		if (table_has_index(table, period_indexes[i]))
			continue;
		store_run(NULL, "CREATE INDEX ON %s %s", table->sql, period_indexes[i]);
		has_added = true;
	}
	if (has_added && store_run(NULL, "SELECT FROM %s LIMIT 1", table->sql) > 0)
		store_run(NULL, "ANALYZE %s", table->sql);
}

void
job_table_prepare(Question *question)
{
	const UserTable *table = user_table_find(question, OPTION_JOBS_TABLE);

	if (table == NULL)
		table = create_table(question);
	lock_table(table);

	/* The load that it waited for may have altered it. */
	table = user_table_of(table->oid, table->name);
	for (JobColumn column = 0; column < JOB_AMOUNT; column++)
		if (!has_column(table, column))
			refuse(
				"%s is not a table that load made: it has no column \"%s\". Name a new one with --jobs-table.",
				table->name, job_columns[column].name);
	if (!has_column(table, JOB_REASON) || !has_column(table, JOB_PRIORITY) ||
		!has_column(table, JOB_DETAILS))
		add_later_columns(question, table);
	add_use_columns(question, table);
	replace_first_key(table);
	add_period_indexes(table);
}
