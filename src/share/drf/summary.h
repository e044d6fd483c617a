/*
 * share_resources: for each share and kind of job, a row count and an exact sum of each resource.
 * A kind is a status and the set of resources that its jobs use.
 *
 * Stored, it is the kinds, then each share: its name, the number of its kinds, and for each of those
 * its position, the count and the packed sums. Sums are in a resource's units: bytes or thousandths.
 */
#ifndef FAIRSHARE_SHARE_DRF_SUMMARY_H
#define FAIRSHARE_SHARE_DRF_SUMMARY_H

#include "common/exact_sum.h"
#include "resource/resources.h"

typedef struct ShareResources
{
	ValueHeader header;
	int32 kinds;
	char entries[FLEXIBLE_ARRAY_MEMBER];
} ShareResources;

extern const ValueType share_resources_type;

typedef struct JobKind
{
	Span status;
	Strings resources; /* in byte order */
} JobKind;

/* A place in a stored value, and what was last read there. A share's kinds come by status. */
typedef struct SummaryCursor
{
	const char *next;
	const char *end;
	JobKind *kinds;
	Span share;
	int32 unread; /* of this share's kinds */
	int32 kind;
	int64 jobs;
	ExactSum *sums; /* by the kind's resources */
} SummaryCursor;

/* Read every kind of a share before the next share. */
extern SummaryCursor summary_cursor(const ShareResources *summary);
extern bool summary_next_share(SummaryCursor *cursor);
extern bool summary_next_kind(SummaryCursor *cursor);

/* A sum in bytes or whole units. */
static inline double
resource_sum_round(const char *resource, const ExactSum *sum)
{
	return exact_quotient(sum, resource_is_size(resource) ? 1 : MILLI);
}

/* The form in which it is added up. It keeps the memory context that it was created in. */
typedef struct ResourceSums ResourceSums;

extern void *sums_create(void);
extern void sums_merge(void *state, const void *summary);
extern void *sums_flatten(void *state);

/* A job that has only core resources, with no factor; and any job, whose value may be NULL. */
extern void sums_add_plain(ResourceSums *state, Span share, Span status, const int64 *core);
extern void sums_add(ResourceSums *state, Span share, Span status, const Resources *value,
					 double factor);

/* Add a whole entry; returns false if the state had one for this share and kind. */
extern bool sums_add_entry(ResourceSums *state, Span share, const JobKind *kind,
						   const ExactSum *sums, int64 jobs);

#endif
