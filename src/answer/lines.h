/* The lines of a ledger that an answer lists, by the options `under` and `depth`; and the columns that all have. */
#ifndef FAIRSHARE_ANSWER_LINES_H
#define FAIRSHARE_ANSWER_LINES_H

#include "answer/input/selection.h"
#include "answer/output/reply.h"

typedef struct Listing
{
	const Ledger *ledger;
	int above; /* the levels that the whole tree has above the ledger's */
	int top;   /* the share of `under`, or NO_SHARE */
	int count;
	int *lines;
} Listing;

extern Listing listing_of(const Question *question, const Ledger *ledger, int above);

/* Number the ranks within `under` anew, so that no gap tells of others. 0 is none. */
extern void listing_close_ranks(const Listing *listing, int *ranks);

/* name, parent and depth */
extern void rows_line(Rows *rows, const Listing *listing, int line);

/* partition and qos */
extern void rows_group(Rows *rows, JobGroup group);

/* resource and unit */
extern void rows_counted(Rows *rows, const Counted *resource, bool over_time);

/* For `columns` of a reply: these, the group's if there is one, and the others. */
extern const char *columns_around_group(const Question *question, const char *before,
										const char *after);

#endif
