/* Resources as one number in SQL: a charge, or a dominant share. */
#include "resource/resource_sql.h"

#include "common/name_table.h"
#include "resource/billing.h"
#include "resource/dominant_share.h"

/* A site has weights for each partition. Past this many bytes of text, the cache starts again. */
#define CACHED_WEIGHTS_BYTES (64 << 10)

typedef struct BillingCache
{
	MemoryContext context;
	NameTable billings; /* by their text */
	int64 bytes;
} BillingCache;

static const Billing *
argument_billing(FunctionCallInfo fcinfo, int number)
{
	BillingCache *cache = fcinfo->flinfo->fn_extra;
	Span weights = argument_span(fcinfo, number);
	const NameEntry *entry = cache ? name_table_find(&cache->billings, weights) : NULL;

	if (entry)
		return *(Billing **) name_payload(&cache->billings, entry);

	MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);

	if (cache == NULL || cache->bytes > CACHED_WEIGHTS_BYTES)
	{
		fcinfo->flinfo->fn_extra = NULL;
		if (cache)
			MemoryContextDelete(cache->context);
		MemoryContextSwitchTo(scratch_context());
		cache = palloc0(sizeof(BillingCache));
		cache->context = CurrentMemoryContext;
		name_table_init(&cache->billings, sizeof(Billing *));
		fcinfo->flinfo->fn_extra = cache;
	}
	MemoryContextSwitchTo(cache->context);
	cache->bytes += weights.length;

	Billing *billing = billing_parse(span_copy(weights));

	entry = name_table_insert(&cache->billings, weights);
	*(Billing **) name_payload(&cache->billings, entry) = billing;
	MemoryContextSwitchTo(caller);
	return billing;
}

PG_FUNCTION_INFO_V1(resource_charge);
Datum
resource_charge(PG_FUNCTION_ARGS)
{
	Resources value = argument_resources(fcinfo, 0);
	ChargeMode mode = charge_mode_named(argument_string(fcinfo, 2));

	PG_RETURN_FLOAT8(billing_charge(argument_billing(fcinfo, 1), &value, mode));
}

PG_FUNCTION_INFO_V1(billing_refined);
Datum
billing_refined(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT8(billing_refine(PG_GETARG_FLOAT8(0), PG_GETARG_FLOAT8(1)));
}

PG_FUNCTION_INFO_V1(resource_dominant_share);
Datum
resource_dominant_share(PG_FUNCTION_ARGS)
{
	Resources used = argument_resources(fcinfo, 0), capacity = argument_resources(fcinfo, 1);

	PG_RETURN_FLOAT8(resources_dominant_share(&used, &capacity));
}
