/* What is left of each share's grants at a moment, and when they run out. */
#ifndef FAIRSHARE_BUDGET_BUDGET_H
#define FAIRSHARE_BUDGET_BUDGET_H

#include "budget/curves.h"
#include "budget/grants.h"

/* Which grants a line's figures are of. It shows those of the highest stage that it has. */
typedef enum GrantStage
{
	NO_GRANT,
	GRANT_COMING,
	GRANT_ENDED,
	GRANT_IN_FORCE,
} GrantStage;

typedef struct Terms
{
	GrantStage stage;
	bool own;		   /* or else they are its children's */
	Period dates;	   /* from their first start to their last end */
	TimestampTz since; /* the start of the usage that bears on them */
} Terms;

typedef struct BudgetInput
{
	const ShareTree *tree;
	Timeline timeline;
	const ShareUsage *granted;
	TimestampTz at;
	const ShareUsage *committed; /* or NULL */
	double lookback;			 /* in seconds */
	const JsonNode *options;	 /* or NULL */

	/* Where usage decays, as Slurm's may: its half-life in seconds, and what is left of it at `at`. */
	double half_life;
	const ShareUsage *decayed;

	DatedGrants listed; /* if `granted` is NULL */
	bool is_rolled_up;	/* all usage of a share includes that of those below it already */
	Closeups closeups;
} BudgetInput;

/* The arrays are by line of the ledger. What is not granted, or not known, is NaN. */
typedef struct Budget
{
	Ledger *ledger;
	Terms *terms;
	const Grants
		*grants; /* a line's own; one that ends before `runs_out` has the `left` of its end */
	double *granted;
	double *used;
	double *committed;
	double *remaining;
	double *rate;
	TimestampTz *runs_out; /* infinity for never */
	double *other;		   /* beside a sum of grants: what else was used below it in their time */
} Budget;

extern Budget budget_make(BudgetInput *input);

#endif
