/* What is free on a node, but that none of the requests that want it could use there. */
#ifndef FAIRSHARE_RESOURCE_STRANDED_H
#define FAIRSHARE_RESOURCE_STRANDED_H

#include "resource/pool.h"

typedef struct Stranded
{
	const char *resource;
	int64 available;
	int64 stranded;
	const char *stopped_by; /* the need that keeps the most of those requests off; or NULL */
} Stranded;

typedef VECTOR(Stranded) StrandedList;

/* For each shape of an indexed pool, each resource that it has. The requests are stored ones. */
extern StrandedList *pool_stranded(const Pool *pool, const void *const *requests, int count);

#endif
