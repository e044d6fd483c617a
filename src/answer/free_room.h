/*
 * How much of the real waiting was spent beside free room: while the jobs that really ran left enough of a
 * partition's cpus, memory and GPUs for the one that waited, both in all and on as many nodes as it needed.
 */
#ifndef FAIRSHARE_ANSWER_FREE_ROOM_H
#define FAIRSHARE_ANSWER_FREE_ROOM_H

#include "answer/past_nodes.h"
#include "sim/nodes/cluster.h"

typedef struct FreeRoom FreeRoom;

/* It keeps the memory context that it is made in, and the cluster. */
extern FreeRoom *free_room_of_nodes(const Cluster *cluster, const PastNodes *past);
extern FreeRoom *free_room_of_cpus(int64 cpus);

/* A job that waited. Its seconds beside free room will be added to `sum`. `partition` may be NULL. */
extern void free_room_add_wait(FreeRoom *room, const char *partition, const Resources *request,
							   bool may_spread, Period waited, double *sum);

/* Set those against all jobs that ran in their time, whether or not they are replayed. */
extern void free_room_measure(FreeRoom *room, const Jobs *jobs);

#endif
