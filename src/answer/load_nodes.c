/* The nodes of a load replace those of the table, and their changes are added to its history. */
#include "answer/load.h"

#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "utils/acl.h"
#include "utils/builtins.h"

#include "answer/input/nodes.h"
#include "read/slurm/node_state.h"

#define COMMENT_TEXT "Nodes that fairshare load keeps"
#define OF_CLUSTER COMMENT_TEXT ", of the cluster "

#define SAME_NAME "t.name" EQUALS "f.name"

/* The history has those before AVAILABLE. */
enum
{
	NAME,
	STATE,
	PARTITIONS,
	TOTAL,
	AVAILABLE,
	DETAILS,
	COLUMNS
};

static const char *const names[COLUMNS] = {"name",	"state",	 "partitions",
										   "total", "available", "details"};

static const char *
lasting_columns(const Question *question)
{
	return psprintf(
		"name pg_catalog.text NOT NULL, state pg_catalog.text, partitions pg_catalog.text[], total %s",
		our_name(question, resources_type.name));
}

static const UserTable *
open_table(const Question *question)
{
	const UserTable *table = user_table_find(question, OPTION_NODES_TABLE);

	if (table == NULL)
		table = table_create(
			question, OPTION_NODES_TABLE,
			psprintf("%s, available %s, details pg_catalog.jsonb, PRIMARY KEY (name)",
					 lasting_columns(question), our_name(question, resources_type.name)),
			COMMENT_TEXT);
	for (int i = 0; i < COLUMNS; i++)
		if (user_table_column(table, names[i]) < 0)
			refuse(
				"%s is not a table of nodes that load made: it has no column \"%s\". Name a new one with --nodes-table.",
				table->name, names[i]);
	lock_table(table);
	return table;
}

static const UserTable *
open_history(const Question *question, const UserTable *table)
{
	const UserTable *history = user_table_beside(table, HISTORY_SUFFIX);

	if (history)
		return history;
	return table_create_beside(table, OPTION_NODES_TABLE, HISTORY_SUFFIX, "the history",
							   psprintf("%s, " VALIDITY_COLUMNS
										", UNIQUE NULLS NOT DISTINCT (name, valid_from)",
										lasting_columns(question)),
							   "What each node was at each time, which fairshare load keeps");
}

static void
rows_resources(Rows *rows, const Resources *value)
{
	rows_value(rows, value ? resources_pack(value, &resources_type) : NULL);
}

static Rows *
fresh_for(const Question *question, int columns)
{
	Oid resources = our_type(question, resources_type.name);

	return fresh_new(names, (Oid[]){TEXTOID, TEXTOID, TEXTARRAYOID, resources, resources, JSONBOID},
					 columns);
}

/* How busy a node is changes all the time, so its history has only a state in which it takes no jobs. */
static const char *
lasting_state(const Machine *node)
{
	return node_service(span_of(node->state)) == OUT_OF_SERVICE ? node->state : NULL;
}

static void
rows_node(Rows *rows, const Machine *node, const char *state)
{
	rows_text(rows, node->name);
	rows_text(rows, state);
	rows_text_array(rows, node->partitions.items, node->partitions.count);
	rows_resources(rows, node->total);
}

static Rows *
fresh_nodes(const Question *question, const Machines *machines)
{
	Rows *rows = fresh_for(question, COLUMNS);

	for_each_machine(node, machines)
	{
		rows_node(rows, node, node->state);
		rows_resources(rows, node->available);
		rows_value(rows, node->details.length > 0 ? jsonb_of(node->details) : NULL);
		rows_emit(rows);
	}
	return rows;
}

/* No change comes before the last, unless that is still to come. */
static TimestampTz
time_of_change(const Question *question, const UserTable *history, const Machines *machines)
{
	TimestampTz now = load_time(question);
	TimestampTz last = store_time(
		psprintf("SELECT pg_catalog.max(t) FROM %s, LATERAL (VALUES (valid_from), (valid_to)) v (t)"
				 " WHERE t OPERATOR(pg_catalog.<=) pg_catalog.clock_timestamp()",
				 history->sql));

	if (now < last && option_given(question, OPTION_NOW) && !machines->has_dates)
		refuse(
			"%s has a change at %s, which is later than --now. Load nodes in order of time, or give the file a column valid_from.",
			history->name, timestamptz_to_str(last));
	return now < last ? last + 1 : now;
}

