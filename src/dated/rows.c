/* Reading rows with dates, and finding when each holds. */
#include "dated/stretches.h"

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

/* The row's other columns are its table's own business. */
static void
read_row(const JsonNode *record, void *state)
{
	DatedShares *shares = state;
	const JsonNode *name = json_given_member(record, "name");
	const JsonNode *parent = json_given_member(record, "parent");
	const JsonNode *weight = json_given_member(record, "weight");
	const JsonNode *from = json_given_member(record, "valid_from");
	const JsonNode *to = json_given_member(record, "valid_to");
	DatedRow row = {.settings = DEFAULT_SHARE_SETTINGS,
					.holds = {DT_NOBEGIN, DT_NOEND},
					.position = shares->rows.count};

	if (name == NULL || *json_string(name) == '\0')
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("row %d of the shares has no name", row.position + 1));
	row.name = name_table_enter(&shares->names, span_of(name->text));
	if (parent)
		row.parent = name_table_enter(&shares->names, span_of(json_string(parent)));
	if (weight && weight->kind != JSON_NUMBER)
		json_fail(weight, "the weight of \"%s\" is not a finite number", name->text);
	if (weight)
		row.settings.weight = json_float(weight);
	if (from)
		row.holds.start = read_time(from, name->text);
	if (to)
		row.holds.end = read_time(to, name->text);
	if (row.holds.end < row.holds.start)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("share \"%s\" is valid to %s, which is before its valid_from, %s",
					   name->text, time_text(row.holds.end), time_text(row.holds.start)));

	/* The record's memory goes when this returns. */
	MemoryContext caller = MemoryContextSwitchTo(shares->names.context);

	share_settings_apply(&row.settings, json_given_member(record, "options"));
	for (int i = 0; i < row.settings.quotas.count; i++)
		row.settings.quotas.items[i].resource = pstrdup(row.settings.quotas.items[i].resource);
	*vector_push(shares->rows) = row;
	MemoryContextSwitchTo(caller);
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
dated_shares_read(Span json)
{
	DatedShares *shares = palloc0(sizeof(DatedShares));
	char *text = psprintf("{\"shares\":%.*s}", json.length, json.data);

	name_table_init(&shares->names, 0);
	json_parse_list(text, "shares", "shares", read_row, shares);
	pfree(text);

	DatedRow *rows = shares->rows.items;

	sort_rows(rows, shares->rows.count);
	for (int i = 1; i < shares->rows.count; i++)
		if (rows[i - 1].name == rows[i].name)
			end_by(&rows[i - 1], &rows[i]);
	return shares;
}
