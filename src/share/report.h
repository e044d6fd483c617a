/* The share report: use against pledge at every level, and who goes next. */
#ifndef FAIRSHARE_SHARE_REPORT_H
#define FAIRSHARE_SHARE_REPORT_H

#include "share/families.h"
#include "share/ledger.h"

/* The arrays are by line of the ledger. */
typedef struct ShareReport
{
	Ledger *ledger;
	int *order;
	double *executing;
	double *queued;
	double *other;
	double *pledged;
	int *rank; /* 0 for none */
} ShareReport;

/* `capacity` is NaN and `pledges` NULL where not given. */
extern ShareReport share_report_make(const ShareTree *tree, const ShareUsage *usage,
									 double capacity, const ShareUsage *pledges,
									 const JobStates *states);

/* used / pledged; NaN if nothing was pledged. */
static inline double
share_ratio(double used, double pledged)
{
	return pledged == 0 ? NAN : used / pledged;
}

typedef enum RankClass
{
	RANK_INHERITING,
	RANK_COMPETING,
	RANK_UNPLEDGED,
} RankClass;

/* Siblings go next by class, then by what they use over their weight or pledge, then by name. */
typedef struct RankKey
{
	RankClass class;
	double quotient;
	const char *name;
} RankKey;

extern RankKey share_rank_key(const ShareTree *tree, int share, double used, double divisor);
extern int share_rank_compare(const RankKey *a, const RankKey *b);

/* Rank the leaves from 1 by `used` over `pledged` or, if that is NULL, over weight. */
extern void share_rank(ShareFamilies *families, const double *used, const double *pledged,
					   int *rank);

/* The first `count` lines in the report's order, as text (chart.c). */
typedef void (*ChartWriter)(const char *line, void *state);
extern void share_chart_draw(const ShareReport *report, int count, ChartWriter write, void *state);

#endif
