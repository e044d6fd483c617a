/* Random numbers that depend on a seed and their keys alone, and so on no order of drawing. */
#ifndef FAIRSHARE_SIM_NODES_CHANCE_H
#define FAIRSHARE_SIM_NODES_CHANCE_H

#include "common/compat.h"
#include "common/hashfn.h"

static inline uint64
chance_key(uint64 key, int64 more)
{
	return hash_bytes_extended((const unsigned char *) &more, sizeof(more), key);
}

/* From 0 to just below 1. */
static inline double
chance(uint64 key, int64 more)
{
	return ldexp((double) (chance_key(key, more) >> 11), -53);
}

#endif
