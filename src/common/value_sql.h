/* Our types as arguments, and their input and output functions. */
#ifndef FAIRSHARE_VALUE_SQL_H
#define FAIRSHARE_VALUE_SQL_H

#include "common/value.h"

/* The value behind a datum: detoasted, and of a version that this release reads. */
extern const void *value_from_datum(Datum datum, const ValueType *type);

/*
 * The first argument of a per-row function, without fetching a stored value again for each row.
 * This uses fn_extra. The result is good until the function's next call.
 */
extern const void *value_cached(FunctionCallInfo fcinfo, const ValueType *type);

/*
 * The same for a function that works on something built from the value. `prepare` runs when the
 * argument is not among those that are kept (value_cache_sql.c), in a memory context that lasts as
 * long as its result.
 */
typedef void *(*ValuePreparer)(const void *value);
extern void *value_prepared(FunctionCallInfo fcinfo, const ValueType *type, ValuePreparer prepare);

extern Datum value_input(FunctionCallInfo fcinfo, const ValueType *type);
extern Datum value_output(FunctionCallInfo fcinfo, const ValueType *type);
extern Datum value_receive(FunctionCallInfo fcinfo, const ValueType *type);
extern Datum value_send(FunctionCallInfo fcinfo, const ValueType *type);

#define VALUE_FUNCTION(name, function, type)                                                       \
	PG_FUNCTION_INFO_V1(name);                                                                     \
	Datum name(PG_FUNCTION_ARGS)                                                                   \
	{                                                                                              \
		return function(fcinfo, &(type));                                                          \
	}                                                                                              \
	extern int no_such_variable

/* Define name_in, name_out, name_recv and name_send over the ValueType name_type. */
#define VALUE_IO_FUNCTIONS(name)                                                                   \
	VALUE_FUNCTION(name##_in, value_input, name##_type);                                           \
	VALUE_FUNCTION(name##_out, value_output, name##_type);                                         \
	VALUE_FUNCTION(name##_recv, value_receive, name##_type);                                       \
	VALUE_FUNCTION(name##_send, value_send, name##_type)

#endif
