/* A share's grants, each with its dates, and which of them pays for what is used. */
#ifndef FAIRSHARE_BUDGET_GRANTS_H
#define FAIRSHARE_BUDGET_GRANTS_H

#include "common/times.h"
#include "share/ledger.h"

#define MAX_SHARE_GRANTS 10000

#define NO_DATES ((Period){DT_NOBEGIN, DT_NOEND})

typedef struct Grant
{
	Period dates;
	ExactSum amount;
	double left;	  /* below 0 if it is overdrawn */
	double unused;	  /* what was left at the budget's moment, if its share's were not used up */
	double remaining; /* and after what is committed */
	bool shown;		  /* its share's figures are of it */
} Grant;

/* In order of their ends, and then of their starts. No two have the same dates. */
typedef VECTOR(Grant) Grants;

/* A grant as it is given. The amount is finite and not negative. */
typedef struct DatedGrant
{
	Span share;
	Period dates;
	double amount;
	int record; /* its place in the input */
} DatedGrant;

typedef VECTOR(DatedGrant) DatedGrants;

/* By line of the ledger, in which each of their shares has one. */
extern Grants *grants_listed(Ledger *ledger, DatedGrants listed);

/* By line of the ledger, in which each share of `granted` has one. `options` may be NULL. */
extern Grants *grants_by_line(Ledger *ledger, const ShareUsage *granted, const JsonNode *options);

/* The first start or end after `time`, or else infinity. */
extern TimestampTz grants_next_change(const Grants *grants, TimestampTz time);

/* What is left of those that are in force from `time` on. */
extern double grants_left(const Grants *grants, TimestampTz time);

/*
 * Charge an amount to those: first to the one that ends first, and any excess to the last. Returns
 * the part that went to grants which are not shown.
 */
extern double grants_charge(const Grants *grants, TimestampTz time, double amount);

#endif
