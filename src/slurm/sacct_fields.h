/* What the parts of the sacct reader share. */
#ifndef FAIRSHARE_SLURM_SACCT_FIELDS_H
#define FAIRSHARE_SLURM_SACCT_FIELDS_H

#include "job/identity.h"
#include "reader/job_roles.h"

/* The roles of its table's columns. */
enum
{
	CLUSTER,
	ID,
	RAW_ID,
	NAME,
	USER,
	ACCOUNT,
	PARTITION,
	QOS,
	STATE,
	SUBMIT,
	ELIGIBLE,
	START,
	END,
	ELAPSED,
	ELAPSED_RAW,
	LIMIT,
	LIMIT_RAW,
	REQ_CPUS,
	ALLOC_CPUS,
	REQ_NODES,
	NODES,
	REQ_MEM,
	REQ_TRES,
	ALLOC_TRES,
	NODE_LIST, /* from here on they are read and also kept among the other fields */
	CPU_TIME,
	REASON,
	NODES_OR_REASON,
	PRIORITY,
	NICE,
	DEPENDENCY,
	OVER_SUBSCRIBE,
};

typedef struct SacctFile
{
	int other_text; /* a column beside the name that may hold the delimiter, or NO_COLUMN */
	bool *other;	/* by column: whether it is among the other fields */
	Redirects redirects;
} SacctFile;

/* A count or NO_COUNT; and the job's cpus, nodes, request and allocation (sacct_resources.c). */
extern int64 sacct_count(const Table *table, int role);
extern void sacct_read_resources(Reader *reader, JobRecord *job, bool ran);

/* Its reason, priority and details. `planned` is the start that Slurm gave it (sacct_details.c). */
extern void sacct_read_details(const Reader *reader, JobRecord *job, const TaskList *tasks,
							   TimestampTz planned);

#endif
