#include "load_shares.h"

#include "session.h"
#include "shares.h"
#include "site.h"

/* A site's tree replaces another only if it is asked to, so the table's comment says whose it has. */
#define OF_FILE "The present tree of shares, which fairshare load keeps from a file"
#define OF_SITE "The present tree of shares, which fairshare load keeps from Slurm"

#define HISTORY_SUFFIX "_history"

#define FACTS "name, parent, weight, options"

#define RECORD                                                                                     \
	"r (name text, parent text, weight float8, options jsonb, valid_from timestamptz, valid_to timestamptz)"
#define FRESH_ROWS "json_to_recordset($fresh) " RECORD
#define MERGED_ROWS "json_to_recordset($merged) " RECORD

static UserTable table;
static const char *history;
static const char *source;
static const char *outcome;

/* For FROM: rows as JSON, each with the range in which it holds. */
static const char *
holding(const char *json)
{
	return psprintf(
		"ROWS FROM (json_to_recordset(%1$s) AS (name text, parent text, weight float8, options jsonb, valid_from timestamptz),"
		"           share_validity(%1$s)) r (" FACTS ", valid_from, during)",
		json);
}

/* Nobody named the shares or their table. */
static bool
is_unasked(void)
{
	return site_gives_shares();
}

static bool
is_marked(void)
{
	return query_value(
			   "SELECT 1 FROM pg_constraint WHERE conrelid = $relation AND conname = '" LOAD_MARK
			   "'") != NULL;
}

static bool
is_of_site(void)
{
	return is_marked() &&
		   query_value("SELECT 1 WHERE obj_description($relation, 'pg_class') = '" OF_SITE "'");
}

static Input *
open_shares(void)
{
	if (option_given(OPTION_SHARES))
		return input_open(option(OPTION_SHARES));
	if (!site_is_given())
		return NULL;
	if (is_unasked() && !site_has(SITE_SSHARE) && !site_has(SITE_ASSOC))
		return NULL;
	if (is_unasked() && table_find(OPTION_SHARES_TABLE).exists && !is_of_site())
		return NULL;
	return site_open_tree();
}

bool
shares_to_store(void)
{
	Input *input = open_shares();

	if (input == NULL)
		return false;
	source = input->name;

	const char *rows = shares_of_file(input);

	query_speak_of(source);

	bool has_rows = bind_query("fresh", "json", psprintf("SELECT json_agg(s) FROM (%s) s", rows));

	if (!has_rows && !is_unasked())
		pg_fatal("%s: no share was found", source);

	/* Without dates, the faults of a tree are told as a report tells them. */
	execute("WITH r AS (SELECT * FROM " FRESH_ROWS ") "
			"SELECT share_tree_agg(" FACTS ") IS NULL FROM r "
			"WHERE NOT EXISTS (SELECT FROM r WHERE coalesce(valid_from, valid_to) IS NOT NULL)");
	execute("SELECT count(*) FROM share_validity($fresh)");
	query_speak_of(NULL);
	return has_rows;
}

static void
create_table(const char *relation, const char *key, const char *comment)
{
	execute("CREATE TABLE %s (name text NOT NULL, parent text, weight float8, options jsonb,"
			"    valid_from timestamptz, valid_to timestamptz, %s,"
			"    CONSTRAINT " LOAD_MARK " CHECK (valid_from < valid_to))",
			relation, key);
	execute("COMMENT ON TABLE %s IS '%s'", relation, comment);
}

/* The name that the table of history is to have, which must be free. */
static const char *
free_history_name(void)
{
	PGresult *found = query(
		"SELECT name, to_regclass(name) IS NOT NULL, octet_length(own) >= current_setting('max_identifier_length')::int + 1 "
		"FROM pg_class, concat(relname, '" HISTORY_SUFFIX
		"') own, format('%%s.%%I', relnamespace::regnamespace, own) name "
		"WHERE oid = $relation");

	if (*PQgetvalue(found, 0, 2) == 't')
		pg_fatal("the name %s is too long to add " HISTORY_SUFFIX
				 " to. Give a shorter one with --shares-table.",
				 table.name);
	if (*PQgetvalue(found, 0, 1) == 't')
		pg_fatal(
			"the earlier trees of %s would go to %s, which exists already. Drop it, or name another table with --shares-table.",
			table.name, PQgetvalue(found, 0, 0));
	return first_value(found);
}

