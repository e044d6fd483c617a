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

static void
choose_column(Chosen *chosen, const Rows *rows, int position)
{
	chosen->positions[chosen->count] = position;
	chosen->columns[chosen->count] = TupleDescAttr(rows->result->setDesc, position);
	chosen->count++;
}

/* By their names, with spaces between; for NULL, all. */
static Chosen
choose_columns(const Rows *rows, const char *names)
{
	Chosen chosen = {0};

	for (int i = 0; names == NULL && i < rows->result->setDesc->natts; i++)
		choose_column(&chosen, rows, i);
	for (Span rest = span_of(names); span_trim(rest).length > 0;)
	{
		int position = rows_column(rows, span_copy(take_word(&rest)));

		if (position < 0)
			elog(ERROR, "the function lacks one of the columns %s", names);
		choose_column(&chosen, rows, position);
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

static const char *
passed_cell(const PassedColumns *passed, int row, int column)
{
	return passed->rows.items[row] ? passed->rows.items[row][column] : NULL;
}

static void
write_next_field(StringInfo out, bool is_first, const char *value, bool is_text)
{
	if (!is_first)
		appendStringInfoChar(out, ',');
	if (value)
		write_csv_field(out, value, is_text);
}

void
write_csv(StringInfo out, const Reply *reply)
{
	Chosen chosen = choose_columns(reply->rows, reply->columns);
	const PassedColumns *passed = &reply->passed;
	int row = 0;

	for (int i = 0; i < chosen.count; i++)
		write_next_field(out, i == 0, NameStr(chosen.columns[i]->attname), false);
	for (int i = 0; i < passed->headings.count; i++)
		write_next_field(out, false, passed->headings.items[i], true);
	appendStringInfoChar(out, '\n');
	for (RowCursor cursor = rows_rewind(reply->rows); rows_next(&cursor); row++)
	{
		for (int i = 0; i < chosen.count; i++)
			write_next_field(out, i == 0, cell_text(&cursor, chosen.positions[i]),
							 chosen.columns[i]->atttypid == TEXTOID);
		for (int i = 0; i < passed->headings.count; i++)
			write_next_field(out, false, passed_cell(passed, row, i), true);
		appendStringInfoChar(out, '\n');
	}
}

/* As to_json writes it, which puts Infinity in quotes. */
static void
write_json_value(StringInfo out, const RowCursor *cursor, int column, Oid type)
{
	const char *text = cell_text(cursor, column);
	char time[MAXDATELEN + 1];

	if (text == NULL)
		appendStringInfoString(out, "null");
	else if (type == BOOLOID)
		appendStringInfoString(out, *text == 't' ? "true" : "false");
	else if (type == TIMESTAMPTZOID)
		escape_json(out, JsonEncodeDateTime(time, cursor->slot->tts_values[column], type, NULL));
	else if (type == JSONBOID || (type_is_number(type) && is_digit(text[strlen(text) - 1])))
		appendStringInfoString(out, text);
	else
		escape_json(out, text);
}

void
write_json(StringInfo out, const Reply *reply)
{
	Chosen chosen = choose_columns(reply->rows, reply->columns);
	const PassedColumns *passed = &reply->passed;
	int row = 0;

	appendStringInfoChar(out, '[');
	for (RowCursor cursor = rows_rewind(reply->rows); rows_next(&cursor); row++)
	{
		appendStringInfoString(out, row > 0 ? ", \n " : "");
		for (int i = 0; i < chosen.count; i++)
		{
			appendStringInfo(out, "%c\"%s\":", i == 0 ? '{' : ',',
							 NameStr(chosen.columns[i]->attname));
			write_json_value(out, &cursor, chosen.positions[i], chosen.columns[i]->atttypid);
		}
		for (int i = 0; i < passed->headings.count; i++)
			json_write_string(out, passed->headings.items[i], passed_cell(passed, row, i));
		appendStringInfoChar(out, '}');
	}
	appendStringInfoString(out, "]\n");
}
