/*
 * The text form of a set of jobs. Each has the arguments of the aggregate, with its limit in seconds:
 * {"jobs":[["7","hep","ana","2026-01-01T00:00:00+00:00",null,null,3600,"cpu=4",{"qos":"high"}]]}
 */
#include "sim/nodes/jobs.h"

static TimestampTz
read_time(const JsonNode *node)
{
	return json_given(node) ? json_time(node) : NO_TIME;
}

static void
read_job(const JsonNode *record, void *builder)
{
	enum
	{
		ID,
		SHARE,
		OWNER,
		SUBMITTED,
		STARTED,
		ENDED,
		LIMIT,
		REQUEST,
		DETAILS,
		FIELDS
	};
	const JsonNode *fields[FIELDS];

	json_elements(record, FIELDS, fields);

	GivenJob job = {.time_limit = NAN, .details = fields[DETAILS]};

	job.id = span_of(json_string(fields[ID]));
	job.share = span_of(json_string_or_null(fields[SHARE]));
	job.owner = span_of(json_string_or_null(fields[OWNER]));
	job.submitted = read_time(fields[SUBMITTED]);
	job.started = read_time(fields[STARTED]);
	job.ended = read_time(fields[ENDED]);
	if (json_given(fields[LIMIT]))
		job.time_limit = json_float(fields[LIMIT]);
	if (json_given(fields[REQUEST]))
		job.request = resource_request_type.parse(json_string(fields[REQUEST]));
	schedule_jobs_add(builder, &job);
}

static void *
parse_jobs(const char *text)
{
	return value_parse_list(text, &schedule_jobs_type, "jobs", schedule_jobs_builder, read_job,
							schedule_jobs_build);
}

void
stored_write_details(StringInfo out, const char *key, const JobSet *set, const StoredJob *job)
{
	Span common = set->shared[SHARED_DETAILS][job->shared[SHARED_DETAILS]];

	json_write_key(out, key);
	appendBinaryStringInfo(out, common.data, common.length - 1);
	details_write_own(out, &job->own);
	appendStringInfoChar(out, '}');
}

static void
print_job(StringInfo out, const JobSet *set, const StoredJob *job)
{
	const TimestampTz times[] = {job->submitted, job->started, job->ended};
	const void *stored = stored_part(set, job, SHARED_REQUEST);
	Resources request;

	json_write_open(out, NULL, '[');
	json_write_string(out, NULL, stored_id(set, job));
	json_write_string(out, NULL, stored_part(set, job, SHARED_SHARE));
	json_write_string(out, NULL, stored_part(set, job, SHARED_OWNER));
	for (size_t i = 0; i < lengthof(times); i++)
		json_write_string(out, NULL, times[i] == NO_TIME ? NULL : time_text(times[i]));
	if (job->time_limit == NO_DURATION)
		json_write_string(out, NULL, NULL);
	else
		json_write_integer(out, NULL, job->time_limit);
	if (stored)
		resources_unpack(stored, &request);
	json_write_string(out, NULL, stored ? resources_text(&request).data : NULL);
	stored_write_details(out, NULL, set, job);
	appendStringInfoChar(out, ']');
}

static void
print_jobs(StringInfo out, const void *value)
{
	const JobSet *set = job_set_open(value);
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);

	appendStringInfoString(out, "{\"jobs\":[");
	for (int i = 0; i < set->stored->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		print_job(out, set, &set->stored->jobs[i]);
		MemoryContextReset(scratch);
	}
	appendStringInfoString(out, "]}");
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

const ValueType schedule_jobs_type = {"schedule_jobs", 1, parse_jobs, print_jobs};
