/*
 * Usage: an exact sum and a row count for each share and status.
 *
 * Stored, it is the statuses, then each share: its name, the number of its statuses, and for each
 * of those its position, the count and the packed sum. Both are in byte order, with NULL last.
 * A difference may have negative counts. An entry with neither jobs nor an amount is never stored.
 */
#ifndef FAIRSHARE_SHARE_USAGE_H
#define FAIRSHARE_SHARE_USAGE_H

#include "common/exact_sum.h"
#include "common/text.h"
#include "common/value.h"

/* The status of rows from the two-argument aggregate. */
#define DEFAULT_STATUS "executing"

typedef struct ShareUsage
{
	ValueHeader header;
	int32 statuses;
	char entries[FLEXIBLE_ARRAY_MEMBER];
} ShareUsage;

extern const ValueType share_usage_type;

/* A place in a stored value, and what was last read there. The names end in a zero byte. */
typedef struct UsageCursor
{
	const char *next;
	const char *end;
	Span *statuses;
	Span share;
	int32 unread; /* of this share's statuses */
	int32 status; /* a position in statuses */
	int64 jobs;
	ExactSum amount;
} UsageCursor;

/* Read every status of a share before the next share. */
extern UsageCursor usage_cursor(const ShareUsage *usage);
extern bool usage_next_share(UsageCursor *cursor);
extern bool usage_next_status(UsageCursor *cursor);

/* The form in which usage is added up. It keeps the memory context that it was created in. */
typedef struct UsageState UsageState;

extern void *usage_create(void);
extern void usage_add(UsageState *state, Span share, Span status, double amount);
extern void usage_merge(void *state, const void *usage);
extern void usage_subtract(UsageState *state, const ShareUsage *usage);
extern void *usage_flatten(void *state);

/* Add a whole entry; returns false if the state had one for this share and status. */
extern bool usage_add_entry(UsageState *state, Span share, Span status, const ExactSum *amount,
							int64 jobs);

#endif
