/* Rows as a table for people to read. */
#include "answer/output/reply.h"

#include "utils/builtins.h"

#include "answer/input/accounts.h"
#include "common/display.h"

typedef struct TextTable
{
	int count; /* of the columns */
	int widths[MAX_RESULT_COLUMNS];
	bool is_number[MAX_RESULT_COLUMNS];
	VECTOR(const char *) cells;
} TextTable;

void
print_sentence(Reply *reply, const char *sentence)
{
	appendStringInfo(&reply->text, "%s\n", display_name(sentence));
}

const char *
rounded_text(double value, int decimals, bool trim)
{
	Datum number = DirectFunctionCall1(float8_numeric, Float8GetDatum(value));

	number = DirectFunctionCall2(numeric_round, number, Int32GetDatum(decimals));
	if (trim)
		number = DirectFunctionCall1(numeric_trim_scale, number);
	return DatumGetCString(DirectFunctionCall1(numeric_out, number));
}

const char *
plain_number(double number)
{
	return rounded_text(number, 2, true);
}

const char *
or_no_share(const RowCursor *row, const char *text, const Reply *reply)
{
	return text ? text : NO_SHARE_NAME;
}

static const char *
duration_text(double seconds)
{
	Interval length = {.time = (int64) rint(seconds) * USECS_PER_SEC};

	return DatumGetCString(DirectFunctionCall1(interval_out, IntervalPGetDatum(&length)));
}

static const char *
styled(const RowCursor *cursor, int column, CellStyle style)
{
	const char *text = cell_text(cursor, column);

	if (text == NULL || style == AS_IT_IS)
		return text;
	if (style == DURATION)
		return duration_text(cell_value(cursor, column));
	if (style == HUNDREDTHS)
		return rounded_text(cell_value(cursor, column), 2, false);
	if (style != INDENTED)
		return plain_number(cell_value(cursor, column));

	int depth = (int) cell_value(cursor, rows_column(cursor->rows, "depth"));

	return psprintf("%*s%s", 2 * (depth - 1), "", text);
}

static void
add_cells(TextTable *table, const Reply *reply, const TextColumn *columns, const int *positions)
{
	MemoryContext own = CurrentMemoryContext;

	for (RowCursor cursor = rows_rewind(reply->rows); rows_next(&cursor);)
		for (int i = 0; i < table->count; i++)
		{
			MemoryContextSwitchTo(reply->rows->context);

			const char *text = styled(&cursor, positions[i], columns[i].style);

			if (columns[i].rewrite)
				text = columns[i].rewrite(&cursor, text, reply);
			text = display_name(text ? text : "");
			MemoryContextSwitchTo(own);
			*vector_push(table->cells) = pstrdup(text);
			table->widths[i] = Max(table->widths[i], display_width(text));
		}
}

static void
write_headings(StringInfo out, const TextTable *table, const TextColumn *columns)
{
	for (int i = 0; i < table->count; i++)
	{
		int room = table->widths[i] - display_width(columns[i].heading);

		appendStringInfo(out, "%s %*s%s%*s ", i > 0 ? "|" : "", room / 2, "", columns[i].heading,
						 (room + 1) / 2, "");
	}
	appendStringInfoChar(out, '\n');
	for (int i = 0; i < table->count; i++)
	{
		appendStringInfoString(out, i > 0 ? "+" : "");
		for (int dash = 0; dash < table->widths[i] + 2; dash++)
			appendStringInfoChar(out, '-');
	}
	appendStringInfoChar(out, '\n');
}

static void
write_row(StringInfo out, const TextTable *table, const char *const *cells)
{
	CHECK_FOR_INTERRUPTS();
	for (int i = 0; i < table->count; i++)
	{
		int room = table->widths[i] - display_width(cells[i]);

		appendStringInfoString(out, i > 0 ? " | " : " ");
		if (table->is_number[i])
			appendStringInfoSpaces(out, room);
		appendStringInfoString(out, cells[i]);
		if (!table->is_number[i] && i + 1 < table->count)
			appendStringInfoSpaces(out, room);
	}
	appendStringInfoChar(out, '\n');
}

static bool
has_figures(const Rows *rows, const TextColumn *column)
{
	int position = rows_column(rows, column_shown(column));
	bool has_any = false;

	for (RowCursor cursor = rows_rewind(rows); rows_next(&cursor);)
		has_any |= fabs(cell_value(&cursor, position)) > 0;
	return has_any;
}

static const TextColumn *
columns_to_show(const Rows *rows, const TextColumn *all)
{
	TextColumn *shown = new_array(TextColumn, MAX_RESULT_COLUMNS + 1), *next = shown;

	for (const TextColumn *column = all; column->heading; column++)
		if (column->style != IF_ANY || has_figures(rows, column))
			*next++ = *column;
	return shown;
}

void
print_table(Reply *reply, const char *caption, const TextColumn *columns)
{
	TupleDesc declared = reply->rows->result->setDesc;
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	TextTable table = {0};
	int positions[MAX_RESULT_COLUMNS] = {0};

	columns = columns_to_show(reply->rows, columns);
	for (const TextColumn *column = columns; column->heading; column++, table.count++)
	{
		int position = rows_column(reply->rows, column_shown(column));

		positions[table.count] = position;
		table.widths[table.count] = display_width(column->heading);
		table.is_number[table.count] = position >= 0 && column->style != DURATION &&
									   type_is_number(TupleDescAttr(declared, position)->atttypid);
	}
	add_cells(&table, reply, columns, positions);

	if (caption)
		appendStringInfo(&reply->text, "%s \n\n", display_name(caption));
	write_headings(&reply->text, &table, columns);
	for (int i = 0; i < table.cells.count; i += table.count)
		write_row(&reply->text, &table, table.cells.items + i);
	appendStringInfoChar(&reply->text, '\n');

	tuplestore_clear(reply->rows->result->setResult);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}
