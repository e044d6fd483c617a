/* What every format makes of shares, grants and nodes. Jobs are in job/record.h. */
#ifndef FAIRSHARE_READ_RECORDS_H
#define FAIRSHARE_READ_RECORDS_H

#include "common/memory.h"
#include "job/record.h"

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

/* A share with no options, limits or usage, which always holds. */
static inline ShareRecord
plain_share(Span name, Span parent, double weight)
{
	return (ShareRecord){
		.name = name,
		.parent = parent,
		.weight = weight,
		.options = SPAN("{}"),
		.raw_usage = NAN,
		.factor = NAN,
		.limits = SPAN("{}"),
		.valid_from = NO_TIME,
		.valid_to = NO_TIME,
	};
}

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

#endif
