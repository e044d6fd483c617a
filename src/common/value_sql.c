#include "common/value_sql.h"

#include "libpq/pqformat.h"

#define WIRE_VERSION 1

const void *
value_from_datum(Datum datum, const ValueType *type)
{
	const ValueHeader *value = (ValueHeader *) DatumGetPointer(datum);

	if (VARATT_IS_EXTENDED(value))
		value = (ValueHeader *) PG_DETOAST_DATUM(datum);
	if (unlikely(value->version == 0 || value->version > type->version))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("this %s is stored in format %u, which this release cannot read", type->name,
					   value->version),
				errhint("Install the release of fairshare that wrote it, or a later one."));
	return value;
}

static StringInfoData
print_argument(FunctionCallInfo fcinfo, const ValueType *type)
{
	StringInfoData text;

	initStringInfo(&text);
	type->print(&text, value_from_datum(PG_GETARG_DATUM(0), type));
	return text;
}

Datum
value_output(FunctionCallInfo fcinfo, const ValueType *type)
{
	PG_RETURN_CSTRING(print_argument(fcinfo, type).data);
}

Datum
value_receive(FunctionCallInfo fcinfo, const ValueType *type)
{
	StringInfo message = (StringInfo) PG_GETARG_POINTER(0);
	int version = pq_getmsgbyte(message);
	int length;

	if (version != WIRE_VERSION)
		ereport(ERROR, errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
				errmsg("unsupported binary %s version %d", type->name, version));

	const char *text = pq_getmsgtext(message, message->len - message->cursor, &length);
	void *volatile value = NULL;

	value_is_binary = true;
	PG_TRY();
	{
		value = type->parse(text);
	}
	PG_FINALLY();
	{
		value_is_binary = false;
	}
	PG_END_TRY();
	PG_RETURN_POINTER(value);
}

Datum
value_send(FunctionCallInfo fcinfo, const ValueType *type)
{
	StringInfoData text = print_argument(fcinfo, type), message;

	pq_begintypsend(&message);
	pq_sendint8(&message, WIRE_VERSION);
	pq_sendtext(&message, text.data, text.len);
	pfree(text.data);
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}
