/* schedule_jobs in SQL: its aggregate and its rows, and what the functions over it share. */
#include "sim/nodes/schedule_sql.h"

#include "common/aggregate_sql.h"
#include "sim/nodes/misspelt.h"
#include "utils/array.h"
#include "utils/lsyscache.h"

VALUE_IO_FUNCTIONS(schedule_jobs);

static TimestampTz
time_or_none(FunctionCallInfo fcinfo, int number)
{
	return PG_ARGISNULL(number) ? NO_TIME : PG_GETARG_TIMESTAMPTZ(number);
}

PG_FUNCTION_INFO_V1(schedule_jobs_step);
Datum
schedule_jobs_step(PG_FUNCTION_ARGS)
{
	enum
	{
		ID = 1,
		SHARE,
		OWNER,
		SUBMITTED,
		STARTED,
		ENDED,
		LIMIT,
		REQUEST,
		DETAILS
	};
	void *builder = builder_argument(fcinfo, schedule_jobs_builder);
	GivenJob job = {.id = argument_span(fcinfo, ID),
					.share = argument_span(fcinfo, SHARE),
					.owner = argument_span(fcinfo, OWNER),
					.submitted = time_or_none(fcinfo, SUBMITTED),
					.started = time_or_none(fcinfo, STARTED),
					.ended = time_or_none(fcinfo, ENDED),
					.time_limit = NAN};

	if (!PG_ARGISNULL(LIMIT))
		job.time_limit = interval_seconds(PG_GETARG_INTERVAL_P(LIMIT));
	if (!PG_ARGISNULL(REQUEST))
		job.request = value_from_datum(PG_GETARG_DATUM(REQUEST), &resource_request_type);
	if (PG_NARGS() > DETAILS && !PG_ARGISNULL(DETAILS))
		job.details = argument_json(fcinfo, DETAILS, psprintf("details of job %s", quoted(job.id)));
	schedule_jobs_add(builder, &job);
	PG_RETURN_POINTER(builder);
}

PG_FUNCTION_INFO_V1(schedule_jobs_final);
Datum
schedule_jobs_final(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(schedule_jobs_build(builder_argument(fcinfo, schedule_jobs_builder)));
}

void
rows_jsonb(Rows *rows, const char *text)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->context);

	rows_put(rows, DirectFunctionCall1(jsonb_in, CStringGetDatum(text)), true);
	MemoryContextSwitchTo(caller);
}

PG_FUNCTION_INFO_V1(schedule_jobs_rows);
Datum
schedule_jobs_rows(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	const JobSet *set = job_set_open(value_from_datum(PG_GETARG_DATUM(0), &schedule_jobs_type));
	StringInfoData details;

	initStringInfo(&details);
	for (const StoredJob *job = set->stored->jobs; job < set->stored->jobs + set->stored->count;
		 job++)
	{
		rows_text(rows, stored_id(set, job));
		rows_text(rows, stored_part(set, job, SHARED_SHARE));
		rows_text(rows, stored_part(set, job, SHARED_OWNER));
		rows_time(rows, job->submitted);
		rows_time(rows, job->started);
		rows_time(rows, job->ended);
		rows_duration(rows, job->time_limit * USECS_PER_SEC);
		rows_value(rows, stored_part(set, job, SHARED_REQUEST));
		resetStringInfo(&details);
		stored_write_details(&details, NULL, set, job);
		rows_jsonb(rows, details.data);
		rows_emit(rows);
	}
	return (Datum) 0;
}

Site *
argument_site(FunctionCallInfo fcinfo, const ShareTree *tree, const ShareUsage *usage,
			  TimestampTz origin)
{
	Site *site = site_open(pool_open(value_from_datum(PG_GETARG_DATUM(0), &resource_pool_type)),
						   value_from_datum(PG_GETARG_DATUM(1), &schedule_jobs_type), tree, usage,
						   argument_json(fcinfo, PG_NARGS() - 1, "options"), origin);

	warn_of_misspelt_limits(site);
	return site;
}

Site *
argument_site_at(FunctionCallInfo fcinfo)
{
	if (!arguments_given(fcinfo, 3))
		return NULL;
	return argument_site(fcinfo, argument_tree(fcinfo, PG_NARGS() - 3),
						 argument_usage(fcinfo, PG_NARGS() - 2), PG_GETARG_TIMESTAMPTZ(2));
}

void
rows_allotments(Rows *rows, const Cluster *cluster, const Allotment *allotments)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->context);
	VECTOR(const char *) names = {0};
	VECTOR(Datum) values = {0};

	for_each_allotted(node, allotment, allotments)
	{
		Resources granted = {.version = cluster->nodes[node].shape->total->version};

		allotment_add_to(&granted, cluster, allotment, 1);
		*vector_push(names) = cluster->nodes[node].name;
		*vector_push(values) = PointerGetDatum(resources_pack(&granted, &resources_type));
	}
	if (allotments)
	{
		rows_text_array(rows, names.items, names.count);

		Oid type = get_element_type(TupleDescAttr(rows->result->setDesc, rows->column)->atttypid);

		rows_value(rows,
				   construct_array(values.items, values.count, type, -1, false, TYPALIGN_DOUBLE));
	}
	else
	{
		rows_value(rows, NULL);
		rows_value(rows, NULL);
	}
	MemoryContextSwitchTo(caller);
}
