/* How each family of backfilling policies reacts: easy.c, conservative.c and probabilistic.c. */
#ifndef FAIRSHARE_SIM_CPUS_BACKFILL_H
#define FAIRSHARE_SIM_CPUS_BACKFILL_H

#include "sim/cpus/processors.h"

extern void easy_submitted(Replay *replay, Task *task);
extern void easy_terminated(Replay *replay, const Task *task);
extern int64 easy_corrected(const Policy *policy, const Task *task);
extern void conservative_submitted(Replay *replay, Task *task);
extern void conservative_terminated(Replay *replay, const Task *task);
extern void probabilistic_submitted(Replay *replay, Task *task);
extern void probabilistic_terminated(Replay *replay, const Task *task);

#endif
