#include "common/value_sql.h"

#include "libpq/pqformat.h"

#define WIRE_VERSION 1

/*
 * The key is the argument's own bytes: a TOAST pointer, or else the value as it was passed. Its
 * address would not do, since the next row's value may lie in the same place.
 */
typedef struct ValueCache
{
	MemoryContext context;
	struct varlena *key; /* NULL while nothing is held */
	void *held;
} ValueCache;

const void *
value_from_datum(Datum datum, const ValueType *type)
{
	const ValueHeader *value = (ValueHeader *) DatumGetPointer(datum);

	if (VARATT_IS_EXTENDED(value))
		value = (ValueHeader *) PG_DETOAST_DATUM(datum);
	if (unlikely(value->version != type->version))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("this %s is stored in format %u, which this release cannot read", type->name,
					   value->version),
				errhint("Install the release of fairshare that wrote it, or a later one."));
	return value;
}

void *
value_prepared(FunctionCallInfo fcinfo, const ValueType *type, ValuePreparer prepare)
{
	struct varlena *argument = PG_GETARG_RAW_VARLENA_P(0);
	ValueCache *cache = fcinfo->flinfo->fn_extra;

	if (cache == NULL)
	{
		cache = MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(ValueCache));
		cache->context =
			AllocSetContextCreate(fcinfo->flinfo->fn_mcxt, "fairshare cache", ALLOCSET_SMALL_SIZES);
		fcinfo->flinfo->fn_extra = cache;
	}

	/* A pointer into memory says nothing of what is there now. */
	if (VARATT_IS_EXTERNAL(argument) && !VARATT_IS_EXTERNAL_ONDISK(argument))
		argument = pg_detoast_datum(argument);

	size_t size = VARSIZE_ANY(argument);

	if (cache->key && VARSIZE_ANY(cache->key) == size && memcmp(cache->key, argument, size) == 0)
		return cache->held;

	cache->key = NULL;
	MemoryContextReset(cache->context);

	MemoryContext caller = MemoryContextSwitchTo(cache->context);
	struct varlena *key = memcpy(palloc(size), argument, size);
	const void *value = value_from_datum(PointerGetDatum(key), type);

	cache->held = prepare ? prepare(value) : unconstify(void *, value);
	cache->key = key;
	MemoryContextSwitchTo(caller);
	return cache->held;
}

const void *
value_cached(FunctionCallInfo fcinfo, const ValueType *type)
{
	if (!VARATT_IS_EXTENDED(PG_GETARG_POINTER(0)))
		return value_from_datum(PG_GETARG_DATUM(0), type);
	return value_prepared(fcinfo, type, NULL);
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
value_input(FunctionCallInfo fcinfo, const ValueType *type)
{
	PG_RETURN_POINTER(type->parse(PG_GETARG_CSTRING(0)));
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
	PG_RETURN_POINTER(type->parse(pq_getmsgtext(message, message->len - message->cursor, &length)));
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
