/*
 * A site's advance reservations: which nodes, or how many of their cpus, are set aside when and for whom.
 * Times are a run's seconds. reserved_room.h applies them to a job on a node.
 */
#ifndef FAIRSHARE_SIM_NODES_CALENDAR_H
#define FAIRSHARE_SIM_NODES_CALENDAR_H

#include "sim/nodes/cluster.h"
#include "sim/nodes/seconds.h"

typedef enum ReservationFlag
{
	FOR_MAINTENANCE = 1 << 0, /* it keeps out the jobs of other reservations too */
	MAY_OVERLAP = 1 << 1,	  /* only a maintenance keeps out its jobs */
	IS_FLEXIBLE = 1 << 2,	  /* its jobs may use other nodes and times too */
	IS_MAGNETIC = 1 << 3,	  /* a job that names none may run in it, if it ends in time */
	ON_ANY_NODES = 1 << 4,	  /* its jobs may use other nodes too, but must start within it */
	FLOATS = 1 << 5,		  /* it is always as far ahead as at the origin */
	LETS_GO_AT_END = 1 << 6,  /* after its end, its jobs wait like any other */
	IS_OUTAGE = 1 << 7,		  /* not one of Slurm's: the nodes fail without notice */
} ReservationFlag;

/* After which one may recur: a year. */
#define LONGEST_PERIOD ((int64) 366 * SECS_PER_DAY)

#define CACHED_REPEATS 8

/*
 * Slurm moves a daily or weekly reservation on by days of its wall clock, so that it keeps its time of day when summer
 * time begins or ends. Reading that clock is slow, so the repeats that were last needed are kept.
 */
typedef struct LocalRepeats
{
	pg_tz *zone;
	TimestampTz origin;
	struct
	{
		int64 number; /* from 1, or 0 in a free place */
		Window window;
	} cache[CACHED_REPEATS];
} LocalRepeats;

/* One element of the option. Those with the same name are one reservation. */
typedef struct Stretch
{
	const struct Reservation *reservation;
	Period given;
	Window first;		 /* that period in a run's seconds */
	int64 every;		 /* 0 if it does not recur */
	LocalRepeats *local; /* NULL unless it recurs by a zone's wall clock */
} Stretch;

typedef struct Reservation
{
	const char *name;
	int number;
	uint32 flags;
	int64 overrun;	  /* how long its jobs may outlast it */
	Strings accounts; /* these four say whom it attracts */
	Strings users;
	Strings qos;
	Strings partitions;
	uint64 *members; /* the nodes of all its stretches */
	VECTOR(const Stretch *) stretches;
	int64 last_end; /* NEVER if it recurs */
} Reservation;

/* A stretch on one of its nodes. */
typedef struct NodeStretch
{
	const Stretch *stretch;
	const Stretch *latest; /* of this and those before it, the last to be over */
	int64 cpus;			   /* 0 for the whole node */
} NodeStretch;

typedef struct NodeCalendar
{
	VECTOR(NodeStretch) list; /* by their first starts */
	bool has_parts;			  /* some hold only cpus of it */
} NodeCalendar;

typedef struct Calendar
{
	VECTOR(Stretch) stretches;
	VECTOR(Reservation *) reservations;
	VECTOR(const Reservation *) magnets;
	NameTable names; /* and ids; the payload is a pointer to the reservation */
	NodeCalendar *nodes;
	VECTOR(const Stretch *) recurring; /* but for those that float */
	VECTOR(int64) first_turns; /* in order: the first start and end of each that does not float */
	TimestampTz origin;		   /* of those seconds */
	int64 longest_period;	   /* 0 if none recurs */
	int64 settled;			   /* by then each has had its first end */
} Calendar;

/* From the option `reservations`; NULL if that is absent or empty. calendar_move must follow. */
extern Calendar *calendar_new(const Cluster *cluster, const JsonNode *option);

/* Count its seconds from this origin. */
extern void calendar_move(Calendar *calendar, TimestampTz origin);

/* Whether two nodes are in the same stretches, with as many cpus. `calendar` may be NULL. */
extern bool calendar_treats_alike(const Calendar *calendar, int a, int b);

/* By its name or id, or NULL. `calendar` may be NULL. */
extern const Reservation *calendar_find(const Calendar *calendar, Span name);

/* The first time after `time` at which one begins or ends, or NEVER. */
extern int64 calendar_next_turn(const Calendar *calendar, int64 time, bool with_repeats);

/* If nothing else changes after `time`, what has found no start before this never will. */
extern int64 calendar_horizon(const Calendar *calendar, int64 time);

/* Whether it is for all time ahead, as one that recurs or floats. */
static inline bool
stretch_is_endless(const Stretch *stretch)
{
	return stretch->every > 0 || (stretch->reservation->flags & FLOATS);
}

/* As stretch_window, for one with `local` and a time after its first end. */
extern Window stretch_local_window(const Stretch *stretch, int64 time);

/* Its first occurrence that ends after that time, as seen then. If there is none, both ends are NEVER. */
static inline Window
stretch_window(const Stretch *stretch, int64 time)
{
	Window first = stretch->first;
	int64 shift;

	if (stretch->reservation->flags & FLOATS)
		shift = time - Min(first.start, 0);
	else if (time < first.end)
		return first;
	else if (stretch->every == 0)
		return (Window){NEVER, NEVER};
	else if (stretch->local)
		return stretch_local_window(stretch, time);
	else
		shift = ((time - first.end) / stretch->every + 1) * stretch->every;
	return (Window){first.start + shift, first.end + shift};
}

/*
 * Of an endless one, by any of its windows: no gap between two is longer. A change of summer time may have
 * lengthened that window, and may lengthen a gap.
 */
static inline int64
stretch_longest_gap(const Stretch *stretch, Window window)
{
	int64 gap = stretch->every - (window.end - window.start);

	return stretch->local ? gap + 2 * SECS_PER_HOUR : gap;
}

/* The first time after that one at which it begins or ends, or NEVER. */
static inline int64
stretch_next_turn(const Stretch *stretch, int64 time)
{
	Window window = stretch_window(stretch, time);

	if (stretch->reservation->flags & FLOATS)
		return NEVER;
	return window.start > time ? window.start : window.end;
}

/* The earliest such occurrence among its stretches. */
extern Window reservation_window(const Reservation *reservation, int64 time);

#endif
