/* Adding resources up. */
#ifndef FAIRSHARE_RESOURCE_TOTALS_H
#define FAIRSHARE_RESOURCE_TOTALS_H

#include "resource/resources.h"

/* A node with an allocation given back. */
extern Resources resources_add(const Resources *available, const Resources *allocation);

/* The state of sum(resources), which keeps the version and labels that all its inputs share. */
extern void *resource_sum_create(void);
extern void resource_sum_merge(void *state, const void *stored);
extern void *resource_sum_flatten(void *state);

#endif
