/* The stored form of resources and requests, for per-row functions that need not unpack it. */
#ifndef FAIRSHARE_RESOURCE_STORED_H
#define FAIRSHARE_RESOURCE_STORED_H

#include "resource/resources.h"

typedef struct StoredResources
{
	ValueHeader header;
	int64 core[CORE_RESOURCES];
	int64 cpu_max;
	int32 gpu_ids;
	int16 named;
	int16 labels;
	/* The ids; each further name and amount; each label; the version, if there is one. */
	char rest[FLEXIBLE_ARRAY_MEMBER];
} StoredResources;

/* Whether it has nothing but the amounts of the core resources. */
static inline bool
stored_is_only_core(const StoredResources *stored)
{
	return VARSIZE(stored) == offsetof(StoredResources, rest);
}

/* Round a number of whole units, or of MiB for a size. Returns false if it is negative or out of range. */
static inline bool
core_amount_of(CoreResource core, double number, int64 *amount)
{
	bool is_size = core == RESOURCE_MEMORY || core == RESOURCE_SCRATCH;
	double units = number * (is_size ? MEBIBYTE : MILLI);

	if (!(units >= 0 && units < -(double) PG_INT64_MIN))
		return false;

	/* Most are whole already, and need no call. */
	*amount = (int64) units;
	if (unlikely((double) *amount != units))
		*amount = llrint(units);
	return true;
}

#endif
