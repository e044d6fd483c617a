/* A timeline in slices, each within one stretch and booked on the tree of that time. */
#ifndef FAIRSHARE_TIME_SLICES_H
#define FAIRSHARE_TIME_SLICES_H

#include "time/stretches.h"
#include "job/record.h"
#include "share/ledger.h"
#include "time/timeline.h"

/* A timeline's name for all that job_share goes by, so that a job is charged only when the tree is known. */
extern Span job_names_joined(const JobRecord *job);

/* The same, but the plain share if the job has no other name. */
extern Span job_names_brief(const JobRecord *job);

/* And back. Of a plain name it sets only the share, and returns false. */
extern bool job_names_split(Span joined, JobRecord *job);

/* The lines of a ledger that count. */
typedef struct ShareRange
{
	int first;
	int end;
} ShareRange;

/* Those of a share's subtree, and none if the tree lacks it. For no name, all of the tree. */
extern ShareRange range_under(const ShareTree *tree, Span under);

typedef struct Slices
{
	Period during;
	Ledger *ledger;	   /* one column: each line's own rate times microseconds */
	Period bucket;	   /* that the slice lies in */
	bool lists_idle;   /* a name that the tree lacks has a line even where it used nothing */
	MemoryContext own; /* of the slice */

	/* If the caller names a share here, a slice costs only its subtree. No other line is booked. */
	Span under;
	ShareRange range;
	ExactSum others; /* what those would have */

	Stretches *stretches;
	Timeline timeline;
	Buckets buckets;
	int step;		 /* the timeline's next bucket */
	JobRecord *jobs; /* by name of the timeline; of a plain name, only the share */
	bool *is_plain;
	ExactSum *amounts; /* likewise, in the step before */
	int *shares;	   /* likewise: that of the stretch's tree, once it is looked up */
	MemoryContext of_stretch;
} Slices;

/* Unless `by_bucket`, the whole period is one bucket. */
extern Slices *slices_begin(const DatedShares *shares, const void *timeline, bool by_bucket);

/* The same where each name of the timeline stands for one of these jobs. */
extern Slices *slices_of_jobs(const DatedShares *shares, Timeline timeline, JobRecord *jobs,
							  bool by_bucket);

extern bool slices_next(Slices *slices);

#endif
