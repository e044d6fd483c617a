/* Which columns of a table of jobs are read, and as what. Only the files behind table_jobs.h use it. */
#ifndef FAIRSHARE_ANSWER_TABLE_FIELDS_H
#define FAIRSHARE_ANSWER_TABLE_FIELDS_H

#include "answer/input/table_jobs.h"

#include "utils/builtins.h"

#define UNIX_EPOCH (-SECS_FROM_1970_TO_2000 * USECS_PER_SEC)

/* How a column's values become a part of the record. */
typedef enum Passage
{
	AS_TEXT,
	AS_TIME,
	AS_EPOCH,
	AS_INTERVAL,
	AS_SECONDS,
	AS_AMOUNT,
	AS_USE, /* a number or an interval, times the scale */
	AS_COUNT,
	AS_DETAILS,
	AS_RESERVATION, /* which goes into the details */
	AS_HOSTS,		/* likewise */
	AS_CELL,		/* text that stands for a number or a time, and is read as a file's is */
	AS_RESOURCE,	/* together with the other columns of resources */
	AS_LENGTH,		/* only for a job that is over and has no end */
} Passage;

#define NO_FIELD (-1)

typedef struct Field
{
	int position; /* among the table's columns */
	Role role;	  /* ROLES for a column of load's that has none */
	JobColumn target;
	Passage passage;
	Oid type;		/* of its expression */
	size_t offset;	/* of its target in a record */
	double scale;	/* for AS_USE and AS_SECONDS */
	bool is_null;	/* its values cannot be trusted, so the query has NULL in their place */
	bool has_epoch; /* the first moment of 1970 is a time, and does not stand for none */
} Field;

/* What a row's columns of resources say. */
typedef struct KnownRequest
{
	Span request;
	Span allocation;
	double amount;
	uint8 gaps;
	bool skips_gpus;
} KnownRequest;

struct JobTable
{
	Question *question;
	const UserTable *table;
	Reader *reader;
	Roles roles;
	bool is_loaded; /* it has the columns that load makes */
	bool reads_resources;
	bool has_cells;		   /* some field is AS_CELL */
	bool has_local_times;  /* some field is a timestamp without a zone */
	Oid resource_types[2]; /* resources and resource_request */
	VECTOR(Field) fields;  /* in the order of a row's expressions */

	/* Places among those, so that no row has to look for them */
	VECTOR(int) resource_fields;
	int details_field;	   /* or NO_FIELD */
	int reservation_field; /* likewise */
	int hosts_field;	   /* likewise */

	MemoryContext of_requests;
	NameTable requests; /* by the bytes of those columns */
	StringInfoData key;
};

extern Field field_for(const JobTable *jobs, int position, Role role, JobColumn target);

/* What the query has for it, before the cast to the field's type. */
extern const char *column_sql(const JobTable *jobs, const Field *field);

#endif
