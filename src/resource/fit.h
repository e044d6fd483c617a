/* Whether a request fits a node. The operators, the explanations and the pool all ask this way. */
#ifndef FAIRSHARE_RESOURCE_FIT_H
#define FAIRSHARE_RESOURCE_FIT_H

#include "resource/resources.h"

/* The first kinds are the CoreResources. */
typedef enum NeedKind
{
	/* GPUs that are not listed, for a request with a fraction */
	NEED_DIVISIBLE_GPU = CORE_RESOURCES,
	/* the same on any number of devices, for several fractions */
	NEED_GPU_SUM,
	NEED_NAMED,
	NEED_VERSION,
	NEED_LABEL,
} NeedKind;

/* One thing that a request asks for. A version or a label is an amount of 1. */
typedef struct Need
{
	int kind;
	const char *name; /* of the resource; or the version, or the condition */
	int64 amount;
} Need;

/* What a request asks of each of its nodes. */
typedef struct Demand
{
	Resources part;
	int64 nodes;
	VECTOR(Need) needs;
} Demand;

extern void demand_init(Demand *demand, const Resources *request);
extern bool demand_fits(const Demand *demand, const Resources *available);

/* How much of it a node has. */
extern int64 need_offered(const Need *need, const Resources *available);

/* A need as explanations show it: its name, and an amount of it in bytes or whole units. */
extern const char *need_title(const Need *need);
extern double need_in_units(const Need *need, int64 amount);

/* The allocation for a demand that fits. */
extern Resources demand_grant(const Demand *demand, const Resources *available);

/* Why a node does not fit a demand or hold an allocation, as a phrase; NULL if it does. */
extern const char *demand_lack(const Demand *demand, const Resources *available);
extern const char *allocation_lack(const Resources *allocation, const Resources *available);

/* What is left of a node that holds the allocation. */
extern Resources resources_subtract(const Resources *available, const Resources *allocation);

#endif
