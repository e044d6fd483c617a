/*
 * The alerts of this run, set against those of the last. An alert is a line of the file of the option
 * `state`: some fields that say whom it is about, as COPY writes them, and a last one that says which
 * question raised it. After an empty line come the alerts that this run did not ask about.
 */
#ifndef FAIRSHARE_ANSWER_OUTPUT_ALERTS_H
#define FAIRSHARE_ANSWER_OUTPUT_ALERTS_H

#include "answer/output/reply.h"

typedef struct AlertLog AlertLog;

/* What a run asks about. An alert's first field is a share, which the options `under` and `depth` may leave out. */
typedef struct AlertScope
{
	const ShareTree *tree;
	const char *
		figures; /* runs that differ in this, or in the jobs that they select, have alerts of their own */
	const Counting *resources; /* if not NULL, the second field names one of these */
} AlertScope;

extern AlertLog *alerts_begin(Reply *reply, AlertScope scope);

/* Whether the last run had it. It then does not count as over. A field may be NULL. */
extern bool alerts_claim(AlertLog *log, Strings fields);

/* It holds. Returns whether the output is to have it: not if it is old, or `was_told` in another form. */
extern bool alerts_raise(AlertLog *log, Strings fields, bool was_told);

/* It may hold, so it stays if the last run had it. Returns whether that did. */
extern bool alerts_keep(AlertLog *log, Strings fields);

/* So many hold that the option `depth` leaves out. They get a caveat, and there is no all-clear. */
extern void alerts_hide(AlertLog *log, int count);

/* The sentence for one that is over. */
typedef const char *(*AlertOver)(Strings fields);

/* Last: the text tells of those that are over, unless the reply has a doubt. */
extern void alerts_end(AlertLog *log, AlertOver over_in_words, const char *all_clear);

#endif
