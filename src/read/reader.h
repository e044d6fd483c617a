/* What the readers of all formats share: options, the file's state so far, and the table of formats. */
#ifndef FAIRSHARE_READ_READER_H
#define FAIRSHARE_READ_READER_H

#include "budget/prices.h"
#include "common/name_table.h"
#include "job/record.h"
#include "read/cells.h"
#include "read/json_stream.h"
#include "read/roles.h"
#include "read/site_records.h"
#include "read/table.h"

typedef struct Format Format;

/* What the rows are for. A user's own file is not refused for a column that nobody asks about. */
typedef enum Purpose
{
	FOR_ROWS,
	FOR_LOAD,
	FOR_PRESENT,
	FOR_PERIOD,
	FOR_REPLAY,
	FOR_WAITS,
} Purpose;

/* What some cells of resources say of a job. */
typedef struct KnownCells
{
	Span request;
	Span allocation;
	int64 cpus;
	int64 nodes;
	uint16 marks;
} KnownCells;

typedef struct ReadOptions
{
	Purpose purpose;
	const Format *format; /* NULL to find out */
	pg_tz *zone;
	Strings columns; /* of a file without a header */
	RoleChoices roles;
	uint32 stated; /* Evidence */
	const char *file;
	bool pyss;		  /* clean an SWF log as that simulator does */
	bool resources;	  /* a report needs the request, the allocation and the QOS */
	bool qos;		  /* or only the QOS and the partition */
	bool time_limits; /* a budget needs those too */
	bool use;		  /* what the jobs used is read too */
	bool needs_use;	  /* and a cell of that which cannot be read is an error */
	bool only_steps;  /* the jobs themselves have come in another file */
	bool runtimes;	  /* a CSV row's own goes before its start and end */
	Span
		scheduler_config; /* what a site's log leaves to its settings; no data if it is not given */
	double pool_cpus;	  /* for quotas that are in cpus; 0 if it is not given */
	bool has_now;
	TimestampTz now;

	/* A caller that sees all pieces may keep these from one to the next, and so save time. */
	bool
		settles_resumed; /* it calls sacct_settle_resumed itself, and the file is not read again for that */
	NameTable *known_cells; /* what some cells of this file have meant, as KnownCells */

	/* It gets the warnings, in the server's encoding, if it is given. */
	void (*warn)(const struct ReadOptions *options, const char *message);
	void *listener;
} ReadOptions;

/* From the options of read_jobs and its kin, which may be NULL (options.c). */
extern ReadOptions read_options(const JsonNode *object, pg_tz *default_zone);

/* What is odd about some rows, but no reason to refuse the file. Each gets one warning (notes.c). */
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
	NOTE_EMPTY_RESOURCE,
	NOTE_UNREAD_GPUS,
	NOTE_GPU_CHOICE,
	NOTE_UNREAD_QUOTA,
	NOTE_NODE_WITHOUT_CPUS,
	NOTE_NODE_WITHOUT_MEMORY,
	NOTE_LITTLE_MEMORY,
	NOTE_UNREAD_COLUMN,
	NOTE_UNREAD_DATES,
	NOTE_UNCOUNTED_TASKS,
	NOTE_UNREADABLE_STEP,
	NOTE_GPU_FRACTIONS,
	NOTE_KINDS,
} NoteKind;

typedef struct Note
{
	int64 count;
	int64 line; /* of the first, and its job */
	char job_id[32];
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

/* The wall clock of a log's stamps. They are in seconds, as if since 1970 in UTC; 0 is none. */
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
	int64 node_bytes; /* that lists of nodes have become in the details */
	LogClock clock;
	JsonPlace json;
	SwfRun swf;
	SlurmSigns slurm;
} Findings;

/* The rows of a table, which the reader of CSV takes in place of lines. Their headings are the options' columns. */
typedef struct TableRows
{
	VECTOR(Span) cells;
	int next;
} TableRows;

typedef struct Reader
{
	ReadOptions options;
	const Format *format;
	Lines lines;
	Table table;
	TableRows *table_rows; /* NULL for a file */
	Cells cells;
	Findings found;
	VECTOR(JobRecord) further; /* rows and events that the record in hand tells beside its job */
	void *state;			   /* the format's own, which it makes from the head of the file */
	Span column;			   /* the heading of the cell in hand, for messages */
	bool server_text;	/* it was a text argument: its bytes are valid, and its end is meant */
	bool check_bytes;	/* some are invalid, and the format must refuse their records */
	bool scouting;		/* records are read only for their evidence */
	bool line_in_doubt; /* the record in hand has all its fields, but the last may be cut short */
	int64 machine_cpus; /* if the file says */
} Reader;

extern Reader *reader_new(const ReadOptions *options);

/* Whether columns are wanted that no report needs, such as the other fields. */
static inline bool
reader_wants_all(const Reader *reader)
{
	return reader->options.purpose == FOR_ROWS || reader->options.purpose == FOR_LOAD;
}

