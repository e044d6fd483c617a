/* Waiting jobs and their nodes in SQL. */
#include "resource/resource_sql.h"

#include "resource/job_fit.h"

/* A request, and after it a partition and details. */
static JobAsk
argument_job(FunctionCallInfo fcinfo, int number)
{
	Resources request = argument_resources(fcinfo, number);

	return job_ask(&request, argument_span(fcinfo, number + 1),
				   argument_json(fcinfo, number + 2, "details"));
}

PG_FUNCTION_INFO_V1(resource_offer);
Datum
resource_offer(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	Resources value = argument_resources(fcinfo, 0);
	Resources offer = node_offer(&value, argument_strings(fcinfo, 1));

	PG_RETURN_POINTER(resources_pack(&offer, &resources_type));
}

PG_FUNCTION_INFO_V1(resource_ask);
Datum
resource_ask(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	JobAsk job = argument_job(fcinfo, 0);
	Resources least = job_least_request(&job);

	PG_RETURN_POINTER(resources_pack(&least, &resource_request_type));
}

PG_FUNCTION_INFO_V1(resource_fit_job);
Datum
resource_fit_job(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (!arguments_given(fcinfo, 2))
		return (Datum) 0;

	JobAsk job = argument_job(fcinfo, 1);
	JobFit fit = job_fit(value_prepared(fcinfo, &resource_pool_type, pool_open_indexed), &job);

	rows_put(rows, BoolGetDatum(fit.fits), true);
	rows_bigint(rows, fit.fitting_nodes);
	rows_bigint(rows, fit.needed_nodes);
	rows_text(rows, fit.stopped_by);
	rows_text(rows, fit.detail);
	rows_emit(rows);
	return (Datum) 0;
}
