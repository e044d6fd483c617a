#include "answer/grant_details.h"

#include "utils/fmgrprotos.h"

#include "answer/input/grants.h"
#include "common/encoding_sql.h"
#include "common/json_text.h"

/* A spreadsheet tells no letter case apart. */
static Strings
name_headings(const Rows *rows, const GivenGrants *grants)
{
	Strings headings = {new_array(const char *, grants->further.count), grants->further.count};
	TupleDesc own = rows->result->setDesc;
	NameTable taken;

	name_table_init(&taken, 0);
	for (int i = 0; i < own->natts; i++)
		name_table_enter(&taken,
						 span_of(span_upper(span_of(NameStr(TupleDescAttr(own, i)->attname)))));
	for (int i = 0; i < headings.count; i++)
	{
		const char *given = utf8_message(grants->further.items[i].heading), *heading = given;

		for (int tries = 1; name_table_find(&taken, span_of(span_upper(span_of(heading)))); tries++)
			heading = psprintf("grant_%s%s", given, tries > 1 ? psprintf("_%d", tries) : "");
		CHECK_FOR_INTERRUPTS();
		name_table_enter(&taken, span_of(span_upper(span_of(heading))));
		headings.items[i] = heading;
	}
	return headings;
}

static bool
is_shown(const Grants *grants, Period dates)
{
	for (const Grant *grant = grants->items; grant < grants->items + grants->count; grant++)
		if (grant->dates.start == dates.start && grant->dates.end == dates.end)
			return grant->shown;
	return false;
}

/* `seen` has the values that each cell has got so far, and `texts` the cells by their addresses. */
typedef struct Joiner
{
	NameTable seen;
	NameTable texts;
} Joiner;

static void
add_value(Joiner *joiner, const char **cell, Span value)
{
	Span address = {(const char *) &cell, sizeof(cell)};
	int before = joiner->seen.entries.count;

	if (value.length == 0 || name_table_id(&joiner->seen, span_join(address, ' ', value)) < before)
		return;

	StringInfo text = name_payload(&joiner->texts, name_table_enter(&joiner->texts, address));

	if (text->data == NULL)
		initStringInfo(text);
	appendStringInfo(text, "%s%s", text->len > 0 ? ", " : "", utf8_message(value));
	*cell = text->data;
}

static Span
key_of(const char *resource, Span share)
{
	return span_join(span_of(resource), '\0', share);
}

GrantDetails
grant_details(const Reply *reply, const Budgets *budgets)
{
	const GivenGrants *grants = grants_given(reply->question);
	GrantDetails details = {name_headings(reply->rows, grants),
							new_array(const char **, budgets->rows.count)};
	NameTable places; /* the ids are those of the rows */
	Joiner joiner;

	if (details.headings.count == 0)
		return details;
	name_table_init(&places, 0);
	name_table_init(&joiner.seen, 0);
	name_table_init(&joiner.texts, sizeof(StringInfoData));
	for (const BudgetRow *row = budgets->rows.items;
		 row < budgets->rows.items + budgets->rows.count; row++)
		name_table_enter(
			&places, key_of(row->resource->name, span_of(ledger_name(budgets->ledger, row->line))));
	for (int resource = 0; resource < grants->resources.count; resource++)
		for (int i = 0; i < grants->by_resource[resource].count; i++)
		{
			const DatedGrant *grant = &grants->by_resource[resource].items[i];
			const NameEntry *place =
				name_table_find(&places, key_of(grants->resources.items[resource], grant->share));
			const Span *fields = grants->records.items[grant->record].fields;

			CHECK_FOR_INTERRUPTS();
			if (place == NULL || !is_shown(budgets->rows.items[place->id].grants, grant->dates))
				continue;
			if (details.cells[place->id] == NULL)
				details.cells[place->id] = new_array(const char *, details.headings.count);
			for (int k = 0; k < details.headings.count; k++)
				add_value(&joiner, &details.cells[place->id][k],
						  fields[grants->further.items[k].column]);
		}
	return details;
}

const void *
details_as_jsonb(Strings headings, const char *const *cells)
{
	StringInfoData json;

	if (cells == NULL)
		return NULL;
	json_object_begin(&json);
	for (int i = 0; i < headings.count; i++)
		json_write_string(&json, headings.items[i], cells[i]);
	return DatumGetPointer(
		DirectFunctionCall1(jsonb_in, CStringGetDatum(span_copy(json_object_finish(&json)))));
}
