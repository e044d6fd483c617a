/*
 * The two kinds of aggregate state.
 *
 * A summary merges, and its state is the result type itself: an expanded object while rows come
 * in, flattened by the server whenever it is sent or stored. So partial results travel between
 * workers, partitions and servers as ordinary values.
 *
 * A builder collects the rows of a value that can only be checked whole. Its state is `internal`,
 * and its final function leaves that state as it is.
 */
#ifndef FAIRSHARE_AGGREGATE_SQL_H
#define FAIRSHARE_AGGREGATE_SQL_H

#include "common/value_sql.h"
#include "utils/expandeddatum.h"

typedef struct SummaryKind
{
	/* NULL if the state is text, from which a final function makes the result. */
	const ValueType *type;
	void *(*create)(void); /* a state keeps the memory context that it is created in */
	void (*merge)(void *state, const void *value);
	void *(*flatten)(void *state);
} SummaryKind;

typedef struct Summary
{
	ExpandedObjectHeader header;
	const SummaryKind *kind;
	void *state;
	void *flat; /* between the server's asking for the size and for the bytes */
} Summary;

extern pg_attribute_cold Summary *summary_expand(FunctionCallInfo fcinfo, const SummaryKind *kind);

/* The first argument as a summary that may be changed; return it with summary_datum. */
static inline Summary *
summary_argument(FunctionCallInfo fcinfo, const SummaryKind *kind)
{
	varatt_expanded pointer;

	if (unlikely(PG_ARGISNULL(0) || !VARATT_IS_EXTERNAL_EXPANDED_RW(PG_GETARG_POINTER(0))))
		return summary_expand(fcinfo, kind);
	memcpy(&pointer, VARDATA_EXTERNAL(PG_GETARG_POINTER(0)), sizeof(pointer));

	Summary *summary = (Summary *) pointer.eohptr;

	if (unlikely(summary->flat != NULL))
	{
		pfree(summary->flat);
		summary->flat = NULL;
	}
	return summary;
}

static inline Datum
summary_datum(Summary *summary)
{
	return EOHPGetRWDatum(&summary->header);
}

/* The state in the first argument, for a final function to read. */
extern const void *summary_state(FunctionCallInfo fcinfo, const SummaryKind *kind);

/* The body of a combine function, which is also the transition function of sum(). */
extern Datum summary_merge(FunctionCallInfo fcinfo, const SummaryKind *kind);

/* The first argument as a builder; before the first row, a new one in the aggregate's context. */
extern void *builder_argument(FunctionCallInfo fcinfo, void *(*create)(void) );

#endif
