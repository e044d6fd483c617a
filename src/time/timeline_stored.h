/* A timeline's stored form, as timeline.c writes it and timeline_stored.c reads it. */
#ifndef FAIRSHARE_TIME_TIMELINE_STORED_H
#define FAIRSHARE_TIME_TIMELINE_STORED_H

#include "time/timeline.h"

#define UNCUT_FORMAT 1

typedef struct StoredTimeline
{
	ValueHeader header;
	Period period;
	Interval width;
	int32 buckets;
	int32 shares;
	char rest[FLEXIBLE_ARRAY_MEMBER]; /* any edges, the zone, the shares */
} StoredTimeline;

StaticAssertDecl(offsetof(StoredTimeline, rest) == TIMELINE_HEAD_SIZE, "the head has another size");

#endif
