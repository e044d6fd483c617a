/* The values in Slurm's limits, partitions and QOS: from its text, and into JSON. */
#ifndef FAIRSHARE_READ_SLURM_SITE_VALUES_H
#define FAIRSHARE_READ_SLURM_SITE_VALUES_H

#include "common/json.h"
#include "read/refuse.h"

/* A value with that name. These give NO_COUNT and NO_DURATION for none and for no limit. */
extern int64 site_count(const char *name, Span text);
extern int64 site_duration(const char *name, Span text, int unit);

/* In upper case, and none for OFF or the cluster's own. */
extern Strings site_preempt_mode(Span text);

/* The distinct names in a list with commas, in byte order. */
extern Strings site_names(Span list);

/* Members of an open object, which are left out if they have no value. A duration casts to interval. */
extern void json_write_names(StringInfo object, const char *key, Strings names);
extern void json_write_duration(StringInfo object, const char *key, int64 microseconds);

#endif
