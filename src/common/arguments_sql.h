/* Unpacking arguments of built-in types. */
#ifndef FAIRSHARE_ARGUMENTS_SQL_H
#define FAIRSHARE_ARGUMENTS_SQL_H

#include "common/json.h"
#include "common/text.h"
#include "common/times.h"
#include "utils/builtins.h"

/* Whether none of the first `count` is NULL, for a function whose later arguments may be. */
static inline bool
arguments_given(FunctionCallInfo fcinfo, int count)
{
	for (int i = 0; i < count; i++)
		if (PG_ARGISNULL(i))
			return false;
	return true;
}

/* A text argument in place. This and the next three take NULL in their stride. */
static inline Span
argument_span(FunctionCallInfo fcinfo, int number)
{
	if (unlikely(PG_ARGISNULL(number)))
		return (Span){0};

	const text *value = (text *) PG_GETARG_POINTER(number);

	if (likely(VARATT_IS_SHORT(value)) && likely(!VARATT_IS_EXTERNAL(value)))
		return (Span){VARDATA_SHORT(value), (int) (VARSIZE_SHORT(value) - VARHDRSZ_SHORT)};
	if (VARATT_IS_EXTERNAL(value) || VARATT_IS_COMPRESSED(value))
		value = PG_GETARG_TEXT_PP(number);
	return (Span){VARDATA_ANY(value), (int) VARSIZE_ANY_EXHDR(value)};
}

static inline char *
argument_string(FunctionCallInfo fcinfo, int number)
{
	return span_copy(argument_span(fcinfo, number));
}

/* A text or bytea result. */
static inline Datum
span_datum(Span span)
{
	return PointerGetDatum(cstring_to_text_with_len(span.data, span.length));
}

extern Strings argument_strings(FunctionCallInfo fcinfo, int number);
extern const JsonNode *argument_json(FunctionCallInfo fcinfo, int number, const char *subject);

/* A jsonb argument that is not NULL, as text with a final zero. */
extern Span argument_json_text(FunctionCallInfo fcinfo, int number);

/* A capacity or the like, checked to be finite and not negative. NULL gives NaN. */
extern double checked_amount(double amount, const char *name);
extern double argument_amount(FunctionCallInfo fcinfo, int number, const char *name);

/* A bigint, checked to be `least` or more. */
extern int64 argument_at_least(FunctionCallInfo fcinfo, int number, const char *name, int least);

/* An interval in seconds, checked not to be negative. */
extern double argument_seconds(FunctionCallInfo fcinfo, int number, const char *name);

/* A zone by its name; for NULL the session's. */
static inline pg_tz *
argument_zone(FunctionCallInfo fcinfo, int number)
{
	return PG_ARGISNULL(number) ? session_timezone : zone_named(argument_string(fcinfo, number));
}

/* A tstzrange; this uses fn_extra. Whether its bounds are inclusive makes no difference. */
extern Period argument_period(FunctionCallInfo fcinfo, int number);

/* The reverse: half open, and unbounded at an infinite end. */
extern Datum period_datum(Period period);
extern Period period_from_datum(Datum range);

/* In place of the number of an argument with a period. */
#define NO_PERIOD_ARGUMENT 0

/* An error that names the share, if there is one, unless the run lies outside the period. */
extern void refuse_reversed_run(FunctionCallInfo fcinfo, Period run, int during, Span share);

/*
 * `started` and, after it, `ended`. With no end the run goes on. With no start it is empty, and so is a reversed one
 * that is not refused. `during` is the number of the argument with the period that matters, or NO_PERIOD_ARGUMENT.
 */
static inline Period
argument_run(FunctionCallInfo fcinfo, int number, int during, Span share)
{
	TimestampTz start = PG_GETARG_TIMESTAMPTZ(number);
	TimestampTz end =
		unlikely(PG_ARGISNULL(number + 1)) ? DT_NOEND : PG_GETARG_TIMESTAMPTZ(number + 1);

	if (unlikely(PG_ARGISNULL(number)))
		start = end = 0;
	else if (unlikely(end < start))
	{
		refuse_reversed_run(fcinfo, (Period){start, end}, during, share);
		start = end = 0;
	}
	return (Period){start, end};
}

#endif
