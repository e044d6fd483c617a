/* A replay's summary as a row, for every function that returns one. */
#ifndef FAIRSHARE_SIM_CPUS_REPLAY_SQL_H
#define FAIRSHARE_SIM_CPUS_REPLAY_SQL_H

#include "common/rows_sql.h"
#include "sim/cpus/replay.h"

/* Replay under each policy, and emit its name and its summary. The tree may be NULL. */
extern void emit_policies(Rows *rows, const Workload *workload, int64 cpus, Strings policies,
						  const ShareTree *tree);

#endif
