/* How the shares of one group of jobs stand in each resource, at present or over a period. */
#ifndef FAIRSHARE_ANSWER_STANDINGS_H
#define FAIRSHARE_ANSWER_STANDINGS_H

#include "answer/lines.h"
#include "answer/reserved.h"
#include "time/tally.h"
#include "share/drf/books.h"

/* Of a share in one resource, when several are compared. In the resource's unit, and NaN where there is none. */
typedef struct ResourceStanding
{
	double borrowed;
	double available;
	double entitled;
	double owed;
	double reclaim;
} ResourceStanding;

/* Of a share in all of them. */
typedef struct DominantStanding
{
	const char *dominant; /* or NULL */
	double dominant_share;
	double level;
	double weighted_share; /* which breaks ties of levels */
} DominantStanding;

/* The arrays are by line of the listing's ledger. Those of the last two are NULL for one resource. */
typedef struct Standings
{
	Capacities capacities;
	Listing listing;
	DatedReport reports[MAX_COUNTED]; /* by the lines of their own ledgers */
	Reserved reserved;
	ShareReport reserved_by_share[MAX_COUNTED]; /* as `executing`; no ledger if not known */
	const ShareReport *previous[MAX_COUNTED];	/* NULL if not known */
	int *ranks;
	ResourceStanding *claims[MAX_COUNTED];
	DominantStanding *positions;
} Standings;

extern Standings *standings_at_present(const Study *study, const JobGroup *group);
extern Standings *standings_over_period(const Study *study, const JobGroup *group);

/* Whether jobs ran while their share was not in the tree. */
extern void check_use_outside(const Study *study, const DatedReport *dated);

/* The books of the resources that are compared, where a blocked job is not queued. */
extern Books books_at_present(const Study *study, JobGroup group, const Capacities *capacities,
							  BooksPurpose purpose);

/* Those of one resource alone, under this name. `capacity` may be NaN. */
extern Books books_of_usage(const ShareTree *tree, const ShareUsage *usage, const Counted *resource,
							const char *name, double capacity, const JobStates *states,
							BooksPurpose purpose);

/* The statuses of the question, with blocked jobs among those that are queued. */
extern JobStates states_with_blocked(const Question *question);

#endif
