/* Jobs from the output of sacct, or of squeue. */
#ifndef FAIRSHARE_READER_SACCT_H
#define FAIRSHARE_READER_SACCT_H

#include "reader/slurm_time.h"
#include "reader/table.h"

#define NO_COUNT (-1)

/* What is not known is an empty span, NO_COUNT, NO_TIME, NO_DURATION or NULL. */
typedef struct SacctJob
{
	Span cluster;
	Span job_id;
	int64 raw_id;
	Span name;
	Span owner;
	Span account;
	Span partition;
	Span qos;
	const char *state;
	TimestampTz submitted;
	TimestampTz eligible;
	TimestampTz started;
	TimestampTz ended;
	int64 elapsed;
	int64 time_limit;
	int64 tasks;
	int64 nodes;
	int64 cpus;
	const void *request; /* packed */
	const void *allocation;
	const Table *table; /* the record itself */
	const bool *other;	/* by column: whether nothing above stands for it */
} SacctJob;

/* The job and the current memory context last until this returns. */
typedef void (*JobWriter)(const SacctJob *job, void *state);

extern void sacct_read(Lines *lines, pg_tz *zone, Strings columns, JobWriter write, void *state);

#endif
