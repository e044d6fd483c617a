#include "job/record.h"

const JobRecord unknown_job = {
	.raw_id = NO_COUNT,
	.submitted = NO_TIME,
	.eligible = NO_TIME,
	.started = NO_TIME,
	.ended = NO_TIME,
	.elapsed = NO_DURATION,
	.time_limit = NO_DURATION,
	.tasks = NO_COUNT,
	.nodes = NO_COUNT,
	.cpus = NO_COUNT,
	.amount = NAN,
	.priority = NO_COUNT,
	.line = NO_COUNT,
	.stored = NO_COUNT,
	.source = NO_COUNT,
};

#define COLUMN(name, kind) #name, kind, offsetof(JobRecord, name)

const ColumnInfo job_columns[JOB_COLUMNS] = {
	[JOB_CLUSTER] = {COLUMN(cluster, KIND_TEXT)},
	[JOB_ID] = {COLUMN(job_id, KIND_TEXT)},
	[JOB_RAW_ID] = {COLUMN(raw_id, KIND_COUNT)},
	[JOB_NAME] = {COLUMN(name, KIND_TEXT)},
	[JOB_OWNER] = {COLUMN(owner, KIND_TEXT)},
	[JOB_ACCOUNT] = {COLUMN(account, KIND_TEXT)},
	[JOB_SHARE] = {COLUMN(share, KIND_TEXT)},
	[JOB_PARTITION] = {COLUMN(partition, KIND_TEXT)},
	[JOB_QOS] = {COLUMN(qos, KIND_TEXT)},
	[JOB_STATE] = {COLUMN(state, KIND_TEXT)},
	[JOB_SUBMITTED] = {COLUMN(submitted, KIND_TIME)},
	[JOB_ELIGIBLE] = {COLUMN(eligible, KIND_TIME)},
	[JOB_STARTED] = {COLUMN(started, KIND_TIME)},
	[JOB_ENDED] = {COLUMN(ended, KIND_TIME)},
	[JOB_ELAPSED] = {COLUMN(elapsed, KIND_DURATION)},
	[JOB_TIME_LIMIT] = {COLUMN(time_limit, KIND_DURATION)},
	[JOB_TASKS] = {COLUMN(tasks, KIND_COUNT)},
	[JOB_NODES] = {COLUMN(nodes, KIND_COUNT)},
	[JOB_CPUS] = {COLUMN(cpus, KIND_COUNT)},
	[JOB_REQUEST] = {COLUMN(request, KIND_REQUEST)},
	[JOB_ALLOCATION] = {COLUMN(allocation, KIND_RESOURCES)},
	[JOB_FIELDS] = {COLUMN(fields, KIND_JSON)},
	[JOB_AMOUNT] = {COLUMN(amount, KIND_AMOUNT)},
	[JOB_REASON] = {COLUMN(reason, KIND_TEXT)},
	[JOB_PRIORITY] = {COLUMN(priority, KIND_COUNT)},
	[JOB_DETAILS] = {COLUMN(details, KIND_JSON)},
	[JOB_LINE] = {COLUMN(line, KIND_COUNT)},
	[JOB_STORED] = {COLUMN(stored, KIND_COUNT)},
	[JOB_SOURCE] = {COLUMN(source, KIND_COUNT)},
};

Span
job_default_share(const JobRecord *job)
{
	if (job->account.length == 0)
		return job->owner;
	if (job->owner.length == 0)
		return job->account;
	return span_join(job->account, '/', job->owner);
}
