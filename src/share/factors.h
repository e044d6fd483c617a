/* Slurm's fair-share arithmetic: the columns of sshare. */
#ifndef FAIRSHARE_SHARE_FACTORS_H
#define FAIRSHARE_SHARE_FACTORS_H

#include "share/families.h"
#include "share/ledger.h"

typedef enum FactorAlgorithm
{
	FAIR_TREE,
	CLASSIC,
	DEPTH_OBLIVIOUS,
} FactorAlgorithm;

/* NaN where sshare prints nothing. */
typedef struct ShareFactor
{
	double norm_shares;
	double raw_usage;
	double norm_usage;
	double effective_usage;
	double level_fs;
	double factor;
} ShareFactor;

typedef struct ShareFactors
{
	Ledger *ledger; /* its sums are dropped */
	ShareFactor *lines;
} ShareFactors;

extern ShareFactors share_factors_make(const ShareTree *tree, const ShareUsage *usage,
									   FactorAlgorithm algorithm, double dampening);

static inline ShareFactor
share_factor_of_usage(double usage)
{
	return (ShareFactor){NAN, usage, NAN, NAN, NAN, NAN};
}

/* By enough to show in three decimals. */
static inline bool
factors_differ(double a, double b)
{
	return fabs(a - b) >= 0.001;
}

/* share_factors_make for lines that have each share's usage, with all below it. */
extern void share_factors_fill(const ShareTree *tree, ShareFactor *lines, double total,
							   FactorAlgorithm algorithm, double dampening);

#endif
