/* What each name used and was pledged over several stretches, and one tree to list them by. */
#ifndef FAIRSHARE_TIME_TALLY_H
#define FAIRSHARE_TIME_TALLY_H

#include "time/slices.h"
#include "share/report.h"

typedef struct Tally
{
	NameTable names;
	Span under;	  /* only what lies in this share at the time counts; NULL for all */
	int above;	  /* the levels above that share, when it was last seen */
	int trees;	  /* how many were added */
	int64 length; /* of the slices, in microseconds */
} Tally;

/* It lives in the current memory context. */
extern Tally *tally_new(Span under);

extern void tally_add_tree(Tally *tally, const ShareTree *tree);

/*
 * Add a slice and its tree, rolling its ledger up. `capacity` is a rate, or NaN for whatever was used
 * in the slice.
 */
extern void tally_add_slice(Tally *tally, const Slices *slices, double capacity);

/* The same in two steps, so that a slice serves several tallies. `whole` is what is shared out, in rate times seconds. */
extern double slice_roll_up(const Slices *slices, double capacity);
extern ShareRange tally_add_rolled_up(Tally *tally, const Slices *slices, double whole);

/* Every share under its last parent. One that the tree last added lacks has no weight and no bounds. */
extern ShareTree *tally_tree(const Tally *tally, const ShareTree *last);

/* The arrays are by line of the report's ledger, whose tree is that one. */
typedef struct DatedReport
{
	ShareReport report;
	double *weight;	 /* the last that it had */
	double *percent; /* the mean over time */
	double *outside; /* used while it was not in the tree */
	int above;		 /* the levels that the whole tree has above it */
} DatedReport;

/* Amounts are rates times `unit` seconds. The ranks are left to the caller. */
extern DatedReport tally_report(const Tally *tally, const ShareTree *last, int unit);

#endif
