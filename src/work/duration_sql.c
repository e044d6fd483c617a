/* duration_model in SQL. */
#include "work/duration_model.h"

#include "common/aggregate_sql.h"
#include "common/arguments_sql.h"

VALUE_IO_FUNCTIONS(duration_model);

PG_FUNCTION_INFO_V1(duration_model_step);
Datum
duration_model_step(PG_FUNCTION_ARGS)
{
	void *fitter = builder_argument(fcinfo, duration_fitter);
	const char *distribution = PG_NARGS() > 3 ? argument_string(fcinfo, 3) : NULL;

	if (!PG_ARGISNULL(1) && !PG_ARGISNULL(2))
		duration_fit_add(fitter, argument_span(fcinfo, 1), PG_GETARG_FLOAT8(2),
						 distribution ? choose("distribution", distribution, distribution_names)
									  : NORMAL);
	PG_RETURN_POINTER(fitter);
}

PG_FUNCTION_INFO_V1(duration_model_final);
Datum
duration_model_final(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(duration_fit(builder_argument(fcinfo, duration_fitter)));
}

PG_FUNCTION_INFO_V1(duration_sample);
Datum
duration_sample(PG_FUNCTION_ARGS)
{
	if (!arguments_given(fcinfo, 4))
		PG_RETURN_NULL();

	const char *operation = argument_string(fcinfo, 1);
	const DurationSpec *spec = duration_find(value_cached(fcinfo, &duration_model_type), operation);

	if (spec)
		PG_RETURN_FLOAT8(duration_draw(spec, operation, PG_GETARG_INT64(2), PG_GETARG_INT64(3)));
	if (PG_ARGISNULL(4))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("the model has no spec for operation \"%s\"", operation),
				errhint("Give the model a default, or pass a fallback."));
	PG_RETURN_FLOAT8(PG_GETARG_FLOAT8(4) <= 0 ? 0 : argument_amount(fcinfo, 4, "fallback"));
}
