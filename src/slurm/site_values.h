/* The values in Slurm's limits, partitions and QOS: from its text, and into JSON. */
#ifndef FAIRSHARE_SLURM_SITE_VALUES_H
#define FAIRSHARE_SLURM_SITE_VALUES_H

#include "common/json.h"

/* The distinct names in a list with commas, in byte order. */
extern Strings site_names(Span list);

/* Members of an open object, which are left out if they have no value. A duration casts to interval. */
extern void json_write_names(StringInfo object, const char *key, Strings names);
extern void json_write_duration(StringInfo object, const char *key, int64 microseconds);

#endif
