/*
 * Building a workload, and its text form. Each job is its id, its submission in seconds since 1970,
 * its runtime, estimate, cpus, owner and share: {"jobs":[[1,1767225600,60,120,4,"ana","hep"]]}
 */
#include "sim/cpus/workload.h"

#include "common/name_table.h"

/* Jobs are collected in blocks, so that growing never copies them or leaves half unused. */
#define BLOCK_JOBS 256

typedef struct WorkloadBuilder
{
	NameTable owners;
	NameTable shares;
	VECTOR(SimJob *) blocks;
	int count;
} WorkloadBuilder;

static inline int
compare_jobs(const SimJob *a, const SimJob *b)
{
	return a->submitted != b->submitted ? three_way(a->submitted, b->submitted)
										: three_way(a->id, b->id);
}

#define ST_SORT sort_jobs
#define ST_ELEMENT_TYPE SimJob
#define ST_COMPARE compare_jobs
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

void *
workload_builder(void)
{
	WorkloadBuilder *builder = palloc0(sizeof(WorkloadBuilder));

	name_table_init(&builder->owners, 0);
	name_table_init(&builder->shares, 0);
	return builder;
}

static const char *
fault_of(const JobRow *row)
{
	if (TIMESTAMP_NOT_FINITE(row->submitted))
		return "no finite time of submission";
	if (isnan(row->runtime))
		return "a NULL runtime";
	if (row->runtime < 0)
		return "a negative runtime";
	if (row->runtime > PG_INT32_MAX || row->estimate > PG_INT32_MAX)
		return "a runtime or estimate over 68 years";
	if (row->cpus < 1)
		return "fewer than one cpu";
	if (row->cpus > PG_INT32_MAX)
		return "more than 2147483647 cpus";
	return NULL;
}

void
workload_add(void *state, const JobRow *row)
{
	WorkloadBuilder *builder = state;
	const char *fault = fault_of(row);

	if (fault)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("job " INT64_FORMAT " has %s", row->id, fault),
				errhint("Leave out the jobs that never ran or have not ended."));
	if (builder->count == MAX_WORKLOAD_JOBS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a workload holds at most %d jobs", MAX_WORKLOAD_JOBS));
	if (builder->count % BLOCK_JOBS == 0)
	{
		MemoryContext caller = MemoryContextSwitchTo(builder->owners.context);

		*vector_push(builder->blocks) = palloc(BLOCK_JOBS * sizeof(SimJob));
		MemoryContextSwitchTo(caller);
	}

	int32 runtime = Max((int32) row->runtime, 1);

	builder->blocks.items[builder->count / BLOCK_JOBS][builder->count % BLOCK_JOBS] = (SimJob){
		.id = row->id,
		.submitted = row->submitted / USECS_PER_SEC - (row->submitted % USECS_PER_SEC < 0),
		.runtime = runtime,
		.estimate = row->estimate > runtime ? (int32) row->estimate : runtime,
		.cpus = (int32) row->cpus,
		.owner = name_table_enter(&builder->owners, row->owner)->id,
		.share = name_table_enter(&builder->shares, row->share)->id,
	};
	builder->count++;
}

/* Write the names in order, and return each one's position by id. */
static int *
write_names(StringInfo out, const NameTable *names)
{
	NameEntry **sorted = name_table_sorted(names);
	int *positions = new_array(int, names->entries.count);

	for (int i = 0; i < names->entries.count; i++)
	{
		positions[sorted[i]->id] = i;
		value_write_name(out, name_table_name(names, sorted[i]));
	}
	return positions;
}

void *
workload_build(void *state)
{
	const WorkloadBuilder *builder = state;
	StringInfoData names;

	initStringInfo(&names);

	const int *owners = write_names(&names, &builder->owners),
			  *shares = write_names(&names, &builder->shares);
	Workload *workload = value_new(&workload_type, offsetof(Workload, jobs) +
													   builder->count * sizeof(SimJob) + names.len);
	SimJob *jobs = workload->jobs;

	workload->count = builder->count;
	workload->owners = builder->owners.entries.count;
	workload->shares = builder->shares.entries.count;
	memcpy(jobs + builder->count, names.data, names.len);
	for (int i = 0; i < builder->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		jobs[i] = builder->blocks.items[i / BLOCK_JOBS][i % BLOCK_JOBS];
		jobs[i].owner = owners[jobs[i].owner];
		jobs[i].share = shares[jobs[i].share];
	}
	sort_jobs(jobs, builder->count);
	for (int i = 1; i < builder->count; i++)
		if (compare_jobs(&jobs[i - 1], &jobs[i]) == 0)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("job " INT64_FORMAT " is given twice, submitted at %s", jobs[i].id,
						   time_text(jobs[i].submitted * USECS_PER_SEC)));
	return workload;
}

WorkloadNames
workload_names(const Workload *workload)
{
	const char *next = (const char *) (workload->jobs + workload->count);
	Span *names = new_array(Span, workload->owners + workload->shares);

	for (int i = 0; i < workload->owners + workload->shares; i++)
		names[i] = value_read_name(&next);
	return (WorkloadNames){names, names + workload->owners};
}

static void
read_job(const JsonNode *record, void *builder)
{
	enum
	{
		ID,
		SUBMITTED,
		RUNTIME,
		ESTIMATE,
		CPUS,
		OWNER,
		SHARE,
		FIELDS
	};
	const JsonNode *fields[FIELDS];

	json_elements(record, FIELDS, fields);

	int64 submitted = json_integer(fields[SUBMITTED]);

	if (submitted < MIN_TIMESTAMP / USECS_PER_SEC + SECS_FROM_1970_TO_2000 ||
		submitted >= END_TIMESTAMP / USECS_PER_SEC + SECS_FROM_1970_TO_2000)
		json_fail(record, "the time %s is out of range", fields[SUBMITTED]->text);
	workload_add(
		builder,
		&(JobRow){json_integer(fields[ID]), (submitted - SECS_FROM_1970_TO_2000) * USECS_PER_SEC,
				  (double) json_integer(fields[RUNTIME]), (double) json_integer(fields[ESTIMATE]),
				  json_integer(fields[CPUS]), span_of(json_string_or_null(fields[OWNER])),
				  span_of(json_string_or_null(fields[SHARE]))});
}

static void *
parse_workload(const char *text)
{
	return value_parse_list(text, &workload_type, "jobs", workload_builder, read_job,
							workload_build);
}

static void
print_workload(StringInfo out, const void *value)
{
	const Workload *workload = value;
	WorkloadNames names = workload_names(workload);

	appendStringInfoString(out, "{\"jobs\":[");
	for (const SimJob *job = workload->jobs; job < workload->jobs + workload->count; job++)
	{
		json_write_open(out, NULL, '[');
		json_write_integer(out, NULL, job->id);
		json_write_integer(out, NULL, job->submitted + SECS_FROM_1970_TO_2000);
		json_write_integer(out, NULL, job->runtime);
		json_write_integer(out, NULL, job->estimate);
		json_write_integer(out, NULL, job->cpus);
		json_write_string(out, NULL, names.owners[job->owner].data);
		json_write_string(out, NULL, names.shares[job->share].data);
		appendStringInfoChar(out, ']');
	}
	appendStringInfoString(out, "]}");
}

const ValueType workload_type = {"workload", 1, parse_workload, print_workload};
