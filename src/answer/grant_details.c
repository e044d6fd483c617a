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

/* The places of the rows of one share and resource, which follow each other. */
typedef struct RowRange
{
	int first;
	int count;
} RowRange;

static NameTable
find_places(const Ledger *ledger, ChosenGrants chosen)
{
	NameTable table;

	name_table_init(&table, sizeof(RowRange));
	for (int i = 0; i < chosen.count; i++)
	{
		const BudgetRow *row = chosen.items[i].row;
		Span key = key_of(row->resource->name, span_of(ledger_name(ledger, row->line)));
		RowRange *places = name_payload(&table, name_table_enter(&table, key));

		if (places->count++ == 0)
			places->first = i;
	}
	return table;
}

static void
add_values(Joiner *joiner, const GivenGrants *grants, const DatedGrant *grant, const char ***cells)
{
	const Span *fields = grants->records.items[grant->record].fields;

	if (*cells == NULL)
		*cells = new_array(const char *, grants->further.count);
	for (int i = 0; i < grants->further.count; i++)
		add_value(joiner, &(*cells)[i], fields[grants->further.items[i].column]);
}

GrantDetails
grant_details(const Reply *reply, const Ledger *ledger, ChosenGrants chosen)
{
	const GivenGrants *grants = grants_given(reply->question);
	GrantDetails details = {name_headings(reply->rows, grants),
							new_array(const char **, chosen.count)};
	Joiner joiner;

	if (details.headings.count == 0)
		return details;

	NameTable table = find_places(ledger, chosen);

	name_table_init(&joiner.seen, 0);
	name_table_init(&joiner.texts, sizeof(StringInfoData));
	for (int resource = 0; resource < grants->resources.count; resource++)
		for (int i = 0; i < grants->by_resource[resource].count; i++)
		{
			const DatedGrant *grant = &grants->by_resource[resource].items[i];
			const NameEntry *entry =
				name_table_find(&table, key_of(grants->resources.items[resource], grant->share));
			RowRange places = entry ? *(RowRange *) name_payload(&table, entry) : (RowRange){0};

			CHECK_FOR_INTERRUPTS();
			for (int row = places.first; row < places.first + places.count; row++)
				if (is_shown(&chosen.items[row].about, grant->dates))
					add_values(&joiner, grants, grant, &details.cells[row]);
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
