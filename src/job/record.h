/* The one record that every format's jobs are read into. Its text is UTF-8, whatever the server's. */
#ifndef FAIRSHARE_JOB_RECORD_H
#define FAIRSHARE_JOB_RECORD_H

#include "common/text.h"
#include "common/times.h"

#define NO_COUNT (-1)

/* The share of the jobs that have no account, in a tree that has one. It is HTCondor's name. */
#define NO_ACCOUNT_SHARE "<none>"

/* What a row says of itself, for when it meets another of the same job. */
typedef enum JobMark
{
	MARK_OWN = 1 << 0,			/* from a user's own file, whose ids promise nothing */
	MARK_CUT = 1 << 1,			/* its file ends in it, perhaps too early */
	MARK_BARE_REQUEST = 1 << 2, /* made up from counts, which do not tell of GPUs */
	MARK_BARE_ALLOCATION = 1 << 3,
	MARK_NO_REASON = 1 << 4,   /* it is known that there is none */
	MARK_MERGED = 1 << 5,	   /* another row has had its say in it */
	MARK_NO_IDENTITY = 1 << 6, /* it is the same job as no other row */

	/* These are for jobs that a log tells in several records (assembly.h). */
	MARK_PARTIAL = 1 << 7,
	MARK_OPEN = 1 << 8,		   /* it tells a run's start, and a later record its end */
	MARK_EVENT = 1 << 9,	   /* it is no job (events.h) */
	MARK_LOCAL_TIME = 1 << 10, /* its time was read in a zone that may be the wrong one */

	MARK_MAY_HAVE_RESUMED = 1 << 11, /* its end is left to sacct_settle_resumed */

	MARK_STEP = 1 << 12,   /* it is no job, but tells what one used (steps.h) */
	MARK_BESIDE = 1 << 13, /* such a step ran beside the others, so that their memory adds up */
} JobMark;

/* What is not known is an empty span, NO_COUNT, NO_TIME, NO_DURATION or NaN. */
typedef struct JobRecord
{
	Span cluster;
	Span job_id;
	int64 raw_id; /* a number that no other task of its array has */
	Span name;
	Span owner;
	Span account;
	Span share;
	Span partition;
	Span qos;
	Span state;
	TimestampTz submitted;
	TimestampTz eligible;
	TimestampTz started;
	TimestampTz ended;
	int64 elapsed;
	int64 time_limit;
	int64 tasks;
	int64 nodes;
	int64 cpus;
	Span request; /* this and the next two, and details, in their types' text forms */
	Span allocation;
	Span fields;
	double amount;
	Span reason;
	int64 priority;
	Span details;
	int64 line;
	double used_cpu_seconds;  /* these three are read only if they are needed */
	double used_memory_bytes; /* at its peak */
	double used_gpu_percent;  /* of its GPUs' time */
	int64 stored;			  /* a number for the row of a table that it came from */
	int64 source;			  /* a number for the export that it came from */
	uint16 marks;
} JobRecord;

/* This and the table of columns are here so that a loop over them unrolls into plain code. */
static const JobRecord unknown_job = {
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
	.used_cpu_seconds = NAN,
	.used_memory_bytes = NAN,
	.used_gpu_percent = NAN,
	.stored = NO_COUNT,
	.source = NO_COUNT,
};

/* The record's columns. Those of sacct_jobs come first, then the rest of read_jobs'. */
typedef enum JobColumn
{
	JOB_CLUSTER,
	JOB_ID,
	JOB_RAW_ID,
	JOB_NAME,
	JOB_OWNER,
	JOB_ACCOUNT,
	JOB_SHARE,
	JOB_PARTITION,
	JOB_QOS,
	JOB_STATE,
	JOB_SUBMITTED,
	JOB_ELIGIBLE,
	JOB_STARTED,
	JOB_ENDED,
	JOB_ELAPSED,
	JOB_TIME_LIMIT,
	JOB_TASKS,
	JOB_NODES,
	JOB_CPUS,
	JOB_REQUEST,
	JOB_ALLOCATION,
	JOB_FIELDS,
	JOB_AMOUNT,
	JOB_REASON,
	JOB_PRIORITY,
	JOB_DETAILS,
	JOB_LINE,
	JOB_USED_CPU,
	JOB_USED_MEMORY,
	JOB_USED_GPU,
	JOB_STORED,
	JOB_SOURCE,
	JOB_COLUMNS,
} JobColumn;

