/* What must hold of any result. */
#include "targets.h"

#include "resource/resources.h"
#include "utils/fmgrprotos.h"

void
check_text(Span text)
{
	if (text.length > 0 && !is_text(text))
		fail("a result is not UTF-8", span_copy(text));
}

void
check_equal(const void *value, const void *again, const char *text)
{
	if (VARSIZE(value) != VARSIZE(again) || memcmp(value, again, VARSIZE(value)) != 0)
		fail("this reads back as another value", text);
}

/* The printer gets a copy with no spare room behind it. */
void
check_round_trip(const ValueType *type, const void *value)
{
	StringInfoData text;

	forbid_errors();
	initStringInfo(&text);
	type->print(&text, memcpy(palloc(VARSIZE(value)), value, VARSIZE(value)));
	check_text((Span){text.data, text.len});
	check_equal(value, type->parse(pstrdup(text.data)), text.data);
}

void
check_value_text(const ValueType *type, Span text)
{
	forbid_errors();
	check_text(text);
	if (text.length > 0)
		check_round_trip(type, type->parse(span_copy(text)));
}

void
check_json(Span text)
{
	forbid_errors();
	check_text(text);
	if (text.length > 0)
		DirectFunctionCall1(jsonb_in, CStringGetDatum(span_copy(text)));
}

static void
check_column(const JobRecord *job, JobColumn column)
{
	const Span *text = job_field(job, column);

	if (job_columns[column].kind == KIND_TEXT)
		check_text(*text);
	else if (job_columns[column].kind == KIND_REQUEST)
		check_value_text(&resource_request_type, *text);
	else if (job_columns[column].kind == KIND_RESOURCES)
		check_value_text(&resources_type, *text);
	else if (job_columns[column].kind == KIND_JSON)
		check_json(*text);
}

void
check_jobs(const PackedJobs *jobs)
{
	forbid_errors();
	for (int i = 0; i < jobs->count; i++)
	{
		if (jobs->items[i].length == 0)
			continue;

		JobRecord job = job_unpack(jobs->items[i]);

		for (JobColumn column = 0; column < JOB_COLUMNS; column++)
			check_column(&job, column);
	}
}
