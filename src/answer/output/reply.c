#include "answer/output/reply.h"

#include "catalog/pg_type.h"
#include "executor/tuptable.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

Rows *
reply_widen(Reply *reply, const MoreColumn *more)
{
	TupleDesc own = reply->rows->result->setDesc;
	int count = 0;

	while (more[count].name)
		count++;

	TupleDesc all = CreateTemplateTupleDesc(own->natts + count);

	for (int i = 1; i <= own->natts; i++)
		TupleDescCopyEntry(all, (AttrNumber) i, own, (AttrNumber) i);
	for (int i = 0; i < count; i++)
		TupleDescInitEntry(all, (AttrNumber) (own->natts + 1 + i), more[i].name, more[i].type, -1,
						   0);
	tuplestore_end(reply->rows->result->setResult);
	reply->rows = rows_new(all);
	return reply->rows;
}

RowCursor
rows_rewind(const Rows *rows)
{
	tuplestore_rescan(rows->result->setResult);
	return (RowCursor){rows, MakeSingleTupleTableSlot(rows->result->setDesc, &TTSOpsMinimalTuple)};
}

bool
rows_next(const RowCursor *cursor)
{
	CHECK_FOR_INTERRUPTS();
	MemoryContextReset(cursor->rows->context);
	if (!tuplestore_gettupleslot(cursor->rows->result->setResult, true, false, cursor->slot))
		return false;
	slot_getallattrs(cursor->slot);
	return true;
}

int
rows_column(const Rows *rows, const char *name)
{
	TupleDesc columns = rows->result->setDesc;
	int column = columns->natts - 1;

	while (column >= 0 && strcmp(NameStr(TupleDescAttr(columns, column)->attname), name) != 0)
		column--;
	return column;
}

/* The text lasts until the next row. */
const char *
cell_text(const RowCursor *cursor, int column)
{
	if (column < 0 || cursor->slot->tts_isnull[column])
		return NULL;

	MemoryContext caller = MemoryContextSwitchTo(cursor->rows->context);
	Oid type = TupleDescAttr(cursor->slot->tts_tupleDescriptor, column)->atttypid, function;
	Datum value = cursor->slot->tts_values[column];
	const char *printed;
	bool is_varlena;

	if (type == TEXTOID)
		printed = TextDatumGetCString(value);
	else if (type == FLOAT8OID)
		printed = DatumGetCString(DirectFunctionCall1(float8out, value));
	else
	{
		getTypeOutputInfo(type, &function, &is_varlena);
		printed = OidOutputFunctionCall(function, value);
	}
	MemoryContextSwitchTo(caller);
	return printed;
}

double
cell_value(const RowCursor *cursor, int column)
{
	const char *text = cell_text(cursor, column);

	return text ? strtod(text, NULL) : NAN;
}

bool
type_is_number(Oid type)
{
	return type == FLOAT8OID || type == INT4OID || type == INT8OID || type == NUMERICOID;
}

void
print_note(Reply *reply, const char *note)
{
	const StringInfoData *text = &reply->text;

	if (!reply->has_notes && (text->len < 2 || text->data[text->len - 2] != '\n'))
		print_sentence(reply, "");
	print_sentence(reply, psprintf("Note: %s", note));
	reply->has_notes = true;
}

/* Whoever reads the text in a file or a mail has not seen the warnings. */
static void
print_caveats(Reply *reply)
{
	const Sentences *caveats = &reply->question->caveats;

	if (reply->text.len == 0 || option_given(reply->question, OPTION_ON_TERMINAL))
		return;
	for (int i = 0; i < caveats->count; i++)
		print_note(reply, caveats->items[i]);
}

const char *
reply_finish(Reply *reply)
{
	if (reply->is_silent)
		return "";
	if (reply->form == AS_TEXT)
		print_caveats(reply);
	else if (reply->form == AS_CSV)
		write_csv(&reply->text, reply);
	else if (reply->form == AS_JSON)
		write_json(&reply->text, reply);
	else if (reply->form == AS_PROMETHEUS)
		write_metrics(&reply->text, reply);
	else if (reply->text.len > 0 && reply->text.data[reply->text.len - 1] != '\n')
		appendStringInfoChar(&reply->text, '\n');
	return reply->text.data;
}
