/*
 * The grants set against the jobs, for `budget` and for the pages of `report` and `history`.
 *
 * study_needs adds what the grants need, and study_open opens them: for the topic BUDGET, and for the other
 * two if the option `format` is html. Both also refuse the options about grants where those have no effect.
 */
#ifndef FAIRSHARE_ANSWER_BUDGETS_H
#define FAIRSHARE_ANSWER_BUDGETS_H

#include "answer/output/reply.h"
#include "answer/study.h"
#include "budget/grants.h"

/* Of one share in one resource. Amounts are times hours, and NaN where there is none or it is not known. */
typedef struct BudgetRow
{
	int line; /* of the ledger */
	const Counted *resource;
	double granted;
	double used;
	double committed;
	double remaining;
	double rate;
	double other;
	TimestampTz runs_out; /* infinity for never */
	Period dates;
	TimestampTz since;	  /* the start of the usage that bears on them */
	bool own;			  /* or else it is the sum of its children's */
	const Grants *grants; /* its own, as those of a Budget */
} BudgetRow;

typedef struct Budgets
{
	TimestampTz at;			/* the present, or the end of a page's period */
	const Ledger *ledger;	/* the tree of that moment, and the grants' shares that it lacks */
	VECTOR(BudgetRow) rows; /* in the order of the tree, whatever `under` and `depth` say */
} Budgets;

/*
 * NULL if a page has no grants to show. It makes its own passes over the jobs, and gives the caveats that are
 * due. A page of another topic calls it after its own surveys. For BUDGET it is all that follows study_open,
 * and sets the study's `tree`, `groups` and `whole`.
 */
extern const Budgets *budgets_find(Study *study);

/* After that: the study's tree, with how many kinds of jobs count at or below each line (strays.c). */
extern Ledger *ledger_of_jobs(const Study *study);

#endif
