/* The resources that a job counts for, in SQL. */
#include "resource/resource_sql.h"

#include "common/int.h"
#include "job/held.h"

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

	int64 tasks = PG_ARGISNULL(TASKS) ? 1 : argument_at_least(fcinfo, TASKS, "tasks", 0);
	Resources request = has_request ? argument_resources(fcinfo, REQUEST) : (Resources){0};
	Resources allocation =
		PG_ARGISNULL(ALLOCATION) ? (Resources){0} : argument_resources(fcinfo, ALLOCATION);
	Resources held = resources_held(argument_span(fcinfo, STATE), has_request ? &request : NULL,
									PG_ARGISNULL(ALLOCATION) ? NULL : &allocation);
	Resources total = {0};

	for (int core = 0; core < CORE_RESOURCES; core++)
		total.core[core] = times_tasks(held.core[core], tasks);
	for (int i = 0; i < held.named.count && tasks > 0; i++)
		*vector_push(total.named) =
			(NamedAmount){held.named.items[i].name, times_tasks(held.named.items[i].amount, tasks)};
	PG_RETURN_POINTER(resources_pack(&total, &resources_type));
}

PG_FUNCTION_INFO_V1(job_rerun_request);
Datum
job_rerun_request(PG_FUNCTION_ARGS)
{
	bool has_request = !PG_ARGISNULL(0), has_allocation = !PG_ARGISNULL(1);

	if (!has_request && !has_allocation)
		PG_RETURN_NULL();
	if (!has_allocation)
		PG_RETURN_DATUM(PG_GETARG_DATUM(0));

	Resources asked = has_request ? argument_resources(fcinfo, 0) : (Resources){0};
	Resources held = argument_resources(fcinfo, 1);
	Resources rerun = resources_to_rerun(has_request ? &asked : NULL, &held);

	PG_RETURN_POINTER(resources_pack(&rerun, &resource_request_type));
}
