/* The shares of a load are merged with those that are kept. The table has the present tree, and its history the rest. */
#include "answer/load.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "answer/input/loaded_site.h"
#include "answer/share_merging.h"
#include "common/encoding_sql.h"

/* A site's tree replaces another only if it is asked to, so the table's comment says whose it has. */
#define SHARES_OF_FILE "The present tree of shares, which fairshare load keeps from a file"

#define COLUMNS                                                                                    \
	"name pg_catalog.text NOT NULL, parent pg_catalog.text, weight pg_catalog.float8, options pg_catalog.jsonb, " VALIDITY_COLUMNS

static const char *
server_text(Span utf8)
{
	return utf8.length > 0 ? span_copy(utf8_to_server(utf8)) : NULL;
}

static Versions
versions_of(ShareRecords records)
{
	Versions versions = {0};

	for (const ShareRecord *row = records.items; row < records.items + records.count; row++)
		*vector_push(versions) =
			(Version){server_text(row->name),
					  server_text(row->parent),
					  row->weight + 0.0,
					  row->options.length > 0 ? jsonb_of(utf8_to_server(row->options)) : NULL,
					  {row->valid_from == NO_TIME ? DT_NOBEGIN : row->valid_from, row->valid_to}};
	return versions;
}

static void
keep_version(TupleTableSlot *row, void *versions)
{
	const Datum *values = row->tts_values;
	const bool *nulls = row->tts_isnull;

	*vector_push(*(Versions *) versions) =
		(Version){nulls[0] ? NULL : TextDatumGetCString(values[0]),
				  nulls[1] ? NULL : TextDatumGetCString(values[1]),
				  nulls[2] ? NAN : DatumGetFloat8(values[2]),
				  nulls[3] ? NULL : DatumGetJsonbPCopy(values[3]),
				  {nulls[4] ? DT_NOBEGIN : DatumGetTimestampTz(values[4]),
				   nulls[5] ? DT_NOEND : DatumGetTimestampTz(values[5])}};
}

static void
read_versions(Versions *versions, const UserTable *table)
{
	store_query(
		NULL,
		psprintf(
			"SELECT name::pg_catalog.text, parent::pg_catalog.text, weight::pg_catalog.float8, options::pg_catalog.jsonb,"
			" valid_from::pg_catalog.timestamptz, valid_to::pg_catalog.timestamptz FROM %s",
			table->sql),
		keep_version, versions);
}

static bool
is_in_order(Question *question, const Merging *merging, const char *source, const UserTable *table)
{
	Rewrite first = merging_first_rewrite(merging);
	volatile bool is_known = false;

	if (first.name == NULL)
		return true;
	SPEAKING_OF(source, is_known = merging_is_kept_already(merging));
	if (is_known)
		return false;

	const char *since = pstrdup(timestamptz_to_str(first.since));
	const char *message =
		psprintf("%s would change \"%s\" from %s on, but %s has a change of %s", source, first.name,
				 since, table->name, timestamptz_to_str(first.change));

	if (!site_gives_shares(question))
		refuse("%s. Load trees in order of time, or date this one later with --now or valid_from.",
			   message);
	caveat(question, "%s, so its shares are not loaded", message);
	return false;
}

static Rows *
fresh_shares(const Merging *merging, bool of_present)
{
	static const char *const names[] = {"name",	   "parent",	 "weight",
										"options", "valid_from", "valid_to"};
	Rows *rows = fresh_new(
		names, (Oid[]){TEXTOID, TEXTOID, FLOAT8OID, JSONBOID, TIMESTAMPTZOID, TIMESTAMPTZOID},
		lengthof(names));

	for (int share = 0; share < merging->shares.entries.count; share++)
	{
		Versions merged = sides_of(merging, share)[MERGED];

		for (const Version *row = merged.items; row < merged.items + merged.count; row++)
		{
			if ((row->holds.start <= merging->present && merging->present < row->holds.end) !=
				of_present)
				continue;
			rows_text(rows, row->name);
			rows_text(rows, row->parent);
			rows_float(rows, row->weight);
			rows_value(rows, row->options);
			rows_time(rows, row->holds.start);
			rows_time(rows, row->holds.end);
			rows_emit(rows);
		}
	}
	return rows;
}

