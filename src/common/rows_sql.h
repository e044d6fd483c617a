/* The result of a set-returning function, written column by column. */
#ifndef FAIRSHARE_ROWS_SQL_H
#define FAIRSHARE_ROWS_SQL_H

#include "common/text.h"

#include "nodes/execnodes.h"
#include "utils/timestamp.h"

#define MAX_RESULT_COLUMNS 32

typedef struct Rows
{
	ReturnSetInfo *result;
	MemoryContext context; /* for one row's values; reset by rows_emit */
	int column;
	Datum values[MAX_RESULT_COLUMNS];
	bool nulls[MAX_RESULT_COLUMNS];
} Rows;

/* After this the function may return (Datum) 0 at any time. */
extern Rows *rows_begin(FunctionCallInfo fcinfo);

/* Rows that are no function's result, for the caller to read from their tuplestore. */
extern Rows *rows_new(TupleDesc columns);

extern void rows_emit(Rows *rows);

static inline void
rows_put(Rows *rows, Datum value, bool present)
{
	rows->values[rows->column] = value;
	rows->nulls[rows->column++] = !present;
}

/* NaN, which our algorithms use for "none", is NULL. */
static inline void
rows_float(Rows *rows, double value)
{
	rows_put(rows, Float8GetDatum(value + 0.0), !isnan(value));
}

static inline void
rows_integer(Rows *rows, int32 value)
{
	rows_put(rows, Int32GetDatum(value), true);
}

static inline void
rows_bigint(Rows *rows, int64 value)
{
	rows_put(rows, Int64GetDatum(value), true);
}

/* An infinite time is NULL. */
static inline void
rows_time(Rows *rows, TimestampTz value)
{
	rows_put(rows, TimestampTzGetDatum(value), !TIMESTAMP_NOT_FINITE(value));
}

/* An interval, from microseconds. A negative one is NULL. */
extern void rows_duration(Rows *rows, int64 microseconds);

/* A value of a type that is passed by reference, or NULL. */
static inline void
rows_value(Rows *rows, const void *value)
{
	rows_put(rows, PointerGetDatum(value), value != NULL);
}

/* A NULL pointer is NULL, also among an array's elements. */
extern void rows_span(Rows *rows, Span value);
extern void rows_text(Rows *rows, const char *value);
extern void rows_text_array(Rows *rows, const char *const *values, int count);

#endif
