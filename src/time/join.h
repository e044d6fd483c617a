/*
 * The sum of timelines of several periods.
 *
 * Those of one period merge as they come. The periods are joined only at the end, when it is known that no
 * later row fills a gap. So neither the result nor an error depends on the order of the rows.
 */
#ifndef FAIRSHARE_TIME_JOIN_H
#define FAIRSHARE_TIME_JOIN_H

#include "time/timeline.h"

/* It keeps the memory context that it is created in. */
typedef struct TimelineParts TimelineParts;

extern void *parts_create(void);
extern void parts_add(TimelineParts *parts, const void *stored);

/* The timeline of the whole, with the cuts of all. The parts stay as they are. */
extern void *parts_join(const TimelineParts *parts);

/* As a text value, in which they travel between workers and servers: a timeline on each line. */
extern void *parts_flatten(void *parts);
extern void parts_merge(void *parts, const void *lines);

/*
 * An error if some time of `wanted` is in none of the periods, or if two of them overlap without being the same.
 * They are in the order of compare_periods, and each has some time in `wanted`.
 */
extern void check_cover_of(Period wanted, const Period *periods, int count);

/* For qsort, of periods or of structs that begin with one. */
extern int compare_periods(const void *a, const void *b);

#endif
