/*
 * The values that a per-row function keeps between calls.
 *
 * A join may take turns among any number of values, such as one pool per partition, or may bring a
 * new one with each row. So a cache begins with a few places, and gains one whenever a value that
 * it dropped comes back. It drops values at random: dropping the oldest would miss every time once
 * the values that take turns are one too many.
 */
#include "common/value_sql.h"

#include "common/name_table.h"
#include "common/pg_prng.h"

#define FIRST_PLACES 16

/* What all values may take, besides the one in use. */
#define CACHED_BYTES ((size_t) 128 << 20)

/* About as many as the smallest values that fit in those bytes. */
#define DROPPED_HASHES 65536

/*
 * The key is the argument's own bytes: a TOAST pointer, a digest, or else the value as it was
 * passed. Its address would not do, since the next row's value may lie in the same place.
 */
typedef struct CachedValue
{
	Span key;
	MemoryContext context;
	size_t size; /* of the context, when the value was last put aside */
	void *held;
	uint32 hash;
	char status;
} CachedValue;

/* With a constant length, a digest is compared in line. */
static inline bool
same_key(Span a, Span b)
{
	if (a.length == sizeof(DigestedHeader) && b.length == sizeof(DigestedHeader))
		return memcmp(a.data, b.data, sizeof(DigestedHeader)) == 0;
	return span_equal(a, b);
}

#define SH_PREFIX cached
#define SH_ELEMENT_TYPE CachedValue
#define SH_KEY_TYPE Span
#define SH_KEY key
#define SH_HASH_KEY(table, key) name_hash((key).data, (key).length)
#define SH_EQUAL(table, a, b) span_equal(a, b)
#define SH_STORE_HASH
#define SH_GET_HASH(table, entry) (entry)->hash
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

typedef struct ValueCache
{
	MemoryContext context;
	cached_hash *values;
	CachedValue *in_use; /* NULL while the table changes */
	size_t aside;		 /* the sizes of all others */
	uint32 places;		 /* how many values it may hold */
	uint32 *dropped;	 /* hashes, each in the slot that it gives */
	pg_prng_state chance;
} ValueCache;

static ValueCache *
cache_of(FmgrInfo *function)
{
	if (function->fn_extra == NULL)
	{
		ValueCache *cache = MemoryContextAllocZero(function->fn_mcxt, sizeof(ValueCache));

		cache->context = function->fn_mcxt;
		cache->values = cached_create(cache->context, 1, NULL);
		cache->places = FIRST_PLACES;
		pg_prng_seed(&cache->chance, 0);
		function->fn_extra = cache;
	}
	return function->fn_extra;
}

/* A value may have grown in use, so it is measured now. */
static void
put_aside(ValueCache *cache)
{
	if (cache->in_use == NULL)
		return;
	cache->in_use->size = MemoryContextMemAllocated(cache->in_use->context, true);
	cache->aside += cache->in_use->size;
	cache->in_use = NULL;
}

static void
drop_one(ValueCache *cache)
{
	CachedValue *value;

	if (cache->dropped == NULL)
		cache->dropped = MemoryContextAllocZero(cache->context, DROPPED_HASHES * sizeof(uint32));
	do
		value = &cache->values->data[pg_prng_uint32(&cache->chance) & cache->values->sizemask];
	while (value->status != cached_SH_IN_USE);

	cache->dropped[value->hash % DROPPED_HASHES] = value->hash;
	cache->aside -= value->size;
	MemoryContextDelete(value->context);
	cached_delete_item(cache->values, value);
}

static void
make_room(ValueCache *cache, Span key)
{
	uint32 hash = name_hash(key.data, key.length);
	bool came_back = cache->dropped && cache->dropped[hash % DROPPED_HASHES] == hash;

	if (came_back && cache->values->members == cache->places)
		cache->places++;
	while (cache->values->members >= cache->places || cache->aside > CACHED_BYTES)
		drop_one(cache);
}

/* The value's context joins the cache only when whole, so an error leaves nothing behind. */
static CachedValue *
add_value(ValueCache *cache, Span key, const ValueType *type, ValuePreparer prepare)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "fairshare cache", ALLOCSET_START_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	size_t size = VARSIZE_ANY(key.data);
	const char *copy = memcpy(palloc(size), key.data, size);
	const void *value = value_from_datum(PointerGetDatum(copy), type);
	void *held = prepare ? prepare(value) : unconstify(void *, value);
	bool found;

	MemoryContextSwitchTo(caller);

	CachedValue *entry = cached_insert(cache->values, (Span){copy, key.length}, &found);

	MemoryContextSetParent(context, cache->context);
	entry->context = context;
	entry->size = 0;
	entry->held = held;
	return entry;
}

void *
value_prepared(FunctionCallInfo fcinfo, const ValueType *type, ValuePreparer prepare)
{
	struct varlena *argument = PG_GETARG_RAW_VARLENA_P(0);
	ValueCache *cache = cache_of(fcinfo->flinfo);

	/* A pointer into memory says nothing of what is there now. */
	if (VARATT_IS_EXTERNAL(argument) && !VARATT_IS_EXTERNAL_ONDISK(argument))
		argument = pg_detoast_datum(argument);

	Span key = {(const char *) argument, (int) VARSIZE_ANY(argument)};

	if (type->digested && !VARATT_IS_EXTENDED(argument))
		key.length = sizeof(DigestedHeader);
	if (likely(cache->in_use && same_key(cache->in_use->key, key)))
		return cache->in_use->held;
	put_aside(cache);

	CachedValue *value = cached_lookup(cache->values, key);

	while (value && cache->aside - value->size > CACHED_BYTES)
	{
		drop_one(cache);
		value = cached_lookup(cache->values, key);
	}
	if (value == NULL)
	{
		make_room(cache, key);
		value = add_value(cache, key, type, prepare);
	}
	cache->aside -= value->size;
	cache->in_use = value;
	return value->held;
}

const void *
value_cached(FunctionCallInfo fcinfo, const ValueType *type)
{
	if (!VARATT_IS_EXTENDED(PG_GETARG_POINTER(0)))
		return value_from_datum(PG_GETARG_DATUM(0), type);
	return value_prepared(fcinfo, type, NULL);
}
