/*
 * Where amounts meet the tree: a line for each share, and columns of exact sums.
 *
 * The tree's shares are the first lines, under their own indexes. A name that is not in the tree
 * gets a line after them, at the top level, so that no amount is ever dropped.
 */
#ifndef FAIRSHARE_SHARE_LEDGER_H
#define FAIRSHARE_SHARE_LEDGER_H

#include "common/name_table.h"
#include "share/tree.h"
#include "share/usage.h"

typedef struct Ledger
{
	const ShareTree *tree;
	int columns;
	ExactSum *sums;	   /* of the tree's lines */
	NameTable unknown; /* the other lines; the payload is their sums */
} Ledger;

/* The columns of jobs booked by their states. */
typedef enum JobClass
{
	JOBS_EXECUTING,
	JOBS_QUEUED,
	JOBS_OTHER,
	JOB_CLASSES,
} JobClass;

/* Which statuses count as executing and as queued, in any letter case. */
typedef struct JobStates
{
	NameTable classes; /* by status in lower case; the payload is a JobClass */
} JobStates;

/* An error if a status is in both lists. */
extern JobStates job_states(Strings executing, Strings queued);

/* A status that neither list names counts as the state that it is another word for. */
extern JobClass job_class(Span status, const JobStates *states);

extern Ledger *ledger_new(const ShareTree *tree, int columns);

/* The line of a name, which may be NULL; it is added if need be. */
extern int ledger_line(Ledger *ledger, Span name);

/* Book usage on its shares' lines: in a column or, given states, by JobClass from there on. */
extern void ledger_book(Ledger *ledger, int column, const ShareUsage *usage,
						const JobStates *states);

/* An error if a line of the column, which holds `what`, is below zero. */
extern void ledger_refuse_negative(const Ledger *ledger, int column, const char *what);

/* Make each line of a column its own amount plus all below. */
extern void ledger_roll_up(Ledger *ledger, int column);

/* A column divided and rounded, by line; and the sum of its top level. */
extern double *ledger_amounts(const Ledger *ledger, int column, uint64 divisor);
extern double ledger_total(const Ledger *ledger, int column, uint64 divisor);

/* Keep only the lines. The sums are its bulk, and what comes next then needs no fresh pages. */
extern void ledger_drop_sums(Ledger *ledger);

/* The lines as reports list them: the tree, then unknown names in byte order, NULL last. */
extern int *ledger_order(const Ledger *ledger);

extern const char *ledger_name(const Ledger *ledger, int line);

static inline int
ledger_lines(const Ledger *ledger)
{
	return ledger->tree->count + ledger->unknown.entries.count;
}

static inline ExactSum *
ledger_sums(const Ledger *ledger, int line)
{
	if (line < ledger->tree->count)
		return &ledger->sums[(size_t) line * ledger->columns];
	return name_payload(&ledger->unknown,
						ledger->unknown.entries.items[line - ledger->tree->count]);
}

static inline int
ledger_parent(const Ledger *ledger, int line)
{
	return line < ledger->tree->count ? ledger->tree->nodes[line].parent : NO_SHARE;
}

static inline int
ledger_depth(const Ledger *ledger, int line)
{
	return line < ledger->tree->count ? ledger->tree->nodes[line].depth : 1;
}

static inline const char *
ledger_kind(const Ledger *ledger, int line)
{
	if (line >= ledger->tree->count)
		return "unknown";
	return share_is_leaf(ledger->tree, line) ? "leaf" : "branch";
}

static inline double
ledger_percent(const Ledger *ledger, int line)
{
	return line < ledger->tree->count ? ledger->tree->nodes[line].percent : 0;
}

/* A line's percent of `whole`. */
static inline double
ledger_pledge(const Ledger *ledger, int line, double whole)
{
	return proportion(whole, ledger_percent(ledger, line), 100);
}

/* The line that a ledger has for a name of another period, or -1. */
extern int line_named(const Ledger *ledger, const char *name);

/* The line that `other`, a ledger of the same tree, has for that one; or -1. */
extern int ledger_same_line(const Ledger *other, const Ledger *ledger, int line);

#endif
