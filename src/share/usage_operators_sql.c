/* Usage added, subtracted and compared. Equal values have equal bytes. */
#include "share/share_sql.h"

#include "common/hashfn.h"
#include "common/memory.h"

/* The first may be NULL. A query may call this for each of many rows, so only the result is left. */
static Datum
combined(const ShareUsage *first, const ShareUsage *second, bool subtracts)
{
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	UsageState *state = usage_create();

	if (first)
		usage_merge(state, first);
	if (subtracts)
		usage_subtract(state, second);
	else
		usage_merge(state, second);
	MemoryContextSwitchTo(caller);

	void *result = usage_flatten(state);

	MemoryContextDelete(scratch);
	PG_RETURN_POINTER(result);
}

PG_FUNCTION_INFO_V1(share_usage_plus);
Datum
share_usage_plus(PG_FUNCTION_ARGS)
{
	return combined(argument_usage(fcinfo, 0), argument_usage(fcinfo, 1), false);
}

PG_FUNCTION_INFO_V1(share_usage_minus);
Datum
share_usage_minus(PG_FUNCTION_ARGS)
{
	return combined(argument_usage(fcinfo, 0), argument_usage(fcinfo, 1), true);
}

PG_FUNCTION_INFO_V1(share_usage_negate);
Datum
share_usage_negate(PG_FUNCTION_ARGS)
{
	return combined(NULL, argument_usage(fcinfo, 0), true);
}

static Span
argument_bytes(FunctionCallInfo fcinfo, int number)
{
	const ShareUsage *usage = argument_usage(fcinfo, number);

	return (Span){VARDATA(usage), (int) (VARSIZE(usage) - VARHDRSZ)};
}

PG_FUNCTION_INFO_V1(share_usage_eq);
Datum
share_usage_eq(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(span_equal(argument_bytes(fcinfo, 0), argument_bytes(fcinfo, 1)));
}

PG_FUNCTION_INFO_V1(share_usage_ne);
Datum
share_usage_ne(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(!span_equal(argument_bytes(fcinfo, 0), argument_bytes(fcinfo, 1)));
}

PG_FUNCTION_INFO_V1(share_usage_hash);
Datum
share_usage_hash(PG_FUNCTION_ARGS)
{
	Span bytes = argument_bytes(fcinfo, 0);

	PG_RETURN_UINT32(hash_bytes((const uint8 *) bytes.data, bytes.length));
}
