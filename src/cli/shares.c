#include "shares.h"

#include "reading.h"
#include "session.h"

/* A tree, and what --under shows of it. */
typedef struct BoundTree
{
	const char *tree;
	const char *members;
} BoundTree;

static const char *dated_source; /* NULL if no row has a date */
static BoundTree at_present, over_period;
static bool changes;

const char *
shares_of_file(Input *input)
{
	const char *name = input->name;
	StringInfoData content = input_take_all(input);

	if (strspn(content.data, " \t\r\n\xef\xbb\xbf") == (size_t) content.len)
		pg_fatal("%s: the file is empty", name);

	bind_reading_options(OPTION_SHARES_HEADER);
	bind_bytes("content", content.data, content.len);
	return "SELECT " SHARE_COLUMNS " FROM read_shares_bytes($content, $reading)";
}

const char *
shares_of_table(const UserTable *table)
{
	return psprintf(
		"SELECT %s AS name, %s AS parent, %s AS weight, %s AS options, %s AS valid_from, %s AS valid_to FROM %s",
		table_role(table, "name"), table_role(table, "parent"), table_role(table, "weight"),
		table_role(table, "options"), table_role(table, "valid_from"),
		table_role(table, "valid_to"), table->relation);
}

const char *
shares_with_history(const UserTable *table, const char *history)
{
	return psprintf("SELECT " SHARE_COLUMNS " FROM %s UNION ALL SELECT " SHARE_COLUMNS " FROM %s",
					table->relation, history);
}

const char *
shares_history_table(const UserTable *table)
{
	bind_text("relation", "regclass", table->relation);
	return query_value(
		"WITH marked AS (SELECT c.oid, relname, relnamespace FROM pg_class c JOIN pg_constraint ON conrelid = c.oid"
		"                WHERE conname = '" LOAD_MARK "') "
		"SELECT h.oid::regclass FROM marked t JOIN marked h USING (relnamespace) "
		"WHERE t.oid = $relation AND h.relname::text = t.relname || '_history'");
}

static void
use_tree(BoundTree bound)
{
	bind_text("tree", our_type("share_tree"), bound.tree);
	bind_text("members", "text[]", bound.members);
}

/* The rows are read once, so that a reader warns once. */
static void
bind_rows_or_tree(const char *rows, const char *source)
{
	PGresult *found = query(
		"WITH s AS MATERIALIZED (%s), dated AS (SELECT EXISTS (SELECT FROM s WHERE coalesce(valid_from, valid_to) IS NOT NULL)) "
		"SELECT (SELECT json_agg(s) FROM s WHERE (TABLE dated)),"
		"       (SELECT share_tree_agg(name, parent, weight, options) FROM s WHERE NOT (TABLE dated))",
		rows);

	bind_text("shares", "json", field_copy(found, 0, 0));
	bind_text("tree", our_type("share_tree"), field_copy(found, 0, 1));
	if (!PQgetisnull(found, 0, 0))
		dated_source = source;
	PQclear(found);
}

void
shares_bind(const char *rows, const char *source, bool may_have_dates)
{
	query_speak_of(source);
	if (may_have_dates)
		bind_rows_or_tree(rows, source);
	else
		bind_query(
			"tree", our_type("share_tree"),
			psprintf("SELECT share_tree_agg(name, parent, weight, options) FROM (%s) s", rows));
	query_speak_of(NULL);

	/* Whether these need the present is known only once the jobs are. */
	if (dated_source && (command->id & (REPORT | HISTORY)))
		return;
	if (dated_source)
		bind_present_tree();
	else if (*query_value("SELECT EXISTS (SELECT FROM share_nodes($tree))") == 'f')
		pg_log_warning("%s: no share was found", source);
}

bool
shares_have_dates(void)
{
	return dated_source != NULL;
}

static void
warn_if_empty(const char *when)
{
	const char *time =
		query_value("SELECT %s WHERE NOT EXISTS (SELECT FROM share_nodes($tree))", when);

	if (time)
		pg_log_warning("%s: no share is valid %s", dated_source, time);
}

void
bind_present_tree(void)
{
	if (dated_source && at_present.tree == NULL)
	{
		query_speak_of(dated_source);
		at_present.tree =
			bind_query("tree", our_type("share_tree"), "SELECT share_tree_at($shares, $now)");
		query_speak_of(NULL);
		at_present.members = query_value(MEMBERS_OF("$tree"));
		warn_if_empty("'at ' || date_trunc('second', $now)");
	}
	if (dated_source)
		use_tree(at_present);
}

static void
find_period_tree(void)
{
	static bool has_warned;

	query_speak_of(dated_source);
	changes =
		strcmp(bind_query("changes", "timestamptz[]", "SELECT share_changes($shares, $during)"),
			   "{}") != 0;
	over_period.tree =
		bind_query("tree", our_type("share_tree"), "SELECT share_tree_over($shares, $during)");
	if (option_given(OPTION_UNDER))
		over_period.members = query_value(MEMBERS_OF("share_tree_over($shares, $during, $under)"));
	query_speak_of(NULL);
	if (!has_warned)
		warn_if_empty("'in the period'");
	has_warned = true;
}

void
bind_period_tree(void)
{
	static const char *known_for = "";

	if (dated_source == NULL)
		return;

	const char *during = query_value("SELECT $during");

	if (strcmp(during, known_for) != 0)
		find_period_tree();
	known_for = during;
	use_tree(over_period);
}

bool
tree_changes(void)
{
	return changes;
}
