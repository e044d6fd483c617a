/* What a reader has learnt of a file so far. It is a part of the carry between pieces. */
#ifndef FAIRSHARE_READ_FINDINGS_H
#define FAIRSHARE_READ_FINDINGS_H

#include "job/record.h"
#include "read/json_stream.h"

/* What is odd about some rows, but no reason to refuse the file. Each gets one warning. */
typedef enum NoteKind
{
	NOTE_INVALID_BYTES,
	NOTE_REVERSED_RUN,
	NOTE_CUT_TASK_LIST,
	NOTE_NO_RUN_TIME,
	NOTE_CUT_LINE,
	NOTE_STEP,
	NOTE_NO_REQUEST,
	NOTE_MEMORY_PER_NODE,
	NOTE_ODD_FEATURES,
	NOTE_FEATURES_IN_DOUBT,
	NOTE_UNCOUNTED_GRES,
	NOTE_UNTOLD_GPUS,
	NOTE_IMITATED_RECORD,
	NOTE_FIELD_IN_DOUBT,
	NOTE_ODD_NODES,
	NOTE_EMPTY_CPUS,
	NOTE_EMPTY_MEMORY,
	NOTE_EMPTY_TYPED_GPUS,
	NOTE_EMPTY_GPUS,
	NOTE_UNREAD_CPUS,
	NOTE_UNREAD_MEMORY,
	NOTE_UNREAD_GPUS,
	NOTE_GPU_CHOICE,
	NOTE_UNREAD_QUOTA,
	NOTE_NODE_WITHOUT_CPUS,
	NOTE_NODE_WITHOUT_MEMORY,
	NOTE_LITTLE_MEMORY,
	NOTE_UNREAD_COLUMN,
	NOTE_UNREAD_STATE,
	NOTE_UNREAD_DATES,
	NOTE_UNREAD_SHARE_DATES,
	NOTE_UNREAD_NODE_DATES,
	NOTE_UNREAD_CONDITION,
	NOTE_UNCOUNTED_TASKS,
	NOTE_UNREADABLE_STEP,
	NOTE_GPU_FRACTIONS,
	NOTE_KINDS,
} NoteKind;

typedef struct Note
{
	int64 count;
	int64 line;	   /* of the first */
	char name[32]; /* of its job, node or column, perhaps cut short */
} Note;

/* The last line of an SWF log, which the next may continue. */
typedef struct SwfRun
{
	double job;
	double status;
	double ended;
	int32 known;	  /* 0 at the top of a log */
	int32 summarized; /* a line for the whole job has come */
} SwfRun;

/* The wall clock of PBS's stamps. They are in seconds, as if since 1970 in UTC; 0 is none. */
typedef struct LogClock
{
	uint32 stamp; /* of the line in hand */
	uint32 latest;
	int32 offset; /* by which it is ahead of UTC */
	int32 is_set; /* a record has shown that */
} LogClock;

/* What some of Slurm's rows show about the others. */
typedef struct SlurmSigns
{
	TimestampTz latest;		  /* the export was made no earlier */
	int64 export_line;		  /* where that export begins, if several were joined */
	uint64 sharing;			  /* a bit for each partition in which a job's OverSubscribe is OK */
	int32 lists_gpus;		  /* some TRES list has them, so the site accounts for them */
	int32 tells_gpus;		  /* some job is known to have so many, or none */
	int64 names_reservations; /* it has the column for that */
	Period ended_runs;		  /* from the first start to the last end of those; empty for none */
} SlurmSigns;

/* What is kept of the records read so far. It is plain numbers, and goes from piece to piece as it is. */
typedef struct Findings
{
	Note notes[NOTE_KINDS];
	int64 jobs;
	JobColumns seen;   /* in any job */
	int64 last_header; /* the line at which another export was joined on; 0 for none */
	int64 first_row;   /* these three are lines of a CSV file */
	int64 last_row;
	int64 first_total;
	int64
		counts_gpus; /* 1 if a row of a CSV file has a count of them, so that an empty cell means none */
	int64 node_bytes; /* that lists of nodes have become in the details */

	/* Of one format each */
	LogClock clock;
	JsonPlace json;
	SwfRun swf;
	SlurmSigns slurm;
} Findings;

#endif
