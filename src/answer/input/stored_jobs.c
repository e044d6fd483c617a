#include "answer/input/stored_jobs.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "common/encoding_sql.h"
#include "job/events.h"
#include "job/job_sql.h"
#include "job/merge.h"
#include "resource/resources.h"

Oid
job_column_type(const Question *question, JobColumn column)
{
	static const Oid types[] = {
		[KIND_TEXT] = TEXTOID,		  [KIND_JSON] = JSONBOID,		 [KIND_COUNT] = INT8OID,
		[KIND_TIME] = TIMESTAMPTZOID, [KIND_DURATION] = INTERVALOID, [KIND_AMOUNT] = FLOAT8OID};
	ColumnKind kind = job_columns[column].kind;

	if (kind == KIND_REQUEST || kind == KIND_RESOURCES)
		return our_type(question,
						kind == KIND_REQUEST ? resource_request_type.name : resources_type.name);
	return types[kind];
}

JobColumns
columns_stored_in(const UserTable *table)
{
	for (JobColumn column = JOB_USED_CPU; column <= JOB_USED_GPU; column++)
	{
		int position = user_table_column(table, job_columns[column].name);

		if (position < 0 || table->types.items[position] != FLOAT8OID)
			return STORED_COLUMNS & ~USE_COLUMNS;
	}
	return STORED_COLUMNS;
}

const char *
stored_job_columns(const Question *question, const UserTable *table)
{
	JobColumns stored = columns_stored_in(table) & ~(question->needs.use ? 0 : USE_COLUMNS);
	StringInfoData list;

	initStringInfo(&list);
	for (JobColumn column = 0; column < JOB_STORED; column++)
	{
		JobColumn source = column == JOB_AMOUNT ? JOB_CPUS : column;

		appendStringInfo(&list, "%s%s::%s", column > 0 ? ", " : "",
						 stored & JOB_BIT(source)
							 ? psprintf("t.%s", quote_identifier(job_columns[source].name))
							 : "NULL",
						 format_type_be_qualified(job_column_type(question, column)));
	}
	return list.data;
}

JobRecord
stored_job(const TupleTableSlot *row, int64 number)
{
	LOCAL_FCINFO(cell, 1);
	JobRecord job = unknown_job;

	InitFunctionCallInfoData(*cell, NULL, 1, InvalidOid, NULL, NULL);
	for (JobColumn column = 0; column < JOB_STORED; column++)
	{
		cell->args[0] = (NullableDatum){row->tts_values[column], row->tts_isnull[column]};
		argument_job_column(cell, 0, &job, column);
		if (job_columns[column].kind == KIND_TEXT)
			*(Span *) job_field(&job, column) = utf8_from_server(*(Span *) job_field(&job, column));
	}
	job.stored = number;
	job.marks = job_guess_marks(&job) | (run_details(&job) ? MARK_PARTIAL : 0);
	return job;
}
