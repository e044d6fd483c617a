/* The limits of a QOS with the flag Relative are percentages. */
#ifndef FAIRSHARE_SIM_NODES_RELATIVE_LIMITS_H
#define FAIRSHARE_SIM_NODES_RELATIVE_LIMITS_H

#include "sim/nodes/cluster.h"

/* Turn them into amounts: of the partition whose QOS it is, or else of the cluster. */
extern void relative_limits_resolve(Settings *settings, const Cluster *cluster);

#endif
