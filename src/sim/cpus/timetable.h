/*
 * How many processors are held at each moment from now on. Every policy plans on this, and so does
 * cpu_snapshot. Times are in whatever unit the caller uses.
 */
#ifndef FAIRSHARE_SIM_CPUS_TIMETABLE_H
#define FAIRSHARE_SIM_CPUS_TIMETABLE_H

#include "common/memory.h"
#include "common/times.h"

typedef struct Timetable
{
	int64 now;
	int64 held;							/* now */
	VECTOR(struct TimetablePage) pages; /* the later changes, in order */
} Timetable;

#define EMPTY_TIMETABLE ((Timetable){.now = PG_INT64_MIN})

/* timetable_change, for a time to come and cpus other than 0. */
extern void timetable_change_later(Timetable *timetable, int64 time, int64 cpus);

/* From `time` on, hold this many more; or fewer, if it is negative. */
static inline void
timetable_change(Timetable *timetable, int64 time, int64 cpus)
{
	if (time <= timetable->now || cpus == 0)
		timetable->held += cpus;
	else
		timetable_change_later(timetable, time, cpus);
}

static inline void
timetable_hold(Timetable *timetable, int64 start, int64 end, int64 cpus)
{
	timetable_change(timetable, start, cpus);
	timetable_change(timetable, end, -cpus);
}

/* Let time pass. */
extern void timetable_advance(Timetable *timetable, int64 now);

typedef struct Opening
{
	int64 start;
	int64 held; /* at that moment */
} Opening;

/*
 * The earliest start from `from` on, such that at most `most` processors are held for `duration`.
 * Nothing from `until` on is looked at: it counts as free, and is the latest answer.
 */
extern Opening timetable_earliest(const Timetable *timetable, int64 from, int64 most,
								  int64 duration, int64 until);

#endif
