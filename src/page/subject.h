/* What a page about shares is made of, from the arguments and options of share_page. */
#ifndef FAIRSHARE_PAGE_SUBJECT_H
#define FAIRSHARE_PAGE_SUBJECT_H

#include "page/given.h"
#include "share/ledger.h"
#include "time/buckets.h"

#define MAX_PAGE_RESOURCES 16

typedef struct PageResource
{
	const char *unit; /* GPUs, and GPU-hours */
	const char *unit_over_time;
	bool has_unit;
	double capacity;		 /* a rate, or NaN */
	const ShareUsage *usage; /* either may be NULL */
	const void *timeline;
	const JsonNode *report; /* rows that replace what the tree gives, or NULL */
	const JsonNode *history;
} PageResource;

typedef struct Subject
{
	Frame frame;
	const ShareTree *tree;
	int count;
	PageResource resources[MAX_PAGE_RESOURCES];
	bool of_period;	 /* the figures are the timelines' hours, and not what is running */
	Period period;	 /* empty if there is none */
	Buckets buckets; /* of the timelines; none without them */
	JobStates states;
	int64 depth;
	double fraction;
	int under; /* the only share that is shown, with those below it; or NO_SHARE */
	int part;  /* of a document that joins several pages */
	Strings charted;
	TimestampTz budgets_at; /* or NO_TIME */
	bool has_alerts;		/* given, if only to say that there are none */

	/* The first row of each, or NULL */
	const JsonNode *alerts;
	const JsonNode *budgets;
	const JsonNode *waits;
	const JsonNode *all_waits;
} Subject;

/* The arrays have a value for each resource, or are NULL. `options` may be NULL too. */
extern Subject subject_make(const ShareTree *tree, const ShareUsage *const *usage,
							const void *const *timelines, int count, const JsonNode *options);

static inline bool
subject_has_period(const Subject *subject)
{
	return subject->period.start < subject->period.end;
}

#endif
