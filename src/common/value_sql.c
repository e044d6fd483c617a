#include "common/value_sql.h"

#include "libpq/pqformat.h"

#define WIRE_VERSION 1

/* A join may take turns among a few values, such as one pool per partition. */
#define CACHED_VALUES 16
#define CACHED_BYTES ((size_t) 128 << 20)

/*
 * The key is the argument's own bytes: a TOAST pointer, a digest, or else the value as it was
 * passed. Its address would not do, since the next row's value may lie in the same place.
 */
typedef struct CachedValue
{
	MemoryContext context;
	size_t size;
	const void *key;
	size_t key_size;
	void *held;
} CachedValue;

typedef struct ValueCache
{
	int count;
	CachedValue values[CACHED_VALUES]; /* oldest first */
} ValueCache;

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

static void
make_room(ValueCache *cache)
{
	size_t total = 0;

	for (int i = 0; i < cache->count; i++)
		total += cache->values[i].size;
	while (cache->count == CACHED_VALUES || total > CACHED_BYTES)
	{
		total -= cache->values[0].size;
		MemoryContextDelete(cache->values[0].context);
		memmove(cache->values, cache->values + 1, --cache->count * sizeof(CachedValue));
	}
}

void *
value_prepared(FunctionCallInfo fcinfo, const ValueType *type, ValuePreparer prepare)
{
	struct varlena *argument = PG_GETARG_RAW_VARLENA_P(0);

	if (fcinfo->flinfo->fn_extra == NULL)
		fcinfo->flinfo->fn_extra =
			MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(ValueCache));

	/* A pointer into memory says nothing of what is there now. */
	if (VARATT_IS_EXTERNAL(argument) && !VARATT_IS_EXTERNAL_ONDISK(argument))
		argument = pg_detoast_datum(argument);

	ValueCache *cache = fcinfo->flinfo->fn_extra;
	size_t size = VARSIZE_ANY(argument);
	size_t key_size =
		type->digested && !VARATT_IS_EXTENDED(argument) ? sizeof(DigestedHeader) : size;

	for (int i = cache->count - 1; i >= 0; i--)
		if (cache->values[i].key_size == key_size &&
			memcmp(cache->values[i].key, argument, key_size) == 0)
			return cache->values[i].held;
	make_room(cache);

	/* The context joins the cache only when whole, so an error leaves nothing behind. */
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "fairshare cache", ALLOCSET_START_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	const void *copy = memcpy(palloc(size), argument, size);
	const void *value = value_from_datum(PointerGetDatum(copy), type);
	void *held = prepare ? prepare(value) : unconstify(void *, value);

	MemoryContextSwitchTo(caller);
	MemoryContextSetParent(context, fcinfo->flinfo->fn_mcxt);
	cache->values[cache->count++] =
		(CachedValue){context, MemoryContextMemAllocated(context, true), copy, key_size, held};
	return held;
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
