/* What the readers of PBS, Grid Engine, LSF and HTCondor share. */
#ifndef FAIRSHARE_READ_BATCH_H
#define FAIRSHARE_READ_BATCH_H

#include "read/job_roles.h"

/* A reader's state is this, or begins with it. */
typedef struct BatchLog
{
	Redirects redirects;
} BatchLog;

/*
 * Make the reader's state, of `size` bytes. Its table gets these columns, to which the user may give
 * a role; the reader fills `table.fields` for each record.
 */
extern void *batch_open(Reader *reader, size_t size, const char *const *columns, int count);

/* The next line; false if it is blank or has not come. One that may have been cut is in doubt. */
extern bool batch_take_line(Reader *reader, Span *line);

/* The last step for a job: its share, amount and elapsed time, if it has none yet, and its details. */
extern void batch_complete(Reader *reader, JobRecord *job);

/* The roles of a log of the past, whose states say nothing of what is running or queued. */
extern Roles batch_close(Reader *reader);

static inline bool
batch_reached_limit(const JobRecord *job)
{
	return job->started != NO_TIME && job->ended != NO_TIME && job->time_limit > 0 &&
		   job->ended - job->started >= job->time_limit;
}

/* In seconds and bytes, or NaN or less than 0. A log has 0 for both where it measured nothing. */
static inline void
batch_set_use(JobRecord *job, double cpu, double memory)
{
	if (memory > 0)
		job->used_memory_bytes = memory;
	if (cpu > 0 || (cpu == 0 && memory > 0))
		job->used_cpu_seconds = cpu;
}

/* Such a figure, which is NaN if it is none. */
extern double batch_figure(Span text);

/* A job's totals. Each is NO_COUNT if the log does not tell. */
typedef struct BatchCounts
{
	int64 cpus;
	int64 nodes;
	int64 memory; /* bytes */
	int64 gpus;
} BatchCounts;

extern const BatchCounts unknown_counts;

/* Set its nodes, its request and, if it has started, its allocation: by default what it asked for. */
extern void batch_set_resources(JobRecord *job, BatchCounts asked, BatchCounts given);

typedef enum BatchResource
{
	BATCH_MEMORY,
	BATCH_GPUS,
	BATCH_NODES,
	BATCH_RESOURCES,
} BatchResource;

/* What a log leaves open of one of a job's amounts. */
typedef struct BatchDoubt
{
	bool is_unknown;	 /* it has some, but how much cannot be told */
	const char *assumed; /* or else how it was taken, as in "for each slot"; NULL if certain */
} BatchDoubt;

/* Add to the details of a job that is not complete yet. `members` is JSON without its braces. */
extern void batch_add_details(JobRecord *job, const char *members);
extern void batch_add_doubts(JobRecord *job, const BatchDoubt doubts[BATCH_RESOURCES]);

/* The first, unless it is NO_COUNT. */
static inline int64
batch_either(int64 count, int64 otherwise)
{
	return count != NO_COUNT ? count : otherwise;
}

/* A sum passes over NO_COUNT, and a product is NO_COUNT with it. Overflow is an error. */
extern int64 batch_sum(int64 a, int64 b);
extern int64 batch_product(int64 a, int64 b);

/* These refuse what is none. Empty text is NO_COUNT, NO_TIME or NO_DURATION, and so is the time 0. */
extern int64 batch_count(const char *name, Span text);
extern TimestampTz batch_time(const char *name, Span text); /* seconds since 1970 */
extern int64 batch_duration(const char *name, Span text);	/* [[hours:]minutes:]seconds */

/* A number, perhaps with a fraction, times `unit`; NO_COUNT if it is none, or too large. */
extern int64 batch_scaled(Span number, int64 unit);

#endif
