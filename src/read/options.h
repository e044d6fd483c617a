/* How a file is to be read: what the user said of it, and what the caller needs from it. */
#ifndef FAIRSHARE_READ_OPTIONS_H
#define FAIRSHARE_READ_OPTIONS_H

#include "common/name_table.h"
#include "common/times.h"
#include "read/roles.h"

typedef struct Format Format;

/* What the rows are for. A user's own file is not refused for a column that nobody asks about. */
typedef enum Purpose
{
	FOR_ROWS, /* those of read_jobs, with all their columns */
	FOR_LOAD,
	FOR_PRESENT, /* a report of what runs and waits now */
	FOR_PERIOD,
	FOR_REPLAY,
	FOR_WAITS,
} Purpose;

/* What one combination of sacct's cells of resources says of a job. */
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
	Caller caller; /* whose spelling of options the messages have */
	Roles needed;  /* an error about one missing column of jobs names those of these too */

	/* Of the file */
	const Format *format; /* NULL to find out */
	pg_tz *zone;
	Strings columns; /* of a file without a header */
	RoleChoices roles;
	uint32 stated;	  /* the decimal mark and the order of dates, as Evidence */
	const char *file; /* its name, for messages */

	/* Of the site */
	Span scheduler_config; /* what a log leaves to its settings; no data if not given */
	double pool_cpus;	   /* for quotas that are in cpus; 0 if not given */
	bool has_now;
	TimestampTz now;

	/* What is needed beyond the purpose */
	bool resources;	  /* the request, the allocation and the QOS */
	bool qos;		  /* or only the QOS and the partition */
	bool time_limits; /* as for a budget */
	bool use;		  /* what the jobs used */
	bool needs_use;	  /* a cell of that which cannot be read is an error */
	bool only_steps;  /* the jobs themselves have come in another file */
	bool runtimes;	  /* a CSV row's own runtime goes before its start and end */
	bool places_jobs; /* on nodes, so that their memory matters */
	bool knows_unit;  /* the user has said what the amounts are */
	bool wants_cpus;  /* by name, so that a column of them goes before one of amounts */
	bool pyss;		  /* clean an SWF log as that simulator does */

	/* A caller that sees all pieces can save time by these two. */
	bool settles_resumed;	/* it calls sacct_settle_resumed, which spares a second reading */
	NameTable *known_cells; /* it keeps these KnownCells from one piece to the next */

	/* This gets the warnings, in the server's encoding. If it is NULL, they are raised. */
	void (*warn)(const struct ReadOptions *options, const char *message, bool is_of_column);
	void *listener; /* for `warn` */
} ReadOptions;

/* From the options of read_jobs and its kin, which may be NULL. */
extern ReadOptions read_options(const JsonNode *object, pg_tz *default_zone, Caller caller);

#endif