/* A set of them, one bit each. */
typedef uint32 JobColumns;

#define JOB_BIT(column) ((JobColumns) 1 << (column))
#define ALL_JOB_COLUMNS (PG_UINT32_MAX >> (32 - JOB_COLUMNS))
#define USE_COLUMNS (JOB_BIT(JOB_USED_CPU) | JOB_BIT(JOB_USED_MEMORY) | JOB_BIT(JOB_USED_GPU))

/* The first four are held as a Span, and the others in eight bytes. */
typedef enum ColumnKind
{
	KIND_TEXT,
	KIND_REQUEST,
	KIND_RESOURCES,
	KIND_JSON,
	KIND_COUNT,
	KIND_TIME,
	KIND_DURATION,
	KIND_AMOUNT,
} ColumnKind;

typedef struct ColumnInfo
{
	const char *name;
	ColumnKind kind;
	size_t offset;
} ColumnInfo;

#define COLUMN(name, kind) #name, kind, offsetof(JobRecord, name)

static const ColumnInfo job_columns[JOB_COLUMNS] = {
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
	[JOB_USED_CPU] = {COLUMN(used_cpu_seconds, KIND_AMOUNT)},
	[JOB_USED_MEMORY] = {COLUMN(used_memory_bytes, KIND_AMOUNT)},
	[JOB_USED_GPU] = {COLUMN(used_gpu_percent, KIND_AMOUNT)},
	[JOB_STORED] = {COLUMN(stored, KIND_COUNT)},
	[JOB_SOURCE] = {COLUMN(source, KIND_COUNT)},
};

#undef COLUMN

static inline bool
job_column_is_span(JobColumn column)
{
	return job_columns[column].kind <= KIND_JSON;
}

static inline void *
job_field(const JobRecord *job, JobColumn column)
{
	return (char *) job + job_columns[column].offset;
}

static inline bool
job_has(const JobRecord *job, JobColumn column)
{
	const void *field = job_field(job, column);

	if (job_column_is_span(column))
		return ((const Span *) field)->length > 0;
	if (job_columns[column].kind == KIND_AMOUNT)
		return !isnan(*(const double *) field);
	return *(const int64 *) field != *(const int64 *) job_field(&unknown_job, column);
}

/* The two columns are of one kind. */
static inline void
job_copy_column(JobRecord *to, JobColumn target, const JobRecord *from, JobColumn source)
{
	if (job_column_is_span(source))
		memcpy(job_field(to, target), job_field(from, source), sizeof(Span));
	else
		memcpy(job_field(to, target), job_field(from, source), sizeof(int64));
}

/* As assigning unknown_job, which the compiler does in a way that is slow to start. */
static inline void
job_clear(JobRecord *job)
{
	job->marks = 0;
	_Pragma("GCC unroll 32") for (JobColumn column = 0; column < JOB_COLUMNS; column++)
		job_copy_column(job, column, &unknown_job, column);
}

/* Whether its details say that some amount is unknown, or rests on an assumption. */
static inline bool
job_has_doubts(const JobRecord *job)
{
	return span_contains(job->details, "\"doubts\":");
}

/* account/owner, or whichever of the two is known. */
extern Span job_default_share(const JobRecord *job);

/* Whether its share is account/owner. Only then may its owner be a share's name. */
static inline bool
job_has_default_share(const JobRecord *job)
{
	Span share = job->share, account = job->account, owner = job->owner;

	return owner.length > 0 && share.length == account.length + 1 + owner.length &&
		   share.data[account.length] == '/' &&
		   span_equal((Span){share.data, account.length}, account) &&
		   span_equal((Span){share.data + account.length + 1, owner.length}, owner);
}

#endif
