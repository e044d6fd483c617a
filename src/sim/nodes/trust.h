/*
 * How much the simulation should count beside past waits. Both forecast again at some moments of
 * the last four weeks, and the weight is the one of 0, 0.1 ... 1 whose blend would have had the
 * least loss.
 */
#ifndef FAIRSHARE_SIM_NODES_TRUST_H
#define FAIRSHARE_SIM_NODES_TRUST_H

#include "sim/nodes/site.h"

#define TRUST_MOMENTS 15
#define TRUST_DRAWS 5 /* at each */

/* The weight of the simulation where nothing tells of a better one. */
#define USUAL_WEIGHT 0.3

/* It keeps the forecasts of those moments, for later origins. They live in the current memory context. */
typedef struct Trust Trust;

extern Trust *trust_new(const Site *site);

/* From 0 to 1, by what was known at that time. It must not be earlier than in the call before. */
extern double trust_at(Trust *trust, TimestampTz now);

#endif
