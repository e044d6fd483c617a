/* Unpacking arguments of built-in types. Each function takes NULL in its stride. */
#ifndef FAIRSHARE_ARGUMENTS_SQL_H
#define FAIRSHARE_ARGUMENTS_SQL_H

#include "common/json.h"
#include "common/text.h"

/* A text argument in place. */
static inline Span
argument_span(FunctionCallInfo fcinfo, int number)
{
	if (PG_ARGISNULL(number))
		return (Span){0};

	const text *value = (text *) PG_GETARG_POINTER(number);

	if (VARATT_IS_EXTERNAL(value) || VARATT_IS_COMPRESSED(value))
		value = PG_GETARG_TEXT_PP(number);
	return (Span){VARDATA_ANY(value), (int) VARSIZE_ANY_EXHDR(value)};
}

static inline char *
argument_string(FunctionCallInfo fcinfo, int number)
{
	return span_copy(argument_span(fcinfo, number));
}

extern Strings argument_strings(FunctionCallInfo fcinfo, int number);
extern const JsonNode *argument_json(FunctionCallInfo fcinfo, int number, const char *subject);

/* A capacity or the like, checked to be finite and not negative. NULL gives NaN. */
extern double argument_amount(FunctionCallInfo fcinfo, int number, const char *name);

#endif
