/* Packed jobs in SQL, for the command, as rows. */
#include "job/job_sql.h"

#include "job/repeats.h"

static PackedJobs
argument_jobs(FunctionCallInfo fcinfo, int number)
{
	PackedJobs jobs = {0};

	jobs_split(&jobs, argument_span(fcinfo, number));
	return jobs;
}

PG_FUNCTION_INFO_V1(packed_jobs);
Datum
packed_jobs(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	PackedJobs jobs = argument_jobs(fcinfo, 0);

	jobs_settle(&jobs, MERGE_REPEATS);
	rows_emit_jobs(rows, &jobs, JOB_STORED);
	return (Datum) 0;
}
