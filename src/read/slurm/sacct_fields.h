/* What the readers of Slurm's jobs share. Each gives a job's facts as the fields of a table. */
#ifndef FAIRSHARE_READ_SLURM_SACCT_FIELDS_H
#define FAIRSHARE_READ_SLURM_SACCT_FIELDS_H

#include "job/identity.h"
#include "read/job_roles.h"
#include "read/slurm/sacct.h"
#include "read/slurm/steps.h"
#include "resource/resources.h"

/* The roles of its columns. */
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
	EXCLUSIVE, /* since 26.05, which prints OverSubscribe=NO for any job */
	SUSPENDED,
	FEATURES,
	CONSTRAINTS, /* the same in sacct, whose requests do not depend on that field's being there */
	REQ_GRES,	 /* for each node */
	ALLOC_GRES,
	HELD_TRES, /* what it has or, while it waits, what it asks for */
	TRES_PER_JOB,
	TRES_PER_NODE,
	TRES_PER_TASK,
	CPUS_PER_TRES,
	MEMORY_PER_TRES,
	MIN_MEMORY, /* for each node or else for each cpu */
	MEMORY_PER_CPU,
	MIN_TMP_DISK,
	TASKS,
	CPUS_PER_TASK,
	MAX_NODES,	  /* 0 for any number */
	EXPECTED_END, /* which is the true one once it is over */
	ACCRUE_TIME,
	TIME_MIN, /* a bare number is minutes */
	ARRAY_JOB,
	ARRAY_TASK,
	HET_JOB,
	HET_OFFSET,
	REQUIRED_NODES,
	EXCLUDED_NODES,
	RESERVATION,
	RESERVATION_ID, /* sacct has no name for a job that starts in its reservation's first second */
	LICENSES,
	EXIT_CODE, /* these are only kept */
	GROUP,
	COMMENT,
	WORK_DIR,
	SUBMIT_LINE,
	JOB_FACTS,
};

StaticAssertDecl(JOB_FACTS <= MAX_ROLES, "a table has a place for each role");

/* What a running job holds on one node. */
typedef struct Holding
{
	const char *node;
	Span resources;
} Holding;

typedef struct SacctFile
{
	bool *other;	 /* by column: whether it is among the other fields */
	bool is_table;	 /* it has the columns that were asked for, and not all that Slurm can tell */
	bool from_queue; /* it is squeue's table, in which an array's waiting tasks share one number */
	bool gres_in_text; /* what a job asks for follows free text, which may imitate it */
	Redirects redirects;
	VECTOR(Holding) holdings; /* of the job in hand, if its input tells */
	bool no_requeue;		  /* the job in hand is cancelled if it is pre-empted */
	bool reads_use;			  /* it is a table that has some of these, and they are wanted */
	int use_columns[USE_FIELDS];
	bool has_unreadable_use; /* in the row in hand */
} SacctFile;

/* Make a job of the table's fields. Returns false for a step (sacct.c). */
extern bool sacct_read_job(Reader *reader, JobRecord *job);

/*
 * Whether all of the file has had its say in reader->found.slurm. If not, the record in hand is
 * read again when it has.
 */
static inline bool
sacct_has_seen_all(Reader *reader)
{
	reader->cells.in_doubt |= !(reader->cells.evidence & SHOWS_ALL);
	return reader->cells.evidence & SHOWS_ALL;
}

/* The first heading that has the role (sacct_header.c). */
extern const char *sacct_heading(int role);

/* A count or NO_COUNT; and the job's cpus, nodes, request and allocation (sacct_resources.c). */
extern int64 sacct_count(const Table *table, int role);
extern void sacct_read_resources(Reader *reader, JobRecord *job, bool ran);
extern void sacct_add_features(Reader *reader, const JobRecord *job, int role, Resources *request);

/* Note whether the job may share nodes in its partition (sacct_details.c). */
extern void sacct_observe_sharing(Reader *reader);

/* Its reason, priority and details. `planned` is the start that Slurm gave it (sacct_details.c). */
extern void sacct_read_details(Reader *reader, JobRecord *job, const TaskList *tasks,
							   TimestampTz planned);

/*
 * For input that is no table (job_facts.c). After facts_clear, tell a job's facts and what it holds
 * where, and then call sacct_read_job. A role that is not told has no column.
 */
extern void facts_clear(Reader *reader);
extern void facts_tell(Reader *reader, int role, Span text);
extern void facts_hold(Reader *reader, Strings nodes, int64 cpus, int64 mebibytes, Span gres);

#endif
