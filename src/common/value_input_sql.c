/* Text input, whose errors are soft for pg_input_is_valid and COPY's ON_ERROR. */
#include "common/value_sql.h"

/*
 * The parsers throw, as do the builders that they share with the aggregates. They hold nothing but
 * memory, so an error in the text can be caught without a subtransaction. Any other goes on.
 */
static void *
parse_softly(const ValueType *type, const char *text, struct Node *saver)
{
	MemoryContext caller = CurrentMemoryContext;
	void *volatile value = NULL;

	PG_TRY();
	{
		value = type->parse(text);
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(caller);

		ErrorData *error = CopyErrorData();

		if (ERRCODE_TO_CATEGORY(error->sqlerrcode) != ERRCODE_DATA_EXCEPTION &&
			error->sqlerrcode != ERRCODE_PROGRAM_LIMIT_EXCEEDED)
			PG_RE_THROW();
		FlushErrorState();
		save_soft_error(saver, error);
	}
	PG_END_TRY();
	return value;
}

Datum
value_input(FunctionCallInfo fcinfo, const ValueType *type)
{
	if (wants_soft_errors(fcinfo->context))
		PG_RETURN_POINTER(parse_softly(type, PG_GETARG_CSTRING(0), fcinfo->context));
	PG_RETURN_POINTER(type->parse(PG_GETARG_CSTRING(0)));
}
