#include "job/job_sql.h"

#include "common/encoding_sql.h"
#include "common/value_sql.h"
#include "resource/resources.h"

static Span
argument_resources_text(FunctionCallInfo fcinfo, int number, const ValueType *type)
{
	Resources value;

	resources_unpack(value_from_datum(PG_GETARG_DATUM(number), type), &value);
	return utf8_from_server(resources_text(&value));
}

/* Infinity is no time, and any other outside a record's range is merely very early or late. */
static TimestampTz
argument_job_time(FunctionCallInfo fcinfo, int number)
{
	TimestampTz time = PG_GETARG_TIMESTAMPTZ(number);

	return time == NO_TIME ? time : Min(Max(time, EARLIEST_TIME), LATEST_TIME);
}

static int64
argument_job_duration(FunctionCallInfo fcinfo, int number, const char *name)
{
	double microseconds = rint(argument_seconds(fcinfo, number, name) * USECS_PER_SEC);

	return (int64) Min(microseconds, (double) LONGEST_DURATION);
}

void
argument_job_column(FunctionCallInfo fcinfo, int number, JobRecord *job, JobColumn column)
{
	void *field = job_field(job, column);

	if (PG_ARGISNULL(number))
		return job_copy_column(job, column, &unknown_job, column);
	switch (job_columns[column].kind)
	{
		case KIND_TEXT:
			*(Span *) field = argument_span(fcinfo, number);
			break;
		case KIND_REQUEST:
			*(Span *) field = argument_resources_text(fcinfo, number, &resource_request_type);
			break;
		case KIND_RESOURCES:
			*(Span *) field = argument_resources_text(fcinfo, number, &resources_type);
			break;
		case KIND_JSON:
			*(Span *) field = utf8_from_server(argument_json_text(fcinfo, number));
			break;
		case KIND_COUNT:
			*(int64 *) field = PG_GETARG_INT64(number);
			break;
		case KIND_TIME:
			*(TimestampTz *) field = argument_job_time(fcinfo, number);
			break;
		case KIND_DURATION:
			*(int64 *) field = argument_job_duration(fcinfo, number, job_columns[column].name);
			break;
		case KIND_AMOUNT:
			*(double *) field = PG_GETARG_FLOAT8(number);
			break;
	}
}

static void
rows_job_column(Rows *rows, JobColumn column, const void *field)
{
	rows->column = (int) column;
	switch (job_columns[column].kind)
	{
		case KIND_TEXT:
			rows_utf8(rows, *(const Span *) field);
			break;
		case KIND_REQUEST:
			rows_utf8_value(rows, *(const Span *) field, &resource_request_type);
			break;
		case KIND_RESOURCES:
			rows_utf8_value(rows, *(const Span *) field, &resources_type);
			break;
		case KIND_JSON:
			rows_utf8_json(rows, *(const Span *) field);
			break;
		case KIND_COUNT:
			rows_bigint(rows, *(const int64 *) field);
			break;
		case KIND_TIME:
			rows_time(rows, *(const TimestampTz *) field);
			break;
		case KIND_DURATION:
			rows_duration(rows, *(const int64 *) field);
			break;
		case KIND_AMOUNT:
			rows_float(rows, *(const double *) field);
			break;
	}
}

void
rows_job(Rows *rows, Span packed, JobColumn end)
{
	JobRecord job = job_unpack(packed);

	memset(rows->nulls, true, sizeof(rows->nulls));
	for (JobColumn column = 0; column < end; column++)
		if (job_has(&job, column))
			rows_job_column(rows, column, job_field(&job, column));
	rows->column = (int) end;
}

void
rows_emit_jobs(Rows *rows, const PackedJobs *jobs, JobColumn end)
{
	for (int i = 0; i < jobs->count; i++)
	{
		if (jobs->items[i].length == 0)
			continue;
		rows_job(rows, jobs->items[i], end);
		rows_emit(rows);
	}
}
