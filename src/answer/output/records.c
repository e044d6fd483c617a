/* Rows as CSV and as JSON. */
#include "answer/output/reply.h"

#include "catalog/pg_type.h"
#include "utils/datetime.h"
#include "utils/json.h"

typedef struct Chosen
{
	int count;
	int positions[MAX_RESULT_COLUMNS];
	const FormData_pg_attribute *columns[MAX_RESULT_COLUMNS];
} Chosen;

static Chosen
choose_columns(const Rows *rows, const char *names)
{
	TupleDesc declared = rows->result->setDesc;
	Chosen chosen = {0};
	Span rest = span_of(names);

	while (names ? span_trim(rest).length > 0 : chosen.count < declared->natts)
	{
		int position = names ? rows_column(rows, span_copy(take_word(&rest))) : chosen.count;

		if (position < 0)
			elog(ERROR, "the function lacks one of the columns %s", names);
		chosen.positions[chosen.count] = position;
		chosen.columns[chosen.count++] = TupleDescAttr(declared, position);
	}
	return chosen;
}

static bool
looks_like_formula(const char *text)
{
	char first = text[strspn(text, " ")];

	return first != '\0' && strchr("-=+@\t\r", first) != NULL;
}

/* As COPY writes it, which tells an empty name from none. */
static void
write_csv_field(StringInfo out, const char *value, bool is_text)
{
	const char *quote = *value == '\0' || strpbrk(value, ",\"\r\n") ? "\"" : "";

	appendStringInfoString(out, quote);

	/* A spreadsheet would run it. */
	if (is_text && looks_like_formula(value))
		appendStringInfoChar(out, '\'');
	for (const char *inner; (inner = strchr(value, '"')) != NULL; value = inner + 1)
		appendStringInfo(out, "%.*s\"\"", (int) (inner - value), value);
	appendStringInfoString(out, value);
	appendStringInfoString(out, quote);
}

void
write_csv(StringInfo out, const Rows *rows, const char *columns)
{
	Chosen chosen = choose_columns(rows, columns);

	for (int i = 0; i < chosen.count; i++)
		appendStringInfo(out, "%s%c", NameStr(chosen.columns[i]->attname),
						 i + 1 < chosen.count ? ',' : '\n');
	for (RowCursor cursor = rows_rewind(rows); rows_next(&cursor);)
		for (int i = 0; i < chosen.count; i++)
		{
			const char *text = cell_text(&cursor, chosen.positions[i]);

			if (text)
				write_csv_field(out, text, chosen.columns[i]->atttypid == TEXTOID);
			appendStringInfoChar(out, i + 1 < chosen.count ? ',' : '\n');
		}
}

/* As to_json writes it. */
static void
write_json_value(StringInfo out, const RowCursor *cursor, int column, Oid type)
{
	const char *text = cell_text(cursor, column);
	bool is_number = type == FLOAT8OID || type == INT4OID || type == INT8OID || type == NUMERICOID;
	char time[MAXDATELEN + 1];

	if (text == NULL)
		appendStringInfoString(out, "null");
	else if (type == BOOLOID)
		appendStringInfoString(out, *text == 't' ? "true" : "false");
	else if (type == TIMESTAMPTZOID)
		escape_json(out, JsonEncodeDateTime(time, cursor->slot->tts_values[column], type, NULL));
	else if (type == JSONBOID || (is_number && is_digit(text[strlen(text) - 1])))
		appendStringInfoString(out, text);
	else
		escape_json(out, text);
}

void
write_json(StringInfo out, const Rows *rows, const char *columns)
{
	Chosen chosen = choose_columns(rows, columns);
	const char *before = "";

	appendStringInfoChar(out, '[');
	for (RowCursor cursor = rows_rewind(rows); rows_next(&cursor); before = ", \n ")
	{
		appendStringInfoString(out, before);
		for (int i = 0; i < chosen.count; i++)
		{
			appendStringInfo(out, "%c\"%s\":", i == 0 ? '{' : ',',
							 NameStr(chosen.columns[i]->attname));
			write_json_value(out, &cursor, chosen.positions[i], chosen.columns[i]->atttypid);
		}
		appendStringInfoChar(out, '}');
	}
	appendStringInfoString(out, "]\n");
}
