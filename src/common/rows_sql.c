#include "common/rows_sql.h"

#include "catalog/pg_type_d.h"
#include "common/memory.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/tuplestore.h"

Rows *
rows_begin(FunctionCallInfo fcinfo)
{
	Rows *rows = palloc0(sizeof(Rows));

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	rows->result = (ReturnSetInfo *) fcinfo->resultinfo;
	rows->context = scratch_context();
	return rows;
}

Rows *
rows_new(TupleDesc columns)
{
	Rows *rows = palloc0(sizeof(Rows));

	rows->result = makeNode(ReturnSetInfo);
	rows->result->setDesc = columns;
	rows->result->setResult = tuplestore_begin_heap(false, false, work_mem);
	rows->context = scratch_context();
	return rows;
}

void
rows_emit(Rows *rows)
{
	if (rows->column != rows->result->setDesc->natts)
		elog(ERROR, "the function is declared with %d columns, but the library returns %d",
			 rows->result->setDesc->natts, rows->column);

	tuplestore_putvalues(rows->result->setResult, rows->result->setDesc, rows->values, rows->nulls);
	rows->column = 0;
	MemoryContextReset(rows->context);
	CHECK_FOR_INTERRUPTS();
}

void
rows_duration(Rows *rows, int64 microseconds)
{
	Interval *interval = MemoryContextAllocZero(rows->context, sizeof(Interval));

	interval->time = microseconds;
	rows_value(rows, microseconds >= 0 ? interval : NULL);
}

void
rows_span(Rows *rows, Span value)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->context);

	rows_value(rows, value.data ? cstring_to_text_with_len(value.data, value.length) : NULL);
	MemoryContextSwitchTo(caller);
}

void
rows_text(Rows *rows, const char *value)
{
	rows_span(rows, span_of(value));
}

void
rows_text_array(Rows *rows, const char *const *values, int count)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->context);
	Datum *elements = palloc(count * sizeof(Datum));
	bool *nulls = palloc(count * sizeof(bool));

	for (int i = 0; i < count; i++)
	{
		nulls[i] = values[i] == NULL;
		elements[i] = nulls[i] ? (Datum) 0 : CStringGetTextDatum(values[i]);
	}
	rows_put(rows,
			 PointerGetDatum(construct_md_array(elements, nulls, 1, &count, (int[]){1}, TEXTOID, -1,
												false, TYPALIGN_INT)),
			 true);
	MemoryContextSwitchTo(caller);
}
