/* What a page about shares is made of, from an answer or from the arguments and options of share_page. */
#ifndef FAIRSHARE_PAGE_SUBJECT_H
#define FAIRSHARE_PAGE_SUBJECT_H

#include "job/use.h"
#include "page/division.h"
#include "page/frame.h"
#include "share/ledger.h"
#include "time/buckets.h"

/* No fewer than an answer can count. */
#define MAX_PAGE_RESOURCES 16

/* The name of a row is NULL for the jobs that have no share. These amounts are times hours. */
typedef struct ReportRow
{
	const char *name;
	double percent;
	double used;
	double pledged;
} ReportRow;

/* And these times seconds. */
typedef struct HistoryRow
{
	TimestampTz bucket;
	const char *name;
	double used;
	double pledged;
} HistoryRow;

typedef VECTOR(HistoryRow) HistoryRows;

/* Of the period that is compared, in amounts times hours. */
typedef struct PreviousRow
{
	const char *name;
	double used;
	bool was_at_top; /* it had no parent, and so gets a line even if the tree lacks it now */
} PreviousRow;

/* What a share's jobs used of what they held. */
typedef struct EfficiencyRow
{
	const char *name;
	UseFigures figures;
} EfficiencyRow;

/* Lengths of time are in seconds, and NaN where no job started. */
typedef struct PageWaits
{
	const char *name;
	double jobs;
	double mean;
	double median;
	double p95;
	double longest;
	double waiting;
} PageWaits;

/* The waits of one size or one bucket, or of both. */
typedef struct PageWaitPart
{
	int top;		  /* the share whose page it is for, or NO_SHARE */
	const char *size; /* "5 to 8 cores", or NULL */
	Period during;	  /* or empty */
	PageWaits waits;
} PageWaitPart;

typedef struct PageAlert
{
	const char *name;
	const char *message;
	double shortfall; /* only for their order; NaN if it is not known */
} PageAlert;

/* What is not known is NaN or NO_TIME. */
typedef struct PageGrant
{
	const char *name;
	const char *unit;
	double granted;
	double used;
	double committed;
	double remaining;
	double other;
	TimestampTz runs_out;
	Period valid;
	bool own; /* or else it is a branch's sum of the grants below it */
} PageGrant;

typedef struct PageResource
{
	const char *unit; /* GPUs, and GPU-hours */
	const char *unit_over_time;
	bool has_unit;			 /* the input names it */
	double capacity;		 /* a rate, or NaN */
	const ShareUsage *usage; /* either may be NULL */
	const void *timeline;

	/* Rows that replace what the tree gives. With both, and the use of all jobs, no timeline is needed. */
	VECTOR(ReportRow) report;
	HistoryRows history;
	bool has_history;
	double all_used;

	VECTOR(EfficiencyRow) efficiencies; /* of the shares that were measured */

	/* Of the period that is compared. */
	VECTOR(PreviousRow) previous;
	HistoryRows previous_history;
	double all_previous;

	bool is_of_today;  /* the capacity of the past is that of today's nodes */
	Division division; /* with a total of 0 if the nodes' past is not known */
} PageResource;

typedef struct PageSubject
{
	Frame frame;
	const ShareTree *tree;
	int count; /* of resources; 0 on a page of only waits or grants */
	PageResource resources[MAX_PAGE_RESOURCES];
	bool of_period;			  /* the figures are the timelines' hours, and not what is running */
	Period period;			  /* empty if there is none */
	Buckets buckets;		  /* of the timelines; none without them */
	Buckets uncut;			  /* the same without their cuts */
	Period compared;		  /* empty unless its use is known */
	Buckets compared_buckets; /* none if only the findings speak of it */
	JobStates states;
	int64 depth;			/* of the deepest shares that are shown */
	double fraction;		/* of its entitlement, below which a share is starved */
	int under;				/* the only share that is shown, with those below it; or NO_SHARE */
	int part;				/* of a document that joins several pages */
	int parts;				/* how many those are, if that is known */
	Strings charted;		/* the shares whose charts were asked for */
	TimestampTz budgets_at; /* or NO_TIME */
	bool has_alerts;		/* given, if only to say that there are none */
	bool may_lack_alerts;	/* so that having none says nothing */
	VECTOR(PageAlert) alerts;
	VECTOR(PageGrant) grants;
	VECTOR(PageWaits) waits;
	VECTOR(PageWaitPart) wait_parts;
	const PageWaits *all_waits; /* or NULL */
} PageSubject;

/* The arrays have a value for each resource, or are NULL. `options` may be NULL too. */
extern PageSubject subject_make(const ShareTree *tree, const ShareUsage *const *usage,
								const void *const *timelines, int count, const JsonNode *options);

static inline bool
subject_has_period(const PageSubject *subject)
{
	return !period_is_empty(subject->period);
}

/* Whether the tables and charts have the period that is compared. */
static inline bool
subject_shows_previous(const PageSubject *subject)
{
	return subject->compared_buckets.count > 0;
}

#endif
