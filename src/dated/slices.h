/* A timeline in slices, each within one stretch and booked on the tree of that time. */
#ifndef FAIRSHARE_DATED_SLICES_H
#define FAIRSHARE_DATED_SLICES_H

#include "dated/stretches.h"
#include "job/record.h"
#include "share/ledger.h"
#include "usage/timeline.h"

/* A timeline's name for all that job_share goes by, so that a job is charged only when the tree is known. */
extern Span job_names_joined(const JobRecord *job);

typedef struct Slices
{
	Period during;
	Ledger *ledger;	   /* one column: each line's own rate times microseconds */
	Period bucket;	   /* that the slice lies in */
	MemoryContext own; /* of the slice */

	Stretches *stretches;
	Timeline timeline;
	Buckets buckets;
	int step;		 /* the timeline's next bucket */
	JobRecord *jobs; /* by name of the timeline; of a plain name, only the share */
	bool *is_job;
	ExactSum *amounts; /* likewise, in the step before */
} Slices;

/* Unless `by_bucket`, the whole period is one bucket. */
extern Slices *slices_begin(const DatedShares *shares, const void *timeline, bool by_bucket);
extern bool slices_next(Slices *slices);

#endif
