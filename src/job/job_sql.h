/* Job records as arguments and as rows. */
#ifndef FAIRSHARE_JOB_SQL_H
#define FAIRSHARE_JOB_SQL_H

#include "common/arguments_sql.h"
#include "common/rows_sql.h"
#include "job/pack.h"

/* A column's value from an argument of its type. Plain text stays in the server's encoding. */
extern void argument_job_column(FunctionCallInfo fcinfo, int number, JobRecord *job,
								JobColumn column);

/* A record's columns before `end`, at the start of a row. */
extern void rows_job(Rows *rows, Span packed, JobColumn end);

/* A row for each record that is not empty, with the columns before `end`. */
extern void rows_emit_jobs(Rows *rows, const PackedJobs *jobs, JobColumn end);

#endif