/* The first nodes hold for all earlier time. */
static void
add_to_history(const Question *question, const UserTable *history, const Machines *machines)
{
	bool is_first = store_run(NULL, "SELECT FROM %s LIMIT 1", history->sql) == 0;
	Rows *fresh = fresh_for(question, AVAILABLE);

	for_each_machine(node, machines)
	{
		rows_node(fresh, node, is_first && machines->has_dates ? NULL : lasting_state(node));
		rows_emit(fresh);
	}

	const char *time = time_literal(time_of_change(question, history, machines));
	const char *holds =
		psprintf("pg_catalog.tstzrange(t.valid_from, t.valid_to) OPERATOR(pg_catalog.@>) %s", time);
	const char *is_over =
		psprintf("%s AND NOT EXISTS (SELECT FROM fresh f WHERE " SAME_NAME " AND NOT %s)", holds,
				 rows_differ(fresh, EVERY_COLUMN));

	store_run(fresh, "DELETE FROM %s t WHERE t.valid_from" EQUALS "%s AND %s", history->sql, time,
			  is_over);
	store_run(fresh, "UPDATE %s t SET valid_to = %s WHERE %s", history->sql, time, is_over);
	store_run(fresh,
			  "INSERT INTO %s (%s, valid_from, valid_to) SELECT *, %s,"
			  " (SELECT pg_catalog.min(t.valid_from) FROM %s t WHERE " SAME_NAME
			  " AND t.valid_from OPERATOR(pg_catalog.>) %s)"
			  " FROM fresh f WHERE NOT EXISTS (SELECT FROM %s t WHERE " SAME_NAME " AND %s)",
			  history->sql, column_names(fresh, EVERY_COLUMN, ""), is_first ? "NULL" : time,
			  history->sql, time, history->sql, holds);
	fresh_end(fresh);
}

/* Rows with dates tell all the past of their nodes. */
static void
replace_history(const Question *question, const UserTable *history, const Machines *machines)
{
	static const char *const columns[] = {"name",  "state",		 "partitions",
										  "total", "valid_from", "valid_to"};
	Rows *fresh =
		fresh_new(columns,
				  (Oid[]){TEXTOID, TEXTOID, TEXTARRAYOID, our_type(question, resources_type.name),
						  TIMESTAMPTZOID, TIMESTAMPTZOID},
				  lengthof(columns));

	for (const Machine *node = machines->dated.items;
		 node < machines->dated.items + machines->dated.count; node++)
	{
		if (!machine_is_dated(node) || node->valid.end <= HISTORY_BEGINS)
			continue;
		rows_node(fresh, node, lasting_state(node));
		rows_time(fresh, Max(node->valid.start, HISTORY_BEGINS));
		rows_time(fresh, node->valid.end);
		rows_emit(fresh);
	}
	store_run(fresh, "DELETE FROM %s t USING fresh f WHERE " SAME_NAME, history->sql);
	store_run(fresh, "INSERT INTO %s (%s) SELECT * FROM fresh", history->sql,
			  column_names(fresh, EVERY_COLUMN, ""));
	fresh_end(fresh);
}

/* A load keeps the settings without reading them, so it does not fail for some that were written by hand. */
const char *
cluster_of(Question *question)
{
	const TextFile *file = file_of(question, FILE_CONFIG);

	return file && strstr(file->content.data, "ClusterName")
			   ? controller_setting(question, "ClusterName")
			   : NULL;
}

void
check_same_cluster(Question *question, const char *cluster)
{
	Question usual = *question;

	usual.options.values[OPTION_NODES_TABLE] = NULL;

	const UserTable *table = user_table_find(&usual, OPTION_NODES_TABLE);
	Span other = span_of(table ? table_comment(table) : "");

	if (cluster && span_skip(&other, OF_CLUSTER) && !span_equal(other, span_of(cluster)) &&
		!(option_given(question, OPTION_NODES_TABLE) &&
		  option_given(question, OPTION_SHARES_TABLE)))
		refuse(
			"the tables of nodes and shares are those of the cluster %s, and this site is of %s. Name others with --nodes-table and --shares-table.",
			quoted(other), quoted(span_of(cluster)));
}

static void
note_cluster(const UserTable *table, const char *cluster)
{
	if (cluster && owns_table(table->oid) &&
		strncmp(table_comment(table), COMMENT_TEXT, strlen(COMMENT_TEXT)) == 0)
		table_set_comment(table, psprintf(OF_CLUSTER "%s", cluster));
}

const char *
store_nodes(Question *question, const char *cluster)
{
	const Machines *machines =
		file_of(question, FILE_NODES) ? machines_open(question, NODES_IF_GIVEN) : NULL;

	if (machines == NULL)
		return NULL;

	const UserTable *table = open_table(question);

	note_cluster(table, cluster);
	table_replace(table, fresh_nodes(question, machines), SAME_NAME);

	const UserTable *history = open_history(question, table);

	add_to_history(question, history, machines);
	if (machines->has_dates)
		replace_history(question, history, machines);
	return psprintf("%d nodes in %s", machines->list.count, table->name);
}
