/*
 * Usage: an exact sum and a row count for each share and status.
 *
 * Stored, it is a sequence of entries in key order: the key's length, the key, the count and the
 * packed sum. A key is the share and then the status, each as a tag byte, its text and a zero byte,
 * so that byte order is by share, then status, with NULLs last.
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
	char entries[FLEXIBLE_ARRAY_MEMBER];
} ShareUsage;

extern const ValueType share_usage_type;

/* A place in a stored value, and the entry that was last read there. */
typedef struct UsageCursor
{
	const char *next;
	const char *end;
	Span key;
	Span share; /* these two end in a zero byte */
	Span status;
	int64 jobs;
	ExactSum amount;
} UsageCursor;

extern UsageCursor usage_cursor(const ShareUsage *usage);
extern bool usage_next(UsageCursor *cursor);

/* The form in which usage is added up. It keeps the memory context that it was created in. */
typedef struct UsageState UsageState;

extern void *usage_create(void);
extern void usage_add(UsageState *state, Span share, Span status, double amount);
extern void usage_merge(void *state, const void *usage);
extern void *usage_flatten(void *state);

/* Add a whole entry; returns false if the state had one for this share and status. */
extern bool usage_add_entry(UsageState *state, Span share, Span status, const ExactSum *amount,
							int64 jobs);

#endif