/* Another load may have come first. Returns false if the table is to be left alone. */
static bool
lock_tables(void)
{
	table = table_find(OPTION_SHARES_TABLE);
	if (!table.exists)
		table = table_find_to_create(OPTION_SHARES_TABLE);

	bool is_new = !table.exists;

	if (is_new)
	{
		create_table(table.relation, "PRIMARY KEY (name)", OF_SITE);
		table = table_find(OPTION_SHARES_TABLE);
	}
	if (is_marked())
		execute("LOCK TABLE %s IN SHARE ROW EXCLUSIVE MODE", table.relation);
	if (is_unasked() && !is_of_site())
		return false;
	if (!is_marked())
		pg_fatal(
			"%s is not a table of shares that load made, so it is left as it is. Name a new one with --shares-table.",
			table.name);

	history = is_new ? NULL : shares_history_table(&table);
	if (history == NULL)
	{
		history = free_history_name();
		create_table(history, "UNIQUE NULLS NOT DISTINCT (name, valid_from)",
					 "The rows of other times than the present, which fairshare load keeps");
	}
	execute("LOCK TABLE %s IN SHARE ROW EXCLUSIVE MODE", history);
	return true;
}

/*
 * Bind $kept to the stored rows; $present to the time whose tree the table is to hold; $latest to the
 * last change until then; and $dated to the time of what the file does not date, such as a share that
 * it lacks. That is $now, unless all its rows are of one time.
 */
static void
bind_times(void)
{
	bind_query("kept", "json",
			   psprintf("SELECT coalesce(json_agg(s), '[]') FROM (%s) s",
						shares_with_history(&table, history)));

	/* A load that waited for its turn is not earlier than the one that it waited for. */
	if (!option_given(OPTION_NOW) && !site_is_given())
		bind_query("now", "timestamptz", "SELECT clock_timestamp()");
	bind_query("present", "timestamptz",
			   psprintf("SELECT greatest(clock_timestamp(), $now, max(valid_from)) FROM %s",
						table.relation));
	bind_query(
		"latest", "timestamptz",
		"SELECT max(time) FROM share_validity($kept) during, LATERAL (VALUES (lower(during)), (upper(during))) v (time) "
		"WHERE time <= $present");
	bind_query("one_date", "timestamptz",
			   "SELECT min(valid_from) FROM json_to_recordset($fresh) r (valid_from timestamptz) "
			   "HAVING count(valid_from) = count(*) AND min(valid_from) = max(valid_from)");
	bind_query(
		"dated", "timestamptz",
		"SELECT CASE WHEN $one_date > coalesce($latest, '-infinity') THEN $one_date ELSE $now END");
}

/*
 * What the file says replaces what is kept of each share from a time on: that of its first row, if
 * that has a date. Rows that follow each other and are alike become one.
 */
static void
bind_merged(void)
{
	const char *sql = psprintf(
		"WITH kept AS MATERIALIZED (SELECT * FROM %s), fresh AS MATERIALIZED (SELECT * FROM %s),"
		"firsts AS (SELECT DISTINCT ON (name) name, valid_from, upper(during) AS until FROM fresh ORDER BY name, valid_from NULLS FIRST),"
		"spans AS MATERIALIZED ("
		"    SELECT name, tstzrange(CASE WHEN valid_from IS NOT NULL THEN valid_from"
		"                                WHEN k.name IS NULL AND (until <= $dated OR NOT EXISTS (TABLE kept)) THEN NULL"
		"                                ELSE least(until, $dated) END, NULL) AS span"
		"    FROM firsts FULL JOIN (SELECT DISTINCT name FROM kept) k USING (name)),"
		"parts AS (SELECT " FACTS ", during - span AS during FROM kept JOIN spans USING (name)"
		"          UNION ALL SELECT " FACTS ", during * span FROM fresh JOIN spans USING (name)) "
		"SELECT coalesce(json_agg(m), '[]') FROM ("
		"    SELECT " FACTS ", lower(during) AS valid_from, upper(during) AS valid_to"
		"    FROM (SELECT " FACTS ", unnest(range_agg(during)) AS during"
		"          FROM parts GROUP BY " FACTS ") joined) m",
		holding("$kept"), holding("$fresh"));

	bind_query("merged", "json", sql);
}

/*
 * The first share of which a known past would be lost, and since when it would differ. A tree as a whole
 * may not come before the latest change of any share, nor a row with its own date before that of its share.
 */
