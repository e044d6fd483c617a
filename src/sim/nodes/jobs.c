/* Building a set of jobs, and opening it. */
#include "sim/nodes/jobs.h"

#include "common/name_table.h"

typedef struct JobsBuilder
{
	MemoryContext context;
	VECTOR(StoredJob) jobs; /* each id is an offset in `ids` */
	StringInfoData ids;
	NameTable shared[SHARED_KINDS];
	StringInfoData details;
} JobsBuilder;

/* A job that ran again has the same id and submission. */
static inline int
compare_jobs(const StoredJob *a, const StoredJob *b, const char *ids)
{
	if (a->submitted != b->submitted)
		return three_way(a->submitted, b->submitted);

	int order = natural_compare(ids + a->id, ids + b->id);

	return order != 0 ? order : three_way(a->started, b->started);
}

#define ST_SORT sort_jobs
#define ST_ELEMENT_TYPE StoredJob
#define ST_COMPARE compare_jobs
#define ST_COMPARE_ARG_TYPE const char
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

void *
schedule_jobs_builder(void)
{
	JobsBuilder *builder = palloc0(sizeof(JobsBuilder));

	builder->context = CurrentMemoryContext;
	initStringInfo(&builder->ids);
	initStringInfo(&builder->details);
	for (int kind = 0; kind < SHARED_KINDS; kind++)
		name_table_init(&builder->shared[kind], 0);
	return builder;
}

static bool
is_out_of_range(TimestampTz time)
{
	return time != NO_TIME && (time < EARLIEST_TIME || time > LATEST_TIME);
}

static const char *
fault_of(const GivenJob *given)
{
	if (given->submitted == NO_TIME)
		return "has no time of submission";
	if (is_out_of_range(given->submitted) || is_out_of_range(given->started) ||
		is_out_of_range(given->ended))
		return "has a time outside the years 1 to 9999";
	if (given->started != NO_TIME && given->ended < given->started)
		return "ends before it starts";
	return given->time_limit < 0 ? "has a negative time limit" : NULL;
}

static void
check_job(const JobsBuilder *builder, const GivenJob *given)
{
	if (given->id.data == NULL)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("a job has a NULL job_id"));
	if (fault_of(given))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("job %s %s", quoted(given->id), fault_of(given)));
	if (builder->jobs.count == MAX_SCHEDULE_JOBS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a set of jobs holds at most %d", MAX_SCHEDULE_JOBS));
}

void
schedule_jobs_add(void *state, const GivenJob *given)
{
	JobsBuilder *builder = state;
	bool has_limit = given->time_limit > 0 && given->time_limit <= PG_INT32_MAX;

	check_job(builder, given);

	StoredJob job = {given->submitted, given->started, given->ended,
					 has_limit ? (int64) ceil(given->time_limit) : NO_DURATION,
					 .id = builder->ids.len};
	CommonDetails details = details_read(given->details, &job.own);

	resetStringInfo(&builder->details);
	appendStringInfoChar(&builder->details, '{');
	details_write_common(&builder->details, &details);
	appendStringInfoChar(&builder->details, '}');

	const Span parts[SHARED_KINDS] = {
		given->owner,
		given->share,
		{given->request, given->request ? (int) VARSIZE(given->request) : 0},
		{builder->details.data, builder->details.len}};
	MemoryContext caller = MemoryContextSwitchTo(builder->context);

	for (int kind = 0; kind < SHARED_KINDS; kind++)
		job.shared[kind] = name_table_enter(&builder->shared[kind], parts[kind])->id;
	value_append(&builder->ids, given->id.data, given->id.length);
	value_append(&builder->ids, "", 1);
	*vector_push(builder->jobs) = job;
	MemoryContextSwitchTo(caller);
}

void
schedule_jobs_rename(void *state, int position, Span id)
{
	JobsBuilder *builder = state;

	builder->jobs.items[position].id = builder->ids.len;
	value_append(&builder->ids, id.data, id.length);
	value_append(&builder->ids, "", 1);
}

/* A request is used where it lies, so it must be aligned, after its length. */
static int
padding(SharedKind kind, int64 offset)
{
	int64 start = offset + (int64) sizeof(int32);

	return kind == SHARED_REQUEST ? (int) (MAXALIGN(start) - start) : 0;
}

