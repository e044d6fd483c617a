/* The queue in the order of the share report's rank, by decayed cpu-seconds. */
#ifndef FAIRSHARE_SIM_CPUS_FAIR_ORDER_H
#define FAIRSHARE_SIM_CPUS_FAIR_ORDER_H

#include "sim/cpus/queue.h"
#include "share/tree.h"

typedef struct FairOrder FairOrder;

/* Each share of the workload that has a rank gets a group of its own among `groups`. */
extern FairOrder *fair_order_new(const ShareTree *tree, const Workload *workload, Queue *queue,
								 Group **groups, double half_life, double recalculate);
extern void fair_order_advance(FairOrder *order, int64 now);

/* From now on the job's share runs this many more cpus, or fewer. */
extern void fair_order_charge(FairOrder *order, int64 now, const SimJob *job, int64 cpus);

#endif
