/* Packed jobs in SQL, for the command: as rows, and against the rows of a table. */
#include "job/job_sql.h"

#include "common/encoding_sql.h"
#include "job/events.h"
#include "job/merge.h"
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

PG_FUNCTION_INFO_V1(packed_job_ids);
Datum
packed_job_ids(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	PackedJobs jobs = argument_jobs(fcinfo, 0);

	rows_emit_jobs(rows, &jobs, JOB_RAW_ID + 1);
	return (Datum) 0;
}

/* The arguments are the record's columns, but for its source. */
PG_FUNCTION_INFO_V1(packed_job);
Datum
packed_job(PG_FUNCTION_ARGS)
{
	JobRecord job = unknown_job;

	for (JobColumn column = 0; column < JOB_SOURCE; column++)
	{
		argument_job_column(fcinfo, (int) column, &job, column);
		if (job_columns[column].kind == KIND_TEXT)
			*(Span *) job_field(&job, column) = utf8_from_server(*(Span *) job_field(&job, column));
	}
	job.marks = job_guess_marks(&job) | (run_details(&job) ? MARK_PARTIAL : 0);
	return span_datum(job_pack(&job, ALL_JOB_COLUMNS, CurrentMemoryContext));
}

static void
refuse_other_zone(ShiftedJob shifted, const char *zone, const char *stored_zone)
{
	int minutes = abs(shifted.seconds) / SECS_PER_MINUTE;

	ereport(
		ERROR, errcode(ERRCODE_DATA_EXCEPTION),
		errmsg(
			"job %s is stored with times %d:%02d hours %s: this file was read in the zone %s, and that one in %s",
			utf8_message(shifted.job_id), minutes / MINS_PER_HOUR, minutes % MINS_PER_HOUR,
			shifted.seconds > 0 ? "earlier" : "later", zone, stored_zone),
		errhint(
			"Every job would count twice. Give --timezone the zone in which the file was made, or export with SLURM_TIME_FORMAT=%%s."));
}

PG_FUNCTION_INFO_V1(packed_job_changes);
Datum
packed_job_changes(PG_FUNCTION_ARGS)
{
	enum
	{
		JOBS,
		STORED,
		ONE_RUN,
		STORED_ZONE
	};
	Rows *rows = rows_begin(fcinfo);
	PackedJobs jobs = argument_jobs(fcinfo, JOBS);
	int incoming = jobs.count;

	jobs_split(&jobs, argument_span(fcinfo, STORED));
	jobs_settle(&jobs,
				!PG_ARGISNULL(ONE_RUN) && PG_GETARG_BOOL(ONE_RUN) ? MERGE_RUNS : MERGE_BY_KEY);

	const char *zone = pg_get_timezone_name(session_timezone);
	const char *stored_zone = argument_string(fcinfo, STORED_ZONE);
	bool other_zone = stored_zone == NULL || strcmp(stored_zone, zone) != 0;
	ShiftedJob shifted =
		jobs.count > incoming ? jobs_find_shifted(&jobs, other_zone) : (ShiftedJob){0};

	if (shifted.seconds != 0)
		refuse_other_zone(shifted, zone, other_zone && stored_zone ? stored_zone : "another");

	/* A job is in the place of its first row, so the stored rows that are left met none of the file's. */
	for (int i = incoming; i < jobs.count; i++)
		if (jobs.items[i].length > 0 && !(pack_open(jobs.items[i]).marks & MARK_MERGED))
			jobs.items[i] = (Span){0};
	rows_emit_jobs(rows, &jobs, JOB_SOURCE);
	return (Datum) 0;
}
