/* resources and resource_request as SQL values: input, constructors, casts and comparison. */
#include "resource/resource_sql.h"

#include "common/hashfn.h"
#include "utils/fmgrprotos.h"

VALUE_IO_FUNCTIONS(resources);
VALUE_IO_FUNCTIONS(resource_request);

/* Both constructors begin (cpu, memory, scratch, gpu, version, labels, other). */
static void
read_arguments(FunctionCallInfo fcinfo, ResourceReader *reader)
{
	Strings labels = argument_strings(fcinfo, 5);

	for (int core = 0; core < CORE_RESOURCES; core++)
		if (!PG_ARGISNULL(core))
			resource_read_number(reader, core, PG_GETARG_FLOAT8(core));
	if (!PG_ARGISNULL(4))
		resource_read_part(reader, span_of("version"), argument_span(fcinfo, 4));
	for (int i = 0; i < labels.count; i++)
		resource_read_label(reader, span_of(labels.items[i]));
	if (!PG_ARGISNULL(6))
		resource_read_json(reader, argument_json(fcinfo, 6, reader->type->name));
}

static Datum
finish(ResourceReader *reader)
{
	PG_RETURN_POINTER(resources_pack(resource_read_finish(reader), reader->type));
}

PG_FUNCTION_INFO_V1(make_resources);
Datum
make_resources(PG_FUNCTION_ARGS)
{
	ResourceReader reader = {.type = &resources_type};

	read_arguments(fcinfo, &reader);
	return finish(&reader);
}

PG_FUNCTION_INFO_V1(make_resource_request);
Datum
make_resource_request(PG_FUNCTION_ARGS)
{
	ResourceReader reader = {.type = &resource_request_type};

	read_arguments(fcinfo, &reader);
	if (!PG_ARGISNULL(7))
		resource_read_cpu_max(&reader, PG_GETARG_FLOAT8(7));
	if (!PG_ARGISNULL(8))
		resource_read_part(&reader, span_of("node"),
						   span_of(psprintf(INT64_FORMAT, PG_GETARG_INT64(8))));
	return finish(&reader);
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