static int64
replace_shares(Question *question, const Shares *shares, const UserTable *table,
			   const UserTable *history)
{
	Merging *merging = palloc0(sizeof(Merging));
	Versions *kept = palloc0(sizeof(Versions)), fresh = versions_of(shares->records);
	TimestampTz now = load_time(question), clock = GetCurrentTimestamp();

	name_table_init(&merging->shares, SIDES * sizeof(Versions));
	merging->present = Max(now, clock);
	read_versions(kept, table);
	for (int i = 0; i < kept->count; i++)
		merging->present = Max(merging->present, kept->items[i].stated.start);
	read_versions(kept, history);
	SPEAKING_OF(shares->source, merging_add_side(merging, FRESH, fresh));
	SPEAKING_OF(table->name, merging_add_side(merging, KEPT, *kept));
	merging_merge(merging, fresh, now);
	if (!is_in_order(question, merging, shares->source, table))
		return 0;
	SPEAKING_OF(shares->source, merging_check_trees(merging, fresh));

	table_replace(history, fresh_shares(merging, false),
				  "f.name" EQUALS "t.name AND coalesce(f.valid_from, '-infinity')" EQUALS
				  "coalesce(t.valid_from, '-infinity')");
	table_set_comment(table,
					  option_given(question, OPTION_SHARES) ? SHARES_OF_FILE : SHARES_OF_SITE);
	return table_replace(table, fresh_shares(merging, true), "f.name" EQUALS "t.name");
}

/* Whether the table is another's than the site's, and nobody asked for the site's tree to go there. */
static bool
is_left_alone(const Question *question, const UserTable *table)
{
	return table && site_gives_shares(question) && !shares_are_of_site(table);
}

static const Shares *
read_shares(Question *question)
{
	const TextFile *file = file_of(question, FILE_SHARES);
	const Shares *shares = file ? shares_of_file(question, file) : NULL;

	if (shares && shares->records.count > 0)
		return shares;
	if (shares && !site_gives_shares(question))
		refuse("%s: no share was found", file->name);
	if (option_given(question, OPTION_SHARES_TABLE))
		refuse("the snapshot has no sshare.psv and no assoc.psv, so there are no shares to load");
	return NULL;
}

const char *
store_shares(Question *question)
{
	const UserTable *table = user_table_find(question, OPTION_SHARES_TABLE), *history = NULL;
	const Shares *shares = is_left_alone(question, table) ? NULL : read_shares(question);

	if (shares == NULL)
		return NULL;
	if (table && !is_kept_by_load(table->oid))
		refuse(
			"%s is not a table of shares that load made, so it is left as it is. Name a new one with --shares-table.",
			table->name);
	if (table)
	{
		lock_table(table);
		history = user_table_beside(table, HISTORY_SUFFIX);
	}
	else
		table = table_create(question, OPTION_SHARES_TABLE, COLUMNS ", PRIMARY KEY (name)",
							 SHARES_OF_SITE);

	/* The load that it waited for may have brought a file's tree. */
	if (is_left_alone(question, table))
		return NULL;
	if (history == NULL)
		history = table_create_beside(
			table, OPTION_SHARES_TABLE, HISTORY_SUFFIX, "the earlier trees",
			COLUMNS ", UNIQUE NULLS NOT DISTINCT (name, valid_from)",
			"The rows of other times than the present, which fairshare load keeps");
	lock_table(history);
	return psprintf(INT64_FORMAT " shares added, changed or removed in %s",
					replace_shares(question, shares, table, history), table->name);
}
