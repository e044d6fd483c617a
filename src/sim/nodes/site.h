/*
 * The arguments of a scheduling function, opened once for any number of runs, and the warnings
 * that those runs gather.
 */
#ifndef FAIRSHARE_SIM_NODES_SITE_H
#define FAIRSHARE_SIM_NODES_SITE_H

#include "sim/nodes/cluster.h"
#include "sim/nodes/jobs.h"
#include "sim/nodes/licences.h"
#include "sim/nodes/limit_checks.h"
#include "sim/nodes/seconds.h"

/* What is odd about some jobs, but no reason to stop. Each kind gets one warning. */
typedef enum SiteOddity
{
	ODD_UNKNOWN_NODE,
	ODD_OVERFILLS,
	ODD_UNPLACED,
	ODD_NO_SIZE,
	ODD_OUTLIVED,
	ODD_NO_LIMIT,
	ODD_NO_SHARE,
	ODD_RESERVATION,
	ODD_HETEROGENEOUS,
	ODD_MCS,
	ODD_CLUSTER_WIDE,
	SITE_ODDITIES,
} SiteOddity;

/* Those after ODD_NO_SHARE, a bit each: what a waiting job asks for, and a plan does not model. */
#define UNMODELLED_ODDITIES (PG_UINT32_MAX << (ODD_NO_SHARE + 1))

/* What the tree and the options say of one share of the set. */
typedef struct SiteShare
{
	int place;			 /* in the tree, or NO_SHARE */
	Strings lineage;	 /* its name, and that of each share above it */
	const char *account; /* its name up to the first slash */
	int64 priority;
	const char *default_qos;
} SiteShare;

typedef struct Site
{
	const Pool *pool;
	const JobSet *set;
	const ShareTree *tree;	 /* this and the next may be NULL */
	const ShareUsage *usage; /* at the origin */
	Settings settings;
	TimestampTz origin; /* a run counts whole seconds from this */
	Cluster *cluster;
	SiteShare *shares;
	Limits *limits;
	Licences *licences;
	double largest[TERMS]; /* of the priorities that are set */
	double *past_usage;	   /* by share of the tree, once it is known */

	/* Likewise, that of past jobs which the set lacks, as it was at that time; or NULL. */
	const double *older_usage;
	TimestampTz older_at;

	struct Checked *checked; /* reported.c's */
	MemoryContext context;
	MemoryContext scratch; /* for one job at a time */
	pg_tz *zone;		   /* of the times in sentences; NULL for UTC */

	/* By job of the set: the second before which it does not start. May be NULL. */
	int64 *held_until;

	bool has_tenants;		  /* some jobs keep their nodes for their owners */
	uint32 unsaid;			  /* the oddities that get no warning, a bit each */
	bool lacks_limit_factors; /* its list of QOS has no such column */
	bool is_quiet;			  /* it takes no notes, and gives no warnings */
	bool is_discreet;		  /* its sentences are for one share, and must not name another */
	void (*warn)(void *listener, const char *message); /* it gets the warnings, if it is set */
	void *listener;
	struct
	{
		int64 count;
		const char *first;
	} oddities[SITE_ODDITIES];
} Site;

extern Site *site_open(const Pool *pool, const ScheduleJobs *jobs, const ShareTree *tree,
					   const ShareUsage *usage, const JsonNode *options, TimestampTz origin);

/* A copy to move into the past. It lacks what only the present tells: usage, licences in use, and the scheduler's word. */
extern Site *site_for_past(const Site *site);

extern void site_move(Site *site, TimestampTz origin);

/* For the warning of that kind. */
extern void site_note(Site *site, SiteOddity oddity, const char *job_id);

/* `hint` may be NULL. */
extern void site_say(const Site *site, const char *message, const char *hint);

/* Give one of the warnings so far; or all, and take no more notes. */
extern void site_warn_of(const Site *site, SiteOddity oddity);
extern void site_warn(Site *site);

static inline const SiteShare *
site_share(const Site *site, const StoredJob *job)
{
	return &site->shares[job->shared[SHARED_SHARE]];
}

#define DEFAULT_QOS "normal"

/* Its own, its share's default, or that one; NULL if the options lack it. Of several, the highest. */
extern const QosSettings *site_qos(const Site *site, const StoredJob *job);

/* A time of the set in a run's seconds, rounded up or down; and the reverse. */
static inline int64
site_second_after(const Site *site, TimestampTz time)
{
	return second_after(site->origin, time);
}

static inline int64
site_second_before(const Site *site, TimestampTz time)
{
	return second_before(site->origin, time);
}

/* For a sentence: 2026-11-08 14:05 CET. */
extern const char *site_time_in_words(const Site *site, int64 second);

/* NO_TIME for NEVER, and beyond the last timestamp. */
static inline TimestampTz
site_time(const Site *site, int64 second)
{
	int128 time = site->origin + (int128) second * USECS_PER_SEC;

	return time < END_TIMESTAMP ? (TimestampTz) time : NO_TIME;
}

#endif
