/*
 * How much longer a job will wait, by how long like jobs have waited.
 *
 * Its precedents are the latest jobs that waited about as long as it has, or longer. Those that
 * still wait count for as long as they have. One weighs more if it is recent, has the same owner
 * and partition, and is near in cpus and time limit.
 */
#ifndef FAIRSHARE_SIM_NODES_PAST_WAITS_H
#define FAIRSHARE_SIM_NODES_PAST_WAITS_H

#include "sim/nodes/band.h"
#include "sim/nodes/site.h"

typedef struct PastWaits PastWaits;

/* As far as they were known at the site's origin. */
extern PastWaits *past_waits_new(const Site *site);

typedef struct Outlook
{
	Band band;		/* from now or, if the job is not eligible yet, from when it is */
	int precedents; /* that it rests on. With none, it goes by the job's age alone */
	double longest; /* how much longer any of them waited */
} Outlook;

extern Outlook past_waits_outlook(PastWaits *waits, const StoredJob *job, bool is_eligible);

#endif
