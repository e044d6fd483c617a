/* The rules by which a job counts, in SQL. Any argument may be NULL. */
#include "job/job_sql.h"

#include "common/value_sql.h"
#include "job/charge.h"
#include "job/stage.h"
#include "share/status.h"
#include "utils/jsonb.h"

/* The arguments from `first` on are these columns. To set no others saves much of a call's time. */
static inline void
argument_job(FunctionCallInfo fcinfo, int first, JobRecord *job, const JobColumn *columns,
			 int count)
{
	for (int i = 0; i < count; i++)
		argument_job_column(fcinfo, first + i, job, columns[i]);
}

static const JobColumn run_columns[] = {JOB_STATE, JOB_STARTED, JOB_ENDED, JOB_ELAPSED};

PG_FUNCTION_INFO_V1(job_share);
Datum
job_share(PG_FUNCTION_ARGS)
{
	static const JobColumn columns[] = {JOB_SHARE, JOB_ACCOUNT, JOB_PARTITION, JOB_OWNER};

	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	JobRecord job;

	argument_job(fcinfo, 1, &job, columns, lengthof(columns));

	Span share = charged_share(value_cached(fcinfo, &share_tree_type), &job);

	if (share.data == NULL)
		PG_RETURN_NULL();
	return span_datum(share);
}

PG_FUNCTION_INFO_V1(job_ended);
Datum
job_ended(PG_FUNCTION_ARGS)
{
	int at = lengthof(run_columns);

	if (PG_ARGISNULL(at))
		PG_RETURN_NULL();

	JobRecord job;

	argument_job(fcinfo, 0, &job, run_columns, lengthof(run_columns));

	TimestampTz now = PG_GETARG_TIMESTAMPTZ(at);

	/* job_rate spreads an elapsed time until the end that the row has. */
	if (job_ends_after(&job, now, NULL) && !has_own_elapsed(&job))
		job = job_so_far(&job, now);

	TimestampTz ended = charged_end(&job, now);

	if (ended == NO_TIME)
		PG_RETURN_NULL();
	PG_RETURN_TIMESTAMPTZ(ended);
}

PG_FUNCTION_INFO_V1(job_rate);
Datum
job_rate(PG_FUNCTION_ARGS)
{
	static const JobColumn columns[] = {JOB_AMOUNT, JOB_STARTED, JOB_ENDED, JOB_ELAPSED};

	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	JobRecord job;

	argument_job(fcinfo, 0, &job, columns, lengthof(columns));

	PG_RETURN_FLOAT8(job.amount * charged_part(&job));
}

PG_FUNCTION_INFO_V1(job_runtime);
Datum
job_runtime(PG_FUNCTION_ARGS)
{
	JobRecord job;

	argument_job(fcinfo, 0, &job, run_columns, lengthof(run_columns));

	Interval *runtime = palloc0(sizeof(Interval));

	runtime->time = finished_runtime(&job);
	if (runtime->time == NO_DURATION)
		PG_RETURN_NULL();
	PG_RETURN_INTERVAL_P(runtime);
}

/* Only an object has any. */
static Span
argument_details(FunctionCallInfo fcinfo, int number)
{
	Jsonb *details = PG_ARGISNULL(number) ? NULL : PG_GETARG_JSONB_P(number);

	if (details == NULL || !JB_ROOT_IS_OBJECT(details))
		return (Span){0};
	return span_of(JsonbToCString(NULL, &details->root, (int) VARSIZE(details)));
}

PG_FUNCTION_INFO_V1(job_status);
Datum
job_status(PG_FUNCTION_ARGS)
{
	enum
	{
		STATE,
		DETAILS = 3,
		AT
	};
	static const JobColumn columns[] = {JOB_STATE, JOB_REASON, JOB_ELIGIBLE};

	if (PG_ARGISNULL(STATE))
		PG_RETURN_NULL();

	JobRecord job;

	argument_job(fcinfo, 0, &job, columns, lengthof(columns));

	if (stage_of_state(job.state) == STAGE_WAITING)
	{
		job.details = argument_details(fcinfo, DETAILS);
		if (waiting_obstacle(&job, PG_ARGISNULL(AT) ? DT_NOEND : PG_GETARG_TIMESTAMPTZ(AT)) !=
			OBSTACLE_NONE)
			return span_datum(span_of("BLOCKED"));
	}

	Span status = status_counted_as(job.state);

	if (status.data == job.state.data)
		PG_RETURN_DATUM(PG_GETARG_DATUM(STATE));
	return span_datum(status);
}
