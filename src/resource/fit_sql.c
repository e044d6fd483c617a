/* One node and one request in SQL: fitting, taking and giving back. */
#include "resource/resource_sql.h"

#include "common/aggregate_sql.h"
#include "resource/totals.h"

static Datum
resources_datum(Resources value)
{
	PG_RETURN_POINTER(resources_pack(&value, &resources_type));
}

static const char *
argument_as_text(FunctionCallInfo fcinfo, int number)
{
	Resources value = argument_resources(fcinfo, number);

	return resources_text(&value).data;
}

static void
refuse_if_lacking(FunctionCallInfo fcinfo, const char *lack)
{
	if (lack)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("cannot take \"%s\" from \"%s\": %s", argument_as_text(fcinfo, 1),
					   argument_as_text(fcinfo, 0), lack),
				errhint("Test first: a request with @>, an allocation with resource_holds."));
}

PG_FUNCTION_INFO_V1(resource_fits);
Datum
resource_fits(PG_FUNCTION_ARGS)
{
	Resources available = argument_resources(fcinfo, 0);
	Demand demand = argument_demand(fcinfo, 1);

	PG_RETURN_BOOL(demand_fits(&demand, &available));
}

PG_FUNCTION_INFO_V1(resource_holds);
Datum
resource_holds(PG_FUNCTION_ARGS)
{
	Resources available = argument_resources(fcinfo, 0), allocation = argument_resources(fcinfo, 1);

	PG_RETURN_BOOL(allocation_lack(&allocation, &available) == NULL);
}

PG_FUNCTION_INFO_V1(resource_grant);
Datum
resource_grant(PG_FUNCTION_ARGS)
{
	Resources available = argument_resources(fcinfo, 0);
	Demand demand = argument_demand(fcinfo, 1);

	if (!demand_fits(&demand, &available))
		PG_RETURN_NULL();
	return resources_datum(demand_grant(&demand, &available));
}

PG_FUNCTION_INFO_V1(resource_take);
Datum
resource_take(PG_FUNCTION_ARGS)
{
	Resources available = argument_resources(fcinfo, 0);
	Demand demand = argument_demand(fcinfo, 1);

	refuse_if_lacking(fcinfo, demand_lack(&demand, &available));

	Resources granted = demand_grant(&demand, &available);

	return resources_datum(resources_subtract(&available, &granted));
}

PG_FUNCTION_INFO_V1(resources_minus);
Datum
resources_minus(PG_FUNCTION_ARGS)
{
	Resources available = argument_resources(fcinfo, 0), allocation = argument_resources(fcinfo, 1);

	refuse_if_lacking(fcinfo, allocation_lack(&allocation, &available));
	return resources_datum(resources_subtract(&available, &allocation));
}

PG_FUNCTION_INFO_V1(resources_plus);
Datum
resources_plus(PG_FUNCTION_ARGS)
{
	Resources available = argument_resources(fcinfo, 0), allocation = argument_resources(fcinfo, 1);

	return resources_datum(resources_add(&available, &allocation));
}

static const SummaryKind resource_summary = {&resources_type, resource_sum_create,
											 resource_sum_merge, resource_sum_flatten};

VALUE_FUNCTION(resources_merge, summary_merge, resource_summary);

/* The state starts as NULL, since an empty value would share no label with the first row. */
PG_FUNCTION_INFO_V1(resources_final);
Datum
resources_final(PG_FUNCTION_ARGS)
{
	return resources_datum(PG_ARGISNULL(0) ? (Resources){0} : argument_resources(fcinfo, 0));
}

/* Slurm calls one thing shard in a job's options, and gres/shard in its accounting. */
static const char *
bare_name(const char *name)
{
	Span rest = span_of(name);

	return span_skip(&rest, "gres/") || span_skip(&rest, "license/") ? rest.data : name;
}

/* The name under which the value has a resource. */
static const char *
name_in(const Resources *value, const char *name)
{
	const char *canonical = resource_canonical_name(span_of(name));

	if (resource_core(canonical) < CORE_RESOURCES || !resource_is_compared(canonical) ||
		resources_get(value, canonical) > 0)
		return canonical;
	for (int i = 0; i < value->named.count; i++)
	{
		const char *other = value->named.items[i].name;

		if (strcmp(bare_name(other), canonical) == 0 || strcmp(other, bare_name(canonical)) == 0)
			return other;
	}
	return canonical;
}

static double
amount_named(const Resources *value, const char *name)
{
	const char *canonical = name_in(value, name);

	return resource_in_units(canonical, resources_get(value, canonical));
}

PG_FUNCTION_INFO_V1(resource_amount);
Datum
resource_amount(PG_FUNCTION_ARGS)
{
	Resources value = argument_resources(fcinfo, 0);

	PG_RETURN_FLOAT8(amount_named(&value, argument_string(fcinfo, 1)));
}

PG_FUNCTION_INFO_V1(resource_amount_in);
Datum
resource_amount_in(PG_FUNCTION_ARGS)
{
	Resources value = argument_resources(fcinfo, 0);
	const char *name = name_in(&value, argument_string(fcinfo, 1));
	Span suffix = argument_span(fcinfo, 2);
	int64 unit = resource_unit(name, suffix);

	if (unit == 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s is no unit of \"%s\"", quoted(suffix), name),
				errhint("A size has B, K, M, G, T, P and E. A count has m, for thousandths."));
	PG_RETURN_FLOAT8((double) resources_get(&value, name) / (double) unit);
}

PG_FUNCTION_INFO_V1(resource_exhausted);
Datum
resource_exhausted(PG_FUNCTION_ARGS)
{
	Resources available = argument_resources(fcinfo, 0);
	Strings names = argument_strings(fcinfo, 1);

	for (int i = 0; i < names.count; i++)
		if (names.items[i] && amount_named(&available, names.items[i]) == 0)
			PG_RETURN_BOOL(true);
	PG_RETURN_BOOL(false);
}

PG_FUNCTION_INFO_V1(resource_shortfall);
Datum
resource_shortfall(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	Resources available = argument_resources(fcinfo, 0);
	Demand demand = argument_demand(fcinfo, 1);

	for (int i = 0; i < demand.needs.count; i++)
	{
		const Need *need = &demand.needs.items[i];
		int64 offered = need_offered(need, &available);

		if (offered >= need->amount)
			continue;
		rows_text(rows, need_title(need));
		rows_float(rows, need_in_units(need, need->amount));
		rows_float(rows, need_in_units(need, offered));
		rows_emit(rows);
	}
	return (Datum) 0;
}
