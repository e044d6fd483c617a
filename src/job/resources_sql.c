/* The resources that a job counts for, in SQL. */
#include "resource/resource_sql.h"

#include "common/int.h"
#include "job/stage.h"

/* An allocation that was made up from counts of cpus and nodes has the rest of what was asked for. */
static void
complete_from_request(Resources *held, const Resources *request)
{
	if (held->core[RESOURCE_GPU] > 0 ||
		held->named.count > (resources_get(held, "node") > 0 ? 1 : 0))
		return;

	Resources whole = *request;

	for (int core = 0; core < CORE_RESOURCES; core++)
		if (held->core[core] > 0)
			whole.core[core] = held->core[core];
	*held = whole;
}

static int64
times_tasks(int64 amount, int64 tasks)
{
	int64 product;

	if (pg_mul_s64_overflow(amount, tasks, &product))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("the resources of " INT64_FORMAT " tasks are out of range", tasks));
	return product;
}

PG_FUNCTION_INFO_V1(job_resources);
Datum
job_resources(PG_FUNCTION_ARGS)
{
	enum
	{
		STATE,
		REQUEST,
		ALLOCATION,
		TASKS
	};
	bool has_request = !PG_ARGISNULL(REQUEST);

	if (!has_request && PG_ARGISNULL(ALLOCATION))
		PG_RETURN_NULL();

	bool waits = stage_of_state(argument_span(fcinfo, STATE)) == STAGE_WAITING;
	bool by_request = has_request && (waits || PG_ARGISNULL(ALLOCATION));
	int64 tasks = PG_ARGISNULL(TASKS) ? 1 : argument_at_least(fcinfo, TASKS, "tasks", 0);
	Resources held = argument_resources(fcinfo, by_request ? REQUEST : ALLOCATION), total = {0};

	if (has_request && !by_request)
	{
		Resources request = argument_resources(fcinfo, REQUEST);

		complete_from_request(&held, &request);
	}
	for (int core = 0; core < CORE_RESOURCES; core++)
		total.core[core] = times_tasks(held.core[core], tasks);
	for (int i = 0; i < held.named.count && tasks > 0; i++)
		*vector_push(total.named) =
			(NamedAmount){held.named.items[i].name, times_tasks(held.named.items[i].amount, tasks)};
	PG_RETURN_POINTER(resources_pack(&total, &resources_type));
}

PG_FUNCTION_INFO_V1(resource_named);
Datum
resource_named(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	const char *name = resource_canonical_name(argument_span(fcinfo, 0));

	rows_text(rows, name);
	rows_put(rows, BoolGetDatum(resource_is_size(name)), true);
	rows_put(rows, BoolGetDatum(resource_is_compared(name)), true);
	rows_text(rows, resource_noun(name));
	rows_emit(rows);
	return (Datum) 0;
}
