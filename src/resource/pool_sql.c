/* resource_pool in SQL. */
#include "resource/resource_sql.h"

#include "common/aggregate_sql.h"
#include "resource/pool.h"
#include "resource/stored.h"
#include "resource/stranded.h"
#include "utils/array.h"

VALUE_IO_FUNCTIONS(resource_pool);

static const Pool *
indexed_pool(FunctionCallInfo fcinfo)
{
	return value_prepared(fcinfo, &resource_pool_type, pool_open_indexed);
}

static const Pool *
plain_pool(FunctionCallInfo fcinfo)
{
	return pool_open(value_from_datum(PG_GETARG_DATUM(0), &resource_pool_type));
}

PG_FUNCTION_INFO_V1(resource_pool_step);
Datum
resource_pool_step(PG_FUNCTION_ARGS)
{
	void *builder = builder_argument(fcinfo, pool_builder);

	pool_add(builder, argument_span(fcinfo, 1),
			 PG_ARGISNULL(2) ? NULL : value_from_datum(PG_GETARG_DATUM(2), &resources_type));
	PG_RETURN_POINTER(builder);
}

PG_FUNCTION_INFO_V1(resource_pool_final);
Datum
resource_pool_final(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(pool_build(builder_argument(fcinfo, pool_builder)));
}

PG_FUNCTION_INFO_V1(resource_pool_nodes);
Datum
resource_pool_nodes(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	const Pool *pool = plain_pool(fcinfo);

	for (int i = 0; i < pool->node_count; i++)
	{
		rows_text(rows, pool->nodes[i].name);
		rows_value(rows, pool->shapes[pool->nodes[i].shape].stored);
		rows_emit(rows);
	}
	return (Datum) 0;
}

static int64
count_fitting(const Pool *pool, const Resources *request)
{
	Demand demand;

	demand_init(&demand, request);
	return pool_fit_count(pool, &demand, NULL);
}

PG_FUNCTION_INFO_V1(resource_fit_count);
Datum
resource_fit_count(PG_FUNCTION_ARGS)
{
	const StoredResources *stored = value_from_datum(PG_GETARG_DATUM(1), &resource_request_type);
	Resources request;

	if (stored_is_only_core(stored) && stored->core[RESOURCE_GPU] % MILLI == 0)
		PG_RETURN_INT64(pool_count_with(indexed_pool(fcinfo), stored->core));
	resources_unpack(stored, &request);
	PG_RETURN_INT64(count_fitting(indexed_pool(fcinfo), &request));
}

/* For a fraction of a GPU, and to name a number that is at fault. */
static pg_noinline int64
count_by_reader(FunctionCallInfo fcinfo)
{
	ResourceReader reader = {.type = &resource_request_type};

	for (int core = 0; core < CORE_RESOURCES; core++)
		if (!PG_ARGISNULL(1 + core))
			resource_read_number(&reader, core, PG_GETARG_FLOAT8(1 + core));
	return count_fitting(indexed_pool(fcinfo), resource_read_finish(&reader));
}

/* (pool, cpu, memory, scratch, gpu), in which a NULL asks for nothing. */
PG_FUNCTION_INFO_V1(resource_fit_count_numbers);
Datum
resource_fit_count_numbers(PG_FUNCTION_ARGS)
{
	int64 amounts[CORE_RESOURCES] = {0};

	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();
	for (int core = 0; core < CORE_RESOURCES; core++)
		if (!PG_ARGISNULL(1 + core) &&
			!core_amount_of(core, PG_GETARG_FLOAT8(1 + core), &amounts[core]))
			PG_RETURN_INT64(count_by_reader(fcinfo));
	if (amounts[RESOURCE_GPU] % MILLI != 0)
		PG_RETURN_INT64(count_by_reader(fcinfo));
	PG_RETURN_INT64(pool_count_with(indexed_pool(fcinfo), amounts));
}

