/* The shares of a load are merged with those that are kept. The table has the present tree, and its history the rest. */
#include "answer/load.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "answer/input/loaded_site.h"
#include "answer/input/shares.h"
#include "common/encoding_sql.h"

/* A site's tree replaces another only if it is asked to, so the table's comment says whose it has. */
#define SHARES_OF_FILE "The present tree of shares, which fairshare load keeps from a file"

#define COLUMNS                                                                                    \
	"name pg_catalog.text NOT NULL, parent pg_catalog.text, weight pg_catalog.float8, options pg_catalog.jsonb, " VALIDITY_COLUMNS

/* What a share is for some time. Its text is in the server's encoding. */
typedef struct Version
{
	const char *name;
	const char *parent;
	double weight;
	Jsonb *options;
	Period stated; /* its valid_from and valid_to */
	Period holds;
} Version;

typedef VECTOR(Version) Versions;

typedef enum Side
{
	KEPT,
	FRESH,
	MERGED,
	SIDES
} Side;

/* A time that there is none of is DT_NOBEGIN. */
typedef struct Merging
{
	NameTable shares; /* the payload is Versions for each side, in order of time */
	const DatedShares *sides[SIDES];
	TimestampTz present;  /* whose tree the table is to hold */
	TimestampTz latest;	  /* the last change that is kept, until then */
	TimestampTz one_date; /* that all of the file's rows have */
	TimestampTz dated;	  /* of what the file does not date, such as a share that it lacks */
} Merging;

static Versions *
sides_of(const Merging *merging, int share)
{
	return name_payload(&merging->shares, merging->shares.entries.items[share]);
}

/* This checks the rows, and finds when each holds. */
static void
add_side(Merging *merging, Side side, Versions versions)
{
	DatedShares *dated = dated_shares_new();

	for (const Version *row = versions.items; row < versions.items + versions.count; row++)
	{
		ShareSettings settings = DEFAULT_SHARE_SETTINGS;

		CHECK_FOR_INTERRUPTS();
		settings.weight = row->weight;
		if (row->options)
			share_settings_apply(&settings,
								 json_parse_argument(JsonbToCString(NULL, &row->options->root,
																	(int) VARSIZE(row->options)),
													 "options"));
		dated_shares_add(dated, span_of(row->name), span_of(row->parent), &settings, row->stated);
	}
	merging->sides[side] = dated_shares_finish(dated);
	for (int i = 0; i < versions.count; i++)
	{
		const DatedRow *row = &dated->rows.items[i];
		Version version = versions.items[row->position];
		Versions *sides = name_payload(&merging->shares,
									   name_table_enter(&merging->shares, span_of(version.name)));

		version.holds = row->holds;
		*vector_push(sides[side]) = version;
	}
}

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

static void
find_times(Merging *merging, Versions fresh, TimestampTz now)
{
	const DatedShares *kept = merging->sides[KEPT];

	merging->latest = DT_NOBEGIN;
	for (const DatedRow *row = kept->rows.items; row < kept->rows.items + kept->rows.count; row++)
		if (row->holds.start <= merging->present)
			merging->latest =
				Max(merging->latest,
					row->holds.end <= merging->present ? row->holds.end : row->holds.start);
	merging->one_date = fresh.count > 0 ? fresh.items[0].stated.start : DT_NOBEGIN;
	for (int i = 1; i < fresh.count; i++)
		if (fresh.items[i].stated.start != merging->one_date)
			merging->one_date = DT_NOBEGIN;
	merging->dated = merging->one_date > merging->latest ? merging->one_date : now;
}

/* Either may be NULL, for a time in which the share is not there. */
static bool
are_alike(const Version *a, const Version *b)
{
	if (a == NULL || b == NULL)
		return a == b;
	return span_equal(span_of(a->parent), span_of(b->parent)) &&
		   (a->weight == b->weight || (isnan(a->weight) && isnan(b->weight))) &&
		   (a->options && b->options
				? compareJsonbContainers(&a->options->root, &b->options->root) == 0
				: a->options == b->options);
}

/* From when the file's rows replace what is kept of a share: from its first, if that has a date. */
static TimestampTz
replaced_from(const Merging *merging, const Versions *sides)
{
	const Version *first = sides[FRESH].count > 0 ? sides[FRESH].items : NULL;

	if (first == NULL)
		return merging->dated;
	if (first->stated.start != DT_NOBEGIN)
		return first->stated.start;
	if (sides[KEPT].count == 0 &&
		(first->holds.end <= merging->dated || merging->sides[KEPT]->rows.count == 0))
		return DT_NOBEGIN;
	return Min(first->holds.end, merging->dated);
}

/* Add what holds within the period. Rows that follow each other and are alike become one. */
static void
add_within(Versions *merged, Versions versions, Period period)
{
	for (const Version *row = versions.items; row < versions.items + versions.count; row++)
	{
		Period part = {Max(row->holds.start, period.start), Min(row->holds.end, period.end)};
		Version *last = merged->count > 0 ? &merged->items[merged->count - 1] : NULL;

		CHECK_FOR_INTERRUPTS();
		if (part.start >= part.end)
			continue;
		if (last && strcmp(last->name, row->name) == 0 && last->stated.end == part.start &&
			are_alike(last, row))
			last->stated.end = part.end;
		else
			*vector_push(*merged) =
				(Version){row->name, row->parent, row->weight, row->options, part};
	}
}

