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

/* What does not depend on usage, for working the factors out again and again. */
typedef struct Factoring Factoring;

extern Factoring *factoring_new(const ShareTree *tree, FactorAlgorithm algorithm, double dampening);

/* Of lines that have each share's usage, with all below it, set at least the factors. */
extern void factoring_update(Factoring *factoring, ShareFactor *lines, double total);

#endif
