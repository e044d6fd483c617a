/*
 * Where usage, the tree's bounds and a capacity meet, resource by resource. Amounts are bytes or
 * whole units. A share that inherits has no bounds, and what it uses counts as its host's own.
 */
#ifndef FAIRSHARE_SHARE_DRF_BOOKS_H
#define FAIRSHARE_SHARE_DRF_BOOKS_H

#include "share/drf/summary.h"
#include "share/ledger.h"

/* A set of the capacity's resources, one bit each. */
typedef uint64 ResourceSet;

#define MAX_CAPACITY_RESOURCES 64
#define RESOURCE_BIT(resource) ((ResourceSet) 1 << (resource))

/* Shares times resources. */
#define MAX_RESOURCE_ROWS 5000000

/* Differences below this part of the capacity are rounding. */
#define ROUNDING 1e-11

/* One resource of the capacity. */
typedef struct Dimension
{
	const char *name;
	double capacity;

	/* These four are by share, and may be indexed by NO_SHARE for the top of the tree. */
	double *min;
	double *max;
	double *kept; /* the part of its min that it does not lend */
	bool *sets_min;

	bool any_kept;
	double *amounts[JOB_CLASSES]; /* by line of the ledger, with all below */
	double *own[JOB_CLASSES];	  /* by line, and NO_SHARE: a host's own, and 0 for who inherits */
} Dimension;

/* What some jobs of one share want, which grows in fixed proportions. */
typedef struct Part
{
	int line;
	int host; /* the share whose own it counts as */
	bool queued;
	double *amounts; /* by resource */
} Part;

typedef VECTOR(Part) Parts;

typedef struct Books
{
	const ShareTree *tree;
	Ledger *ledger;
	int lines;
	int count;
	Dimension *dimensions; /* in order of name */
	Parts parts;		   /* of the tree's shares, if they are needed */
} Books;

typedef enum BooksPurpose
{
	TO_REPORT,
	TO_SHARE_SEPARATELY,
	TO_SHARE_TOGETHER, /* which needs the parts */
} BooksPurpose;

/* `capacity` is NULL for what is in use. Only a report may then have a resource of capacity 0. */
extern Books books_open(const ShareTree *tree, const ShareResources *usage,
						const Resources *capacity, const JobStates *states, BooksPurpose purpose);

/* Zeroes for lines or shares, with one more before them for NO_SHARE. */
#define top_array(type, count) (new_array(type, (count) + 1) + 1)

/* The share whose part a line competes for; NO_SHARE at the top, and for an unknown name. */
static inline int
host_of(const Books *books, int line)
{
	return line < books->tree->count ? books->tree->nodes[line].host : NO_SHARE;
}

static inline bool
inherits(const Books *books, int line)
{
	return line < books->tree->count && books->tree->nodes[line].inherit;
}

/* By line and NO_SHARE: its `own`, plus what each share below holds, which is at least what that keeps. */
extern double *books_held(const Books *books, const Dimension *dimension, const double *own);

/* An amount without the noise of rounding: the round one next to it, if there is one. Never below 0. */
extern double books_rounded(const Dimension *dimension, double amount);

#endif