/* The roles for which a user's file or table is refused, if their columns are missing or in doubt. */
static inline Roles
roles_checked(Purpose purpose)
{
	if (purpose == FOR_PRESENT || purpose == FOR_PERIOD)
		return ~REPLAY_ROLES;
	return purpose == FOR_WAITS ? ~ROLE_BIT(ROLE_AMOUNT) : ~(Roles) 0;
}

static inline bool
reader_wants_resources(const Reader *reader)
{
	return reader->options.resources || reader_wants_all(reader);
}

/* A scheduler ends every line, so a file that stops without was cut off, or is being written. */
static inline bool
reader_line_may_be_cut(const Reader *reader)
{
	return reader->lines.line_end == '\0' && !reader->server_text;
}

/* Take note of the record in hand. */
extern void reader_note(Reader *reader, NoteKind kind, Span job_id);

/* The warning for that kind, without file and line; NULL if none is due. */
extern const char *note_message(const Findings *found, NoteKind kind);

/* The message after the file's name, and the line and the column if there are any. */
extern char *reader_message(const Reader *reader, int64 line, Span column, const char *message);

typedef struct ShareRecord
{
	Span name;
	Span parent;
	double weight;
	Span options;	  /* JSON, like limits */
	double raw_usage; /* NaN if not given. An account's is what nobody under it has */
	double factor;	  /* sshare's FairShare, or NaN */
	Span limits;
	TimestampTz valid_from;
	TimestampTz valid_to;
} ShareRecord;

typedef VECTOR(ShareRecord) ShareRecords;

typedef struct GrantRecord
{
	Span share;
	Span resource; /* no data if the file does not say */
	double amount; /* times hours; a size is in GiB */
	TimestampTz from;
	TimestampTz to;
	const Span *fields; /* all of its row, if it is of a CSV file or a table */
} GrantRecord;

typedef VECTOR(GrantRecord) GrantRecords;

typedef struct NodeRecord
{
	Span name;
	Span state;
	VECTOR(const char *) partitions;
	Span total;		/* resources, as text */
	Span available; /* empty unless all of it is known */
	Span details;	/* JSON */
} NodeRecord;

typedef VECTOR(NodeRecord *) NodeRecords;

/*
 * A format has the readers for what it holds. Each starts at the top of the file. One that finds its
 * lines starved returns at once, having changed nothing, and is called again when more has come.
 * Several may have one name: a command's text and its JSON, say.
 */
struct Format
{
	const char *name;
	const char *title; /* for messages */
	bool from_slurm;
	bool own_ids;	 /* they promise nothing, and its jobs are marked so */
	bool own;		 /* users write it themselves, in the encoding that they choose */
	bool is_queue;	 /* it shows only the jobs that have not ended */
	bool is_log;	 /* a scheduler's record of runs, which need not tell what waits */
	bool has_events; /* they count only if they are read together with their job's other records */

	/* Whether `line`, which `lines` follow, shows the file to be of this format. */
	bool (*recognize)(const Reader *reader, Subject subject, Span line, Lines *lines);

	/* Instead, for a file of JSON: whether a record, or a list that has none, shows it. */
	bool (*recognize_json)(Subject subject, const JsonRecord *record);

	/* Jobs come one by one: after the head, each call takes a record and says if it was a job. */
	void (*open_jobs)(Reader *reader);
	bool (*take_job)(Reader *reader, JobRecord *job);
	Roles (*close_jobs)(Reader *reader); /* returns those that the file has */

	ShareRecords (*read_shares)(Reader *reader);
	NodeRecords (*read_nodes)(Reader *reader);
	PartitionRecords (*read_partitions)(Reader *reader);
	QosRecords (*read_qos)(Reader *reader);
	SettingRecords (*read_settings)(Reader *reader);
	GrantRecords (*read_grants)(Reader *reader);
	PriceList (*read_prices)(Reader *reader);
};

/* The table of formats ends in one without a name (src/read/formats.c). */
extern const Format formats[];

extern const Format *format_named(const char *name);
extern bool format_holds(const Format *format, Subject subject);

/* The format of a file of anything, or NULL. */
extern const Format *format_of_file(Reader *reader);

/* Set the reader's, or raise an error. Returns false if the file is blank or its lines starve. */
extern bool reader_find_format(Reader *reader, Subject subject);

/* Deal with any bytes in the lines that are not UTF-8, once the format is known (reader.c). */
extern void reader_check_bytes(Reader *reader);

/* At the end of the file. */
extern void reader_finish(Reader *reader);

/* Whole files. With a format in the options these do not look for one. */
extern ShareRecords reader_shares(Reader *reader, Span content);
extern NodeRecords reader_nodes(Reader *reader, Span content);
extern PartitionRecords reader_partitions(Reader *reader, Span content);
extern QosRecords reader_qos(Reader *reader, Span content);
extern SettingRecords reader_settings(Reader *reader, Span content);
extern GrantRecords reader_grants(Reader *reader, Span content);
extern PriceList reader_prices(Reader *reader, Span content);

#endif
