/* The changes to a waiting job that would start it now, found by planning again. */
#ifndef FAIRSHARE_SIM_NODES_REMEDIES_H
#define FAIRSHARE_SIM_NODES_REMEDIES_H

#include "sim/nodes/site.h"

typedef struct Remedy
{
	const char *change; /* time_limit, partition, or a resource */
	const char *value;
	double kept; /* the part of what it asked for; 1 for another partition */
	const char *detail;
} Remedy;

typedef VECTOR(Remedy) Remedies;

/* The smallest first. An array's id stands for its first waiting task. */
extern Remedies remedies_find(Site *site, const char *job_id);

#endif
