/*
 * Limits on running jobs: which a job is under, and how much of each is used.
 *
 * A limit compares the running jobs and this one, and may be reached exactly. A job counts for
 * what it is allotted, such as all the cpus of an exclusive node. Jobs that a limit counts
 * together share a counter, and each job has a list of checks against its counters.
 */
#ifndef FAIRSHARE_SIM_NODES_LIMIT_CHECKS_H
#define FAIRSHARE_SIM_NODES_LIMIT_CHECKS_H

#include "sim/nodes/nodes.h"

typedef struct CountedNode
{
	int32 node;
	int32 jobs;
} CountedNode;

/* One limit, for one share, QOS, user or account. */
typedef struct LimitCounter
{
	const JobLimit *limit;
	const QosSettings *qos; /* that sets it, or NULL for a share */
	const char *whose;		/* NULL for all of a QOS */
	double used;			/* for minutes left, the sum of the amounts alone */
	double used_until;		/* the sum of each amount times its end */
	double booked;			/* during a pass, and from when */
	int64 booked_from;
	bool counts_nodes;		   /* each once, however many jobs are on it */
	VECTOR(CountedNode) nodes; /* in order */
} LimitCounter;

/* Only a share's GrpTRES and MaxTRES do. */
static inline bool
counter_takes_limit_factor(const LimitCounter *counter)
{
	return counter->qos == NULL &&
		   (counter->limit->kind == LIMIT_HELD || counter->limit->kind == LIMIT_PER_JOB);
}

/* One limit as it bears on a job. */
typedef struct LimitCheck
{
	LimitCounter *counter;
	bool enforced;				  /* a job counts also in a limit that a QOS overrides for it */
	double allowed;				  /* the limit's amount, times any LimitFactor */
	const QosSettings *scaled_by; /* that has this factor, or NULL */
	double usage_factor;		  /* of the job's QOS, in a limit on time */
	bool is_safe; /* that applies to the request too, and not only once the job runs */
} LimitCheck;

typedef VECTOR(LimitCheck) LimitChecks;

/* Whose job it is. All but the lineage may be NULL. */
typedef struct Holder
{
	Strings lineage; /* its share, and each above that */
	const char *account;
	const char *owner;
	QosOrder qos;
	const QosSettings *own_qos; /* of those, the job's */
} Holder;

typedef struct Limits Limits;

/* NULL if the settings have none. */
extern Limits *limits_new(const Settings *settings);

/* Make it as if nothing ran. */
extern void limits_clear(Limits *limits);

/* Those of the holder, whom `key` identifies; NULL if there are none. */
extern const LimitChecks *limits_of(Limits *limits, Span key, const Holder *holder);

/* What a job counts for in each check. */
extern void checks_measure(const LimitChecks *checks, const Resources *value, int64 duration,
						   double *amounts);

/* A job that is not charged for its time is not held back by that of others. */
static inline double
check_used(const LimitCheck *check, int64 now)
{
	const LimitCounter *counter = check->counter;

	if (counter->limit->kind != LIMIT_MINUTES_LEFT)
		return counter->used;
	if (check->usage_factor == 0)
		return 0;
	return (counter->used_until - counter->used * (double) now) / SECS_PER_MINUTE;
}

/* A limit that a job would exceed, and what the job counts for in it. */
typedef struct Breach
{
	const LimitCounter *counter; /* NULL if there is none */
	double amount;
	const LimitCheck *check;
} Breach;

/* What a job does not ask for does not stop it, even if others have more than is allowed. */
static inline bool
check_is_breached(const LimitCheck *check, double amount, int64 now)
{
	return check->enforced && amount > 0 && check_used(check, now) + amount > check->allowed;
}

/* The first limit that these amounts would exceed, on nodes that are not counted yet. */
static inline Breach
checks_breach(const LimitChecks *checks, const double *amounts, int64 now)
{
	for (int i = 0; i < checks->count; i++)
		if (check_is_breached(&checks->items[i], amounts[i], now))
			return (Breach){checks->items[i].counter, amounts[i], &checks->items[i]};
	return (Breach){0};
}

/* The same on these allotments, which may be NULL. */
extern Breach checks_breach_on(const LimitChecks *checks, const double *amounts,
							   const Allotment *allotments, int64 now);

/* The same if nothing else ran. */
extern Breach checks_breach_alone(const LimitChecks *checks, const double *amounts);

/* A job of that duration runs until `end`; with a sign of -1, no longer. */
extern void checks_charge(const LimitChecks *checks, const double *amounts,
						  const Allotment *allotments, int64 duration, int64 end, int sign);

/* Set a booked job's amounts aside; and with NEVER, all that is set aside in its counters free again. */
extern void checks_book(const LimitChecks *checks, const double *amounts, int64 start);

/* Whether a job that ran from now until `end` would take what is set aside. */
extern bool checks_take_booked(const LimitChecks *checks, const double *amounts, int64 end);

/* The longest time limit that they allow, or NO_DURATION. */
extern int64 checks_longest(const LimitChecks *checks);

#endif
