/* Reading rows with dates, and finding when each holds. */
#include "time/stretches.h"

/* Without an offset, a time would depend on the session. */
static TimestampTz
read_time(const JsonNode *node, const char *share)
{
	const char *text = json_string(node), *clock = strchr(text, ':');
	TimestampTz time;

	if (strcmp(text, "infinity") == 0)
		return DT_NOEND;
	if (strcmp(text, "-infinity") == 0)
		return DT_NOBEGIN;
	if (clock == NULL || strpbrk(clock, "+-Z") == NULL || !time_from_iso_text(text, &time))
		ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
				errmsg("share \"%s\" has the %s \"%s\", which is not an ISO time with an offset",
					   share, node->key, text),
				errhint("Cast the column to timestamptz."));
	return time;
}

DatedShares *
dated_shares_new(void)
{
	DatedShares *shares = palloc0(sizeof(DatedShares));

	name_table_init(&shares->names, 0);
	return shares;
}

DatedShares *
dated_shares_of_tree(const ShareTree *tree)
{
	DatedShares *shares = dated_shares_new();

	shares->fixed = tree;
	return shares;
}

void
dated_shares_add(DatedShares *shares, Span name, Span parent, const ShareSettings *settings,
				 Period holds)
{
	if (name.length == 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("row %d of the shares has no name", shares->rows.count + 1));
	if (holds.end < holds.start)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("share %s is valid to %s, which is before its valid_from, %s", quoted(name),
					   time_text(holds.end), time_text(holds.start)));

	MemoryContext caller = MemoryContextSwitchTo(shares->names.context);
	DatedRow row = {name_table_enter(&shares->names, name), NULL, *settings, holds,
					shares->rows.count};

	if (parent.data)
		row.parent = name_table_enter(&shares->names, parent);
	row.settings.quotas = (ShareQuotas){0};
	for (int i = 0; i < settings->quotas.count; i++)
	{
		ShareQuota *quota = vector_push(row.settings.quotas);

		*quota = settings->quotas.items[i];
		quota->resource = pstrdup(quota->resource);
	}
	*vector_push(shares->rows) = row;
	MemoryContextSwitchTo(caller);
}

typedef struct DatedReader
{
	DatedShares *shares;
	bool has_parents; /* a column for them, even if it is NULL */
	bool has_others;
} DatedReader;

static bool
has_other_column(const JsonNode *record)
{
	static const char *const known[] = {"name", "weight", "options", "valid_from", "valid_to"};
	int others = 0;

	json_foreach(member, record)
		others++;
	for (size_t i = 0; i < lengthof(known); i++)
		if (json_member(record, known[i]))
			others--;
	return others > 0;
}

/* The row's other columns are its table's own business. */
static void
read_row(const JsonNode *record, void *state)
{
	DatedReader *reader = state;
	const char *name = json_string_or_null(json_member(record, "name"));
	const JsonNode *weight = json_given_member(record, "weight");
	const JsonNode *from = json_given_member(record, "valid_from");
	const JsonNode *to = json_given_member(record, "valid_to");
	ShareSettings settings = DEFAULT_SHARE_SETTINGS;

	if (name == NULL)
		name = "";
	if (weight && weight->kind != JSON_NUMBER)
		json_fail(weight, "the weight of \"%s\" is not a finite number", name);
	if (weight)
		settings.weight = json_float(weight);

	Period holds = {from ? read_time(from, name) : DT_NOBEGIN, to ? read_time(to, name) : DT_NOEND};

	share_settings_apply(&settings, json_given_member(record, "options"));
	reader->has_parents = reader->has_parents || json_member(record, "parent");
	reader->has_others = reader->has_parents || reader->has_others || has_other_column(record);
	dated_shares_add(reader->shares, span_of(name),
					 span_of(json_string_or_null(json_member(record, "parent"))), &settings, holds);
}

static int
compare_rows(const DatedRow *a, const DatedRow *b)
{
	if (a->name != b->name)
		return three_way(a->name->id, b->name->id);
	return three_way(a->holds.start, b->holds.start);
}

#define ST_SORT sort_rows
#define ST_ELEMENT_TYPE DatedRow
#define ST_COMPARE(a, b) compare_rows(a, b)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static void
end_by(DatedRow *row, const DatedRow *next)
{
	if (row->holds.start == next->holds.start)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("share \"%s\" has two rows %s", row->name->name,
					   row->holds.start == DT_NOBEGIN
						   ? "without a valid_from"
						   : psprintf("that are valid from %s", time_text(row->holds.start))),
				errhint("Each row of a share needs a valid_from of its own."));
	row->holds.end = Min(row->holds.end, next->holds.start);
}

DatedShares *
dated_shares_finish(DatedShares *shares)
{
	DatedRow *rows = shares->rows.items;

	sort_rows(rows, shares->rows.count);
	for (int i = 1; i < shares->rows.count; i++)
		if (rows[i - 1].name == rows[i].name)
			end_by(&rows[i - 1], &rows[i]);
	return shares;
}

DatedShares *
dated_shares_read(Span json)
{
	DatedReader reader = {dated_shares_new()};
	char *text = psprintf("{\"shares\":%.*s}", json.length, json.data);

	json_parse_list(text, "shares", "shares", read_row, &reader);
	pfree(text);
	if (reader.has_others && !reader.has_parents)
		ereport(
			WARNING, errmsg("the shares have no column \"parent\", so all of them are at the top"),
			errhint("Rename the column of their parents. For a flat tree, add NULL AS parent."));
	return dated_shares_finish(reader.shares);
}
