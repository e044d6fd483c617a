#include "common/aggregate_sql.h"

#include "common/memory.h"

static Size
summary_flat_size(ExpandedObjectHeader *header)
{
	Summary *summary = (Summary *) header;

	if (summary->flat == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(header->eoh_context);

		summary->flat = summary->kind->flatten(summary->state);
		MemoryContextSwitchTo(caller);
	}
	return VARSIZE(summary->flat);
}

static void
summary_flatten_into(ExpandedObjectHeader *header, void *result, Size size)
{
	Summary *summary = (Summary *) header;

	summary_flat_size(header);
	memcpy(result, summary->flat, size);
	pfree(summary->flat);
	summary->flat = NULL;
}

static const ExpandedObjectMethods summary_methods = {summary_flat_size, summary_flatten_into};

static void
merge_datum(Summary *summary, Datum datum)
{
	const ValueType *type = summary->kind->type;

	summary->kind->merge(summary->state,
						 type ? value_from_datum(datum, type) : PG_DETOAST_DATUM(datum));
}

Summary *
summary_expand(FunctionCallInfo fcinfo, const SummaryKind *kind)
{
	MemoryContext parent;

	/* The executor keeps an expanded state without copying if it is a child of this context. */
	if (!AggCheckCallContext(fcinfo, &parent))
		parent = CurrentMemoryContext;

	MemoryContext context =
		AllocSetContextCreate(parent, "fairshare summary", ALLOCSET_START_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	Summary *summary = palloc0(sizeof(Summary));

	EOH_init_header(&summary->header, &summary_methods, context);
	summary->kind = kind;
	summary->state = kind->create();
	MemoryContextSwitchTo(caller);

	if (!PG_ARGISNULL(0))
		merge_datum(summary, PG_GETARG_DATUM(0));
	return summary;
}

const void *
summary_state(FunctionCallInfo fcinfo, const SummaryKind *kind)
{
	if (VARATT_IS_EXTERNAL_EXPANDED(PG_GETARG_POINTER(0)))
	{
		const Summary *summary = (Summary *) DatumGetEOHP(PG_GETARG_DATUM(0));

		if (summary->header.eoh_methods == &summary_methods && summary->kind == kind)
			return summary->state;
	}

	void *state = kind->create();

	merge_datum(&(Summary){.kind = kind, .state = state}, PG_GETARG_DATUM(0));
	return state;
}

Datum
summary_merge(FunctionCallInfo fcinfo, const SummaryKind *kind)
{
	Summary *summary = summary_argument(fcinfo, kind);

	merge_datum(summary, PG_GETARG_DATUM(1));
	return summary_datum(summary);
}

void *
builder_argument(FunctionCallInfo fcinfo, void *(*create)(void) )
{
	MemoryContext context;

	if (!PG_ARGISNULL(0))
		return PG_GETARG_POINTER(0);
	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "aggregate support function called outside an aggregate");

	MemoryContext caller = MemoryContextSwitchTo(context);
	void *builder = create();

	MemoryContextSwitchTo(caller);
	return builder;
}