static inline ScheduleJobs *
so_far(StringInfo out)
{
	return (ScheduleJobs *) out->data;
}

static void
write_shared(StringInfo out, const NameTable *table, SharedKind kind)
{
	int32 *numbers = new_array(int32, table->entries.count), count = 0;

	for (int i = 0; i < so_far(out)->count; i++)
	{
		int32 id = so_far(out)->jobs[i].shared[kind];

		CHECK_FOR_INTERRUPTS();
		if (numbers[id] == 0)
		{
			numbers[id] = ++count;
			value_append(out, &(int64){0}, padding(kind, out->len));
			value_write_name(out, name_table_name(table, table->entries.items[id]));
		}
		so_far(out)->jobs[i].shared[kind] = numbers[id] - 1;
	}
	so_far(out)->shared_counts[kind] = count;
	pfree(numbers);
}

void *
schedule_jobs_build(void *state)
{
	const JobsBuilder *builder = state;
	const char *ids = builder->ids.data;
	int count = builder->jobs.count;
	StringInfoData out;

	value_begin(&out, offsetof(ScheduleJobs, jobs) + count * sizeof(StoredJob));

	StoredJob *jobs = so_far(&out)->jobs;

	so_far(&out)->count = count;
	for (int i = 0; i < count; i++)
		jobs[i] = builder->jobs.items[i];
	sort_jobs(jobs, count, ids);
	for (int i = 1; i < count; i++)
		if (compare_jobs(&jobs[i - 1], &jobs[i], ids) == 0)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("job %s is given twice, submitted at %s",
						   quoted(span_of(ids + jobs[i].id)), time_text(jobs[i].submitted)));

	for (int i = 0; i < count; i++)
	{
		const char *id = ids + so_far(&out)->jobs[i].id;

		so_far(&out)->jobs[i].id = out.len;
		value_append(&out, id, (int) strlen(id) + 1);
	}
	so_far(&out)->shared_at = out.len;
	for (int kind = 0; kind < SHARED_KINDS; kind++)
		write_shared(&out, &builder->shared[kind], kind);
	return value_finish(&out, &schedule_jobs_type);
}

int
stored_count_until(const ScheduleJobs *stored, TimestampTz time)
{
	int low = 0, high = stored->count;

	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (stored->jobs[middle].submitted <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool
stored_is_waiting(const JobSet *set, const StoredJob *job, TimestampTz time)
{
	if (job->started <= time || job->ended <= time)
		return false;
	if (job == set->stored->jobs)
		return true;

	const StoredJob *before = job - 1;

	if (before->submitted != job->submitted || before->ended == NO_TIME || before->ended <= time)
		return true;
	return strcmp(stored_id(set, before), stored_id(set, job)) != 0;
}

static void
open_details(JobSet *set)
{
	int count = set->stored->shared_counts[SHARED_DETAILS];
	MemoryContext scratch = scratch_context();

	set->details = new_array(CommonDetails, count);
	for (int i = 0; i < count; i++)
	{
		MemoryContext caller = MemoryContextSwitchTo(scratch);
		const JsonNode *object =
			json_parse_argument(set->shared[SHARED_DETAILS][i].data, "details");

		MemoryContextSwitchTo(caller);
		set->details[i] = details_read(object, &(OwnDetails){0});
		set->is_linked |= set->details[i].after.count > 0 || set->details[i].throttle > 0;
		MemoryContextReset(scratch);
	}
	MemoryContextDelete(scratch);
}

JobSet *
job_set_open(const ScheduleJobs *stored)
{
	JobSet *set = palloc0(sizeof(JobSet));
	const char *next = (const char *) stored + stored->shared_at;

	set->stored = stored;
	for (int kind = 0; kind < SHARED_KINDS; kind++)
	{
		set->shared[kind] = new_array(Span, stored->shared_counts[kind]);
		for (int i = 0; i < stored->shared_counts[kind]; i++)
		{
			next += padding(kind, next - (const char *) stored);
			set->shared[kind][i] = value_read_name(&next);
		}
	}
	open_details(set);
	return set;
}
