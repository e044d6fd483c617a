/*
 * Licences: counts for the whole cluster, of which a job holds some while it runs.
 *
 * They go in the order of the line. A job that finds too few holds nobody up, unless the site
 * books licences (licence_bookings.c). Of alternatives, as in a:2|b, a job takes the first that is
 * free.
 */
#ifndef FAIRSHARE_SIM_NODES_LICENCES_H
#define FAIRSHARE_SIM_NODES_LICENCES_H

#include "sim/nodes/details.h"
#include "sim/nodes/settings.h"

typedef struct Licences Licences;

typedef struct LicenceNeed
{
	const char *name;
	int64 count;
	struct Licence *licence; /* NULL if its total is not known, and it is taken to be free */
} LicenceNeed;

/* Jobs that ask for the same share one. */
typedef struct LicenceAsk
{
	VECTOR(LicenceNeed) needs;
	bool takes_any;		 /* one of them is enough */
	bool in_reservation; /* so it may have those that are reserved */
	bool has_unknown;	 /* the total of one is not known */
} LicenceAsk;

/* Which need of its ask a job meets: a position, or this. */
#define ALL_NEEDS (-1)

extern Licences *licences_new(const Settings *settings);

/* For a new run: nothing is held. */
extern void licences_clear(Licences *licences);

/* Once a given state's running jobs hold theirs: what else the settings call used or reserved is not to be had. */
extern void licences_heed_present(Licences *licences);

/* The moment is no longer that of the settings, so the above does nothing. */
extern void licences_leave_present(Licences *licences);

/* Those of the details, or else of the request. NULL if it asks for none. */
extern const LicenceAsk *licences_asked(Licences *licences, const CommonDetails *details,
										const Resources *request);

/* Whether there are enough in all, and whether enough are free now but for the bookings. */
extern bool licences_could_suffice(const LicenceAsk *ask);
extern bool licences_are_free(const LicenceAsk *ask);

/* The first time from `from` on at which they are free for that long, or NEVER; and which it would take. */
extern int64 licences_earliest(const LicenceAsk *ask, int64 from, int64 duration, int *taken);

/* Which a job takes that runs from now. */
extern int licences_choose(const LicenceAsk *ask, int64 now, int64 duration);

/* A job holds them until `end`, or they are booked for it; with a sign of -1, no longer. */
extern void licences_hold(const LicenceAsk *ask, int taken, int64 end, int sign);
extern void licences_book(const LicenceAsk *ask, int taken, int64 start, int64 end, int sign);

/* Why a job cannot have them now, in sentences. */
extern const char *licences_in_words(const LicenceAsk *ask);

#endif