static void
merge(Merging *merging)
{
	Versions merged = {0};

	for (int share = 0; share < merging->shares.entries.count; share++)
	{
		const Versions *sides = sides_of(merging, share);
		TimestampTz from = replaced_from(merging, sides);

		add_within(&merged, sides[KEPT], (Period){DT_NOBEGIN, from});
		add_within(&merged, sides[FRESH], (Period){from, DT_NOEND});
	}
	add_side(merging, MERGED, merged);
}

/* The version at a time, or NULL. Those before it are dropped, and `next` is no later than its change. */
static const Version *
version_at(Versions *rest, TimestampTz time, TimestampTz *next)
{
	for (; rest->count > 0 && rest->items->holds.end <= time; rest->count--)
		rest->items++;
	if (rest->count == 0)
		return NULL;

	Period holds = rest->items->holds;

	*next = Min(*next, holds.start <= time ? holds.end : holds.start);
	return holds.start <= time ? rest->items : NULL;
}

/* DT_NOEND if there is none. */
static TimestampTz
first_difference(Versions a, Versions b)
{
	TimestampTz time = DT_NOBEGIN;

	for (TimestampTz next = DT_NOEND; time != DT_NOEND; time = next, next = DT_NOEND)
	{
		CHECK_FOR_INTERRUPTS();
		if (!are_alike(version_at(&a, time, &next), version_at(&b, time, &next)))
			break;
	}
	return time;
}

/* A share of which a known past would be lost. */
typedef struct Rewrite
{
	const char *name; /* NULL if it would not */
	TimestampTz since;
	TimestampTz change; /* that is kept, and is later */
} Rewrite;

/* A tree as a whole may not come before the latest change of any share, nor a row with its own date before that of its share. */
static Rewrite
rewrite_of(const Merging *merging, const NameEntry *share)
{
	const Versions *sides = name_payload(&merging->shares, share);
	TimestampTz since = first_difference(sides[KEPT], sides[MERGED]), change = DT_NOBEGIN;
	bool has_one_date = merging->one_date != DT_NOBEGIN, is_stated = false;

	for (int i = 0; i < sides[FRESH].count && since != DT_NOBEGIN; i++)
		is_stated |= sides[FRESH].items[i].stated.start == since ||
					 sides[FRESH].items[i].stated.end == since;
	for (int i = 0; i < sides[KEPT].count; i++)
		if (sides[KEPT].items[i].holds.start <= merging->present)
			change = sides[KEPT].items[i].holds.start;
	if ((since == merging->dated && !is_stated) || (has_one_date && since >= merging->one_date))
		change = merging->latest;

	bool is_earlier = (has_one_date ? merging->one_date : merging->dated) < change;

	return (Rewrite){since < change || (since == change && is_earlier && !is_stated) ? share->name
																					 : NULL,
					 since, change};
}

static Rewrite
first_rewrite(const Merging *merging)
{
	NameEntry **shares = name_table_sorted(&merging->shares);
	Rewrite first = {NULL, DT_NOEND};

	for (int i = 0; i < merging->shares.entries.count; i++)
	{
		Rewrite rewrite = rewrite_of(merging, shares[i]);

		if (rewrite.name && rewrite.since < first.since)
			first = rewrite;
	}
	return first;
}

/* Build each tree from that time on, which checks it. */
static int
count_trees(const DatedShares *shares, TimestampTz from)
{
	int count = 0;

	for (Stretches *walk = stretches_begin(shares, (Period){from, DT_NOEND}); stretches_next(walk);)
		count++;
	return count;
}

/* Such as that of an old snapshot. */
static bool
is_kept_already(const Merging *merging)
{
	TimestampTz time = merging->one_date != DT_NOBEGIN ? merging->one_date : merging->dated;

	return time < merging->latest && count_trees(merging->sides[FRESH], time) == 1 &&
		   same_tree(dated_tree_at(merging->sides[FRESH], time),
					 dated_tree_at(merging->sides[KEPT], time));
}

static bool
is_in_order(Question *question, const Merging *merging, const char *source, const UserTable *table)
{
	Rewrite first = first_rewrite(merging);
	volatile bool is_known = false;

	if (first.name == NULL)
		return true;
	SPEAKING_OF(source, is_known = is_kept_already(merging));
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

/* The time from which the trees are new. */
static TimestampTz
first_new(const Merging *merging, Versions fresh)
{
	TimestampTz first = merging->dated;

	for (int i = 0; i < fresh.count; i++)
		if (fresh.items[i].stated.start != DT_NOBEGIN || merging->latest == DT_NOBEGIN)
			first = Min(first, fresh.items[i].stated.start);
	return first;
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
	SPEAKING_OF(shares->source, add_side(merging, FRESH, fresh));
	SPEAKING_OF(table->name, add_side(merging, KEPT, *kept));
	find_times(merging, fresh, now);
	merge(merging);
	if (!is_in_order(question, merging, shares->source, table))
		return 0;
	SPEAKING_OF(shares->source, count_trees(merging->sides[MERGED], first_new(merging, fresh)));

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