PG_FUNCTION_INFO_V1(resource_fit_nodes);
Datum
resource_fit_nodes(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	const Pool *pool = indexed_pool(fcinfo);
	Demand demand = argument_demand(fcinfo, 1);
	bool *fitting = new_array(bool, pool->shape_count);

	pool_fit_count(pool, &demand, fitting);
	for (int i = 0; i < pool->node_count; i++)
		if (fitting[pool->nodes[i].shape])
		{
			rows_text(rows, pool->nodes[i].name);
			rows_emit(rows);
		}
	return (Datum) 0;
}

static void
emit_verdict(Rows *rows, const Need *need, const NeedVerdict *verdict)
{
	rows_text(rows, need_title(need));
	rows_float(rows, need_in_units(need, need->amount));
	rows_float(rows, need_in_units(need, verdict->best));
	rows_bigint(rows, verdict->passing);
	rows_bigint(rows, verdict->fit_without);
	rows_emit(rows);
}

PG_FUNCTION_INFO_V1(resource_explain);
Datum
resource_explain(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	const Pool *pool = indexed_pool(fcinfo);
	Demand demand = argument_demand(fcinfo, 1);
	const NeedVerdict *verdicts = pool_explain(pool, &demand);

	for (int i = 0; i < demand.needs.count; i++)
		emit_verdict(rows, &demand.needs.items[i], &verdicts[i]);
	if (demand.nodes > 1)
	{
		int64 fitting = pool_fit_count(pool, &demand, NULL);

		emit_verdict(
			rows, &(Need){NEED_NAMED, "node", demand.nodes * MILLI},
			&(NeedVerdict){fitting * MILLI, fitting >= demand.nodes ? fitting : 0, fitting});
	}
	return (Datum) 0;
}

typedef struct PlacementRows
{
	Rows *rows;
	int ordinal;
} PlacementRows;

static void
emit_placement(const char *node, const void *granted, void *state)
{
	PlacementRows *out = state;

	rows_integer(out->rows, out->ordinal);
	rows_text(out->rows, node);
	rows_value(out->rows, granted);
	rows_emit(out->rows);
}

PG_FUNCTION_INFO_V1(resource_place);
Datum
resource_place(PG_FUNCTION_ARGS)
{
	static const char *const strategies[] = {"first", "best", "spread", NULL};
	PlacementRows out = {rows_begin(fcinfo), 1};
	Placer *placer =
		placer_new(plain_pool(fcinfo), choose("strategy", argument_string(fcinfo, 2), strategies));
	ArrayIterator requests = array_create_iterator(PG_GETARG_ARRAYTYPE_P(1), 0, NULL);
	Datum request;

	for (bool isnull; array_iterate(requests, &request, &isnull); out.ordinal++)
		if (isnull || !placer_place(placer, value_from_datum(request, &resource_request_type),
									emit_placement, &out))
			emit_placement(NULL, NULL, &out);
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(resource_stranded);
Datum
resource_stranded(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	const Pool *pool = indexed_pool(fcinfo);
	ArrayIterator elements = array_create_iterator(PG_GETARG_ARRAYTYPE_P(1), 0, NULL);
	VECTOR(const void *) requests = {0};
	Datum request;

	for (bool isnull; array_iterate(elements, &request, &isnull);)
		if (!isnull)
			*vector_push(requests) = value_from_datum(request, &resource_request_type);

	const StrandedList *lists = pool_stranded(pool, requests.items, requests.count);

	for (int node = 0; node < pool->node_count; node++)
	{
		const StrandedList *list = &lists[pool->nodes[node].shape];

		for (int i = 0; i < list->count; i++)
		{
			const Stranded *item = &list->items[i];

			rows_text(rows, pool->nodes[node].name);
			rows_text(rows, item->resource);
			rows_float(rows, resource_in_units(item->resource, item->available));
			rows_float(rows, resource_in_units(item->resource, item->stranded));
			rows_text(rows, item->stopped_by);
			rows_emit(rows);
		}
	}
	return (Datum) 0;
}
