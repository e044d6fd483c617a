/*
 * Shares whose rows have dates, and the stretches of time in which they make one tree.
 *
 * A row holds from its valid_from until its valid_to or the share's next row, whichever is first.
 */
#ifndef FAIRSHARE_TIME_STRETCHES_H
#define FAIRSHARE_TIME_STRETCHES_H

#include "common/times.h"
#include "share/tree.h"

typedef struct DatedRow
{
	const NameEntry *name;
	const NameEntry *parent;
	ShareSettings settings;
	Period holds;
	int position; /* in the input */
} DatedRow;

typedef struct DatedShares
{
	NameTable names;
	VECTOR(DatedRow) rows;	  /* by share, and then by time */
	const ShareTree *fixed;	  /* in place of the rows, a tree that never changes */
	struct BuiltTrees *built; /* or NULL */
} DatedShares;

/* Add rows in any order, and then finish. The settings' quotas are copied (dated_rows.c). */
extern DatedShares *dated_shares_new(void);
extern void dated_shares_add(DatedShares *shares, Span name, Span parent,
							 const ShareSettings *settings, Period holds);
extern DatedShares *dated_shares_finish(DatedShares *shares);

/* For shares that are walked through several times: keep the trees, as far as there is room. */
extern void dated_shares_keep_trees(DatedShares *shares);

extern DatedShares *dated_shares_of_tree(const ShareTree *tree);

/* From a JSON array of rows. */
extern DatedShares *dated_shares_read(Span json);

extern const ShareTree *dated_tree_at(const DatedShares *shares, TimestampTz time);

extern bool same_tree(const ShareTree *a, const ShareTree *b);

/* A walk through a period. Two stretches that follow each other have different trees. */
typedef struct Stretches
{
	Period during;
	const ShareTree *tree; /* it lasts until the next stretch */

	const DatedShares *shares;

	/* The period's ends, and each time between at which a row begins or ends. */
	VECTOR(TimestampTz) edges;
	int edge;				/* where the next stretch begins */
	const ShareTree *ahead; /* its tree */
	int *current;			/* by share: its first row that is not over, or its last */
	int count;
	MemoryContext contexts[2]; /* of the tree, and of the one ahead */
} Stretches;

extern Stretches *stretches_begin(const DatedShares *shares, Period period);

/* After the last it returns false, and changes nothing. */
extern bool stretches_next(Stretches *stretches);

#endif
