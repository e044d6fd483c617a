/* Aggregates over the jobs: of a table in one query, and of files batch by batch and then merged. */
#ifndef FAIRSHARE_CLI_SCAN_H
#define FAIRSHARE_CLI_SCAN_H

#include "cli.h"

#define MAX_MEASURES 48

typedef struct Measure
{
	const char *name; /* to which the result is bound */
	const char *type;
	const char *aggregate;
	const char *merge;	 /* of `part`, the batches' results */
	const char *joined;	 /* what that is joined with, or NULL */
	const char *warning; /* for a count of rows, which the line of the first follows */
	const char *result;
} Measure;

typedef struct Scan
{
	const char *from; /* over jobs.query, with a column `line` if there are warnings */
	int count;
	Measure measures[MAX_MEASURES];
} Scan;

extern Measure *scan_add(Scan *scan, const char *name, const char *type, const char *aggregate,
						 const char *merge);

/* Warn if any rows meet the condition. The text follows their number and the word "jobs". */
extern void scan_warn(Scan *scan, const char *condition, const char *text);

extern void scan_run(Scan *scan);

/* An expression for its one measure. A table's is a subquery, so that a large value stays in the server. */
extern const char *scan_expression(Scan *scan);

#endif
