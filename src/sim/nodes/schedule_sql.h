/* What the SQL entry points of this folder share: sites as arguments, and jobs' nodes as columns. */
#ifndef FAIRSHARE_SIM_NODES_SCHEDULE_SQL_H
#define FAIRSHARE_SIM_NODES_SCHEDULE_SQL_H

#include "share/share_sql.h"
#include "sim/nodes/node_job.h"
#include "sim/nodes/tune.h"

/* The pool and the jobs are the first arguments, and the options the last. The others may be NULL. */
extern Site *argument_site(FunctionCallInfo fcinfo, const ShareTree *tree, const ShareUsage *usage,
						   TimestampTz origin);

/* From (pool, jobs, at, ..., tree, usage, options); NULL if one of the first three is. */
extern Site *argument_site_at(FunctionCallInfo fcinfo);

/* Two columns: the nodes, and what is granted on each. Both are NULL for no allotments. */
extern void rows_allotments(Rows *rows, const Cluster *cluster, const Allotment *allotments);

/* The columns of schedule_tune for one share (rerun_sql.c). */
extern void rows_tuned(Rows *rows, const ShareTree *tree, const TunedShare *tuned, int share);

extern void rows_jsonb(Rows *rows, const char *text);

#endif
