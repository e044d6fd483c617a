/* Which limits a job is under, and how much of each is used. docs/schedule-rules.md has the rules. */
#ifndef FAIRSHARE_SIM_NODES_METERS_H
#define FAIRSHARE_SIM_NODES_METERS_H

#include "sim/nodes/settings.h"

/* One limit, for one share, QOS, user or account. */
typedef struct Meter
{
	const JobLimit *limit;
	const QosSettings *qos; /* that sets it, or NULL for a share */
	const char *whose;		/* NULL for all of a QOS */
	double used;
	double used_until; /* the sum of each amount times its end */
	double booked;	   /* during a pass, and from when */
	int64 booked_from;
} Meter;

typedef struct Check
{
	Meter *meter;
	bool enforced; /* a job counts also in a limit that a QOS overrides for it */
} Check;

typedef VECTOR(Check) Checks;

/* Whose job it is. All but the line may be NULL. */
typedef struct Holder
{
	Strings line; /* its share, and each above that */
	const char *account;
	const char *owner;
	const QosSettings *qos[2]; /* the one whose limits go first, and the other */
} Holder;

typedef struct Limits Limits;

/* NULL if the settings have none. */
extern Limits *limits_new(const Settings *settings);

/* Make it as if nothing ran. */
extern void limits_clear(Limits *limits);

/* Those of the holder, whom `key` identifies; NULL if there are none. */
extern const Checks *limits_of(Limits *limits, Span key, const Holder *holder);

/* What a job counts for in each check. */
extern void checks_measure(const Checks *checks, const Resources *value, int64 duration,
						   double *amounts);

static inline double
meter_used(const Meter *meter, int64 now)
{
	if (meter->limit->kind == LIMIT_MINUTES_LEFT)
		return (meter->used_until - meter->used * (double) now) / SECS_PER_MINUTE;
	return meter->used;
}

typedef struct Breach
{
	const Meter *meter; /* NULL if there is none */
	double amount;
} Breach;

/* The first limit that these amounts would exceed. */
static inline Breach
checks_breach(const Checks *checks, const double *amounts, int64 now)
{
	for (int i = 0; i < checks->count; i++)
	{
		const Meter *meter = checks->items[i].meter;

		if (checks->items[i].enforced && meter_used(meter, now) + amounts[i] > meter->limit->amount)
			return (Breach){meter, amounts[i]};
	}
	return (Breach){0};
}

/* The same if nothing else ran. */
extern Breach checks_breach_alone(const Checks *checks, const double *amounts);

/* A job of that duration runs until `end`; with a sign of -1, no longer. */
extern void checks_charge(const Checks *checks, const double *amounts, int64 duration, int64 end,
						  int sign);

/* Set a booked job's amounts aside; and with NEVER, all that is set aside in its meters free again. */
extern void checks_book(const Checks *checks, const double *amounts, int64 start);
extern bool checks_take_booked(const Checks *checks, const double *amounts, int64 end);

/* The longest time limit that they allow, or NO_DURATION. */
extern int64 checks_longest(const Checks *checks);

#endif
