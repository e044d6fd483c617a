/* What a job needs of the nodes, and what they lack now, in words. */
#ifndef FAIRSHARE_SIM_NODES_ROOM_WORDS_H
#define FAIRSHARE_SIM_NODES_ROOM_WORDS_H

#include "sim/nodes/run.h"

/* As in "4 cpus and 1 GPU on 1 node". */
extern const char *needs_in_words(const NodeJob *job, const PartitionChoice *choice);

/* Of the nodes that could hold its part if they were idle: how many have room, and what the others lack. */
extern const char *shortage_in_words(const Run *run, const NodeAsk *ask);

#endif
