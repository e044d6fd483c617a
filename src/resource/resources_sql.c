/* resources and resource_request as SQL values: input, constructors, casts and comparison. */
#include "resource/resource_sql.h"

#include "common/hashfn.h"
#include "resource/stored.h"
#include "utils/fmgrprotos.h"

VALUE_IO_FUNCTIONS(resources);
VALUE_IO_FUNCTIONS(resource_request);

/* The constructors' arguments, after one for each core resource. Only a request has the last two. */
enum
{
	VERSION = CORE_RESOURCES,
	LABELS,
	OTHER,
	CPU_MAX,
	NODES
};

static Datum
finish(ResourceReader *reader)
{
	PG_RETURN_POINTER(resources_pack(resource_read_finish(reader), reader->type));
}

static pg_noinline Datum
read_arguments(FunctionCallInfo fcinfo, const ValueType *type)
{
	ResourceReader reader = {.type = type};
	bool is_request = type == &resource_request_type;
	Strings labels = argument_strings(fcinfo, LABELS);

	for (int core = 0; core < CORE_RESOURCES; core++)
		if (!PG_ARGISNULL(core))
			resource_read_number(&reader, core, PG_GETARG_FLOAT8(core));
	if (!PG_ARGISNULL(VERSION))
		resource_read_part(&reader, span_of("version"), argument_span(fcinfo, VERSION));
	for (int i = 0; i < labels.count; i++)
		resource_read_label(&reader, span_of(labels.items[i]));
	if (!PG_ARGISNULL(OTHER))
		resource_read_json(&reader, argument_json(fcinfo, OTHER, type->name));
	if (is_request && !PG_ARGISNULL(CPU_MAX))
		resource_read_cpu_max(&reader, PG_GETARG_FLOAT8(CPU_MAX));
	if (is_request && !PG_ARGISNULL(NODES))
		resource_read_part(&reader, span_of("node"),
						   span_of(psprintf(INT64_FORMAT, PG_GETARG_INT64(NODES))));
	return finish(&reader);
}

/* Most calls have only numbers, which need no reader. NULL if there is more, or a fault for a reader to name. */
static pg_attribute_always_inline StoredResources *
from_numbers(FunctionCallInfo fcinfo, const ValueType *type)
{
	if (!PG_ARGISNULL(VERSION) || !PG_ARGISNULL(LABELS) || !PG_ARGISNULL(OTHER))
		return NULL;

	StoredResources *stored = palloc(sizeof(StoredResources));

	*stored = (StoredResources){.header.version = type->version};
	SET_VARSIZE(stored, offsetof(StoredResources, rest));
	for (int core = 0; core < CORE_RESOURCES; core++)
		if (!PG_ARGISNULL(core) &&
			!core_amount_of(core, PG_GETARG_FLOAT8(core), &stored->core[core]))
			return NULL;
	return stored;
}

PG_FUNCTION_INFO_V1(make_resources);
Datum
make_resources(PG_FUNCTION_ARGS)
{
	const StoredResources *stored = from_numbers(fcinfo, &resources_type);

	return stored ? PointerGetDatum(stored) : read_arguments(fcinfo, &resources_type);
}

/* Returns false if the range is at fault. */
static inline bool
set_cpu_max(FunctionCallInfo fcinfo, StoredResources *request)
{
	request->cpu_max = request->core[RESOURCE_CPU];
	if (PG_ARGISNULL(CPU_MAX))
		return true;
	return core_amount_of(RESOURCE_CPU, PG_GETARG_FLOAT8(CPU_MAX), &request->cpu_max) &&
		   request->cpu_max >= request->core[RESOURCE_CPU];
}

PG_FUNCTION_INFO_V1(make_resource_request);
Datum
make_resource_request(PG_FUNCTION_ARGS)
{
	StoredResources *stored = from_numbers(fcinfo, &resource_request_type);

	if (stored && PG_ARGISNULL(NODES) && set_cpu_max(fcinfo, stored))
		PG_RETURN_POINTER(stored);
	return read_arguments(fcinfo, &resource_request_type);
}

static Datum
from_json(FunctionCallInfo fcinfo, const ValueType *type)
{
	ResourceReader reader = {.type = type};

	resource_read_json(&reader, argument_json(fcinfo, 0, type->name));
	return finish(&reader);
}

VALUE_FUNCTION(resources_from_jsonb, from_json, resources_type);
VALUE_FUNCTION(resource_request_from_jsonb, from_json, resource_request_type);

PG_FUNCTION_INFO_V1(resources_to_jsonb);
Datum
resources_to_jsonb(PG_FUNCTION_ARGS)
{
	Resources value = argument_resources(fcinfo, 0);
	StringInfoData json;

	initStringInfo(&json);
	resources_print_json(&json, &value);
	return DirectFunctionCall1(jsonb_in, CStringGetDatum(json.data));
}

PG_FUNCTION_INFO_V1(resources_from_request);
Datum
resources_from_request(PG_FUNCTION_ARGS)
{
	Resources value = argument_resources(fcinfo, 0);

	value.cpu_max = 0;
	value.labels.count = 0;
	PG_RETURN_POINTER(resources_pack(&value, &resources_type));
}

/* Index code calls what follows in long-lived memory contexts, so these leave nothing behind. */
static void
free_if_copied(FunctionCallInfo fcinfo, int number, const void *value)
{
	if (value != PG_GETARG_POINTER(number))
		pfree(unconstify(void *, value));
}

static int
compare_arguments(FunctionCallInfo fcinfo)
{
	const void *a = value_from_datum(PG_GETARG_DATUM(0), &resources_type);
	const void *b = value_from_datum(PG_GETARG_DATUM(1), &resources_type);
	int order = resources_compare(a, b);

	free_if_copied(fcinfo, 0, a);
	free_if_copied(fcinfo, 1, b);
	return order;
}

#define COMPARISON(name, result)                                                                   \
	PG_FUNCTION_INFO_V1(name);                                                                     \
	Datum name(PG_FUNCTION_ARGS)                                                                   \
	{                                                                                              \
		int order = compare_arguments(fcinfo);                                                     \
		return result;                                                                             \
	}                                                                                              \
	extern int no_such_variable

COMPARISON(resources_cmp, Int32GetDatum(order));
COMPARISON(resources_eq, BoolGetDatum(order == 0));
COMPARISON(resources_ne, BoolGetDatum(order != 0));
COMPARISON(resources_lt, BoolGetDatum(order < 0));
COMPARISON(resources_le, BoolGetDatum(order <= 0));
COMPARISON(resources_gt, BoolGetDatum(order > 0));
COMPARISON(resources_ge, BoolGetDatum(order >= 0));

/* With or without a seed. Indexes depend on it, so it leaves the header out. */
PG_FUNCTION_INFO_V1(resources_hash);
Datum
resources_hash(PG_FUNCTION_ARGS)
{
	const ValueHeader *value = value_from_datum(PG_GETARG_DATUM(0), &resources_type);
	uint64 hash = hash_bytes_extended((const uint8 *) (value + 1),
									  (int) (VARSIZE(value) - sizeof(ValueHeader)),
									  PG_NARGS() > 1 ? PG_GETARG_INT64(1) : 0);

	free_if_copied(fcinfo, 0, value);
	return PG_NARGS() > 1 ? UInt64GetDatum(hash) : Int32GetDatum((int32) hash);
}
