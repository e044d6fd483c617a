/* The shares of an answer, from a file, a site or a table. A plain tree is one that never changes. */
#ifndef FAIRSHARE_ANSWER_SHARES_H
#define FAIRSHARE_ANSWER_SHARES_H

#include "answer/input/tables.h"
#include "time/stretches.h"

typedef struct Shares
{
	Question *question;
	const char *source; /* for messages; NULL if they are made up */
	ShareRecords records;
	const DatedShares *dated;
} Shares;

/* NULL if nothing gives any. */
extern Shares *shares_open(Question *question);

extern Shares *shares_of_file(Question *question, const TextFile *file);

/* These names, all of one weight and with no parent. */
extern Shares *shares_alike(Question *question, const NameTable *names);

/* A tree that is made up. */
extern Shares *shares_of_tree(Question *question, const ShareTree *tree);

/* The tree at the question's present. */
extern const ShareTree *shares_now(const Shares *shares);

/* The times at which the tree changes within a period. */
typedef VECTOR(TimestampTz) Changes;

extern Changes shares_changes(const Shares *shares, Period period);

/* Every share of the period under its last parent; with the option `under`, only those that were within it. */
extern const ShareTree *shares_over(const Shares *shares, Period period, Span under);

/* That tree, for one share. */
typedef struct Branch
{
	const char *top; /* NULL for all shares */
	const ShareTree *tree;
	int above; /* the levels that the whole tree has above it */
} Branch;

typedef VECTOR(Branch) Branches;

extern Branches shares_branches(const Shares *shares, Period period, Strings tops);

#endif