static PGresult *
find_rewritten(void)
{
	return query(
		"WITH both_sides AS (SELECT " FACTS ", during, true AS is_kept FROM %s"
		"                    UNION ALL SELECT " FACTS ", during, false FROM %s),"
		"ranges AS (SELECT name, coalesce(range_agg(during) FILTER (WHERE is_kept), '{}') AS kept,"
		"                  coalesce(range_agg(during) FILTER (WHERE NOT is_kept), '{}') AS merged,"
		"                  max(lower(during)) FILTER (WHERE is_kept AND lower(during) <= $present) AS changed"
		"           FROM both_sides GROUP BY " FACTS "),"
		"shares AS (SELECT name, range_agg(kept + merged - kept * merged) AS differs, max(changed) AS changed FROM ranges GROUP BY name),"
		"own_dates AS (SELECT name, array_agg(valid_from) || array_agg(valid_to) AS dates"
		"              FROM " FRESH_ROWS " GROUP BY name) "
		"SELECT name, since, last FROM shares LEFT JOIN own_dates USING (name), coalesce(lower(differs), '-infinity') since,"
		"    LATERAL (SELECT CASE WHEN since = $dated AND since = ANY (dates) IS NOT TRUE OR since >= $one_date THEN $latest ELSE changed END) l (last) "
		"WHERE NOT isempty(differs) AND (since < last OR since = last AND coalesce($one_date, $dated) < last AND since = ANY (dates) IS NOT TRUE) "
		"ORDER BY since, name COLLATE \"C\" LIMIT 1",
		holding("$kept"), holding("$merged"));
}

/* A tree that is kept already may come again, such as that of an old snapshot: it is passed over. */
static bool
is_in_order(void)
{
	PGresult *first = find_rewritten();

	if (PQntuples(first) == 0)
		return true;
	if (query_value(
			"SELECT 1 FROM coalesce($one_date, $dated) time WHERE time < $latest AND share_changes($fresh, tstzrange(time, NULL)) = '{}'"
			" AND share_tree_at($fresh, time)::text = share_tree_at($kept, time)::text"))
		return false;

	const char *message = psprintf("%s would change \"%s\" from %s on, but %s has a change of %s",
								   source, PQgetvalue(first, 0, 0), PQgetvalue(first, 0, 1),
								   table.name, PQgetvalue(first, 0, 2));

	if (!is_unasked())
		pg_fatal(
			"%s. Load trees in order of time, or date this one later with --now or valid_from.",
			message);
	pg_log_warning("%s, so its shares are not loaded", message);
	return false;
}

/* A row that stays keeps its place, and with it any columns that the user added. Returns how many changed. */
static int64
replace_rows(const char *relation, const char *key, bool of_present)
{
	char *count = query_value(
		"WITH fresh AS MATERIALIZED (SELECT * FROM " MERGED_ROWS
		"    WHERE (tstzrange(valid_from, valid_to) @> $present) = %3$s),"
		"gone AS (DELETE FROM %1$s t WHERE NOT EXISTS (SELECT FROM fresh f WHERE %2$s) RETURNING 1),"
		"changed AS (UPDATE %1$s t SET (" SHARE_COLUMNS ") = ROW(f.*) FROM fresh f WHERE %2$s"
		"    AND (t.parent, t.weight, t.options, t.valid_from, t.valid_to) IS DISTINCT FROM (f.parent, f.weight, f.options, f.valid_from, f.valid_to)"
		"    RETURNING 1),"
		"added AS (INSERT INTO %1$s (" SHARE_COLUMNS ") SELECT * FROM fresh f"
		"    WHERE NOT EXISTS (SELECT FROM %1$s t WHERE %2$s) RETURNING 1) "
		"SELECT (SELECT count(*) FROM gone) + (SELECT count(*) FROM changed) + (SELECT count(*) FROM added)",
		relation, key, of_present ? "true" : "false");

	return strtoll(count, NULL, 10);
}

void
store_shares(void)
{
	if (!lock_tables())
		return;
	query_speak_of(table.name);
	bind_times();
	bind_merged();
	query_speak_of(source);

	int64 changed = 0;

	if (is_in_order())
	{
		/* This builds each tree that is new, and so checks it. */
		execute(
			"SELECT share_changes($merged, tstzrange(least($dated, min(coalesce(valid_from, CASE WHEN $latest IS NULL THEN '-infinity' ELSE $dated END))), NULL)) "
			"FROM " FRESH_ROWS);
		query_speak_of(table.name);
		changed = replace_rows(table.relation, "f.name = t.name", true);
		replace_rows(
			history,
			"f.name = t.name AND coalesce(f.valid_from, '-infinity') = coalesce(t.valid_from, '-infinity')",
			false);
		execute("COMMENT ON TABLE %s IS '%s'", table.relation,
				option_given(OPTION_SHARES) ? OF_FILE : OF_SITE);
	}
	query_speak_of(NULL);
	outcome = psprintf(INT64_FORMAT " shares added, changed or removed in %s", changed, table.name);
}

void
print_stored_shares(void)
{
	if (outcome && progress_is_shown())
		printf("%s\n", outcome);
}
