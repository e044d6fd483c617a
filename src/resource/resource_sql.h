/* Resources and requests as arguments. */
#ifndef FAIRSHARE_RESOURCE_SQL_H
#define FAIRSHARE_RESOURCE_SQL_H

#include "common/arguments_sql.h"
#include "common/rows_sql.h"
#include "common/value_sql.h"
#include "resource/fit.h"

/* An argument of either type: the two are stored alike. */
static inline Resources
argument_resources(FunctionCallInfo fcinfo, int number)
{
	Resources value;

	resources_unpack(value_from_datum(PG_GETARG_DATUM(number), &resources_type), &value);
	return value;
}

static inline Demand
argument_demand(FunctionCallInfo fcinfo, int number)
{
	Resources request = argument_resources(fcinfo, number);
	Demand demand;

	demand_init(&demand, &request);
	return demand;
}

#endif
