/* What is left of each share's grants at a moment, and when they run out. */
#ifndef FAIRSHARE_USAGE_BUDGET_H
#define FAIRSHARE_USAGE_BUDGET_H

#include "usage/history.h"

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

/* By line of the burn's ledger. What the timeline does not tell is NaN. */
typedef struct Budget
{
	Burn burn;
	Terms *terms;
} Budget;

/* `committed` and `options` may be NULL, and `lookback` is in seconds. */
extern Budget budget_make(const ShareTree *tree, const void *timeline, const ShareUsage *granted,
						  TimestampTz at, const ShareUsage *committed, double lookback,
						  const JsonNode *options);

#endif
