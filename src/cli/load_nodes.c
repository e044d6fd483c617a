#include "load_nodes.h"

#include "nodes.h"
#include "query.h"
#include "tables.h"

#define FACTS "state, partitions, total, available, details"
#define OLD_FACTS "t.state, t.partitions, t.total, t.available, t.details"
#define NEW_FACTS "f.state, f.partitions, f.total, f.available, f.details"

static UserTable table;
static const char *stored;

static void
create_table(void)
{
	table = table_find_to_create(OPTION_NODES_TABLE);
	if (table.exists)
		return;
	execute("CREATE TABLE %s AS SELECT * FROM read_nodes('') WITH NO DATA", table.relation);
	execute("ALTER TABLE %s ADD PRIMARY KEY (name)", table.relation);
	execute("COMMENT ON TABLE %s IS 'Nodes that fairshare load keeps'", table.relation);
	table = table_find(OPTION_NODES_TABLE);
}

static void
check_columns(void)
{
	static const char *const needed[] = {"name",  "state",	   "partitions",
										 "total", "available", "details"};

	for (size_t i = 0; i < lengthof(needed); i++)
		if (!table_has_column(&table, needed[i]))
			pg_fatal(
				"%s is not a table of nodes that load made: it has no column \"%s\". Name a new one with --nodes-table.",
				table.name, needed[i]);
}

/* A node that stays keeps its row, and with it any columns that the user added. */
void
store_nodes(void)
{
	table = table_find(OPTION_NODES_TABLE);
	if (!table.exists)
		create_table();
	execute("LOCK TABLE %s IN SHARE ROW EXCLUSIVE MODE", table.relation);
	check_columns();
	stored = query_value(
		"WITH fresh AS MATERIALIZED %1$s,"
		"gone AS (DELETE FROM %2$s t WHERE NOT EXISTS (SELECT FROM fresh f WHERE f.name = t.name)),"
		"changed AS (UPDATE %2$s t SET (" FACTS ") = (" NEW_FACTS ") FROM fresh f"
		"            WHERE f.name = t.name AND (" OLD_FACTS ") IS DISTINCT FROM (" NEW_FACTS ")),"
		"added AS (INSERT INTO %2$s (name, " FACTS ") SELECT * FROM fresh f"
		"          WHERE NOT EXISTS (SELECT FROM %2$s t WHERE t.name = f.name)) "
		"SELECT count(*) FROM fresh",
		nodes_query(), table.relation);
}

void
print_stored_nodes(void)
{
	if (stored && progress_is_shown())
		printf("%s nodes in %s\n", stored, table.name);
}
