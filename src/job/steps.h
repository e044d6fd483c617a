/*
 * The steps of runs, which tell what those used. A step is a record of its own, since its run may be in another
 * piece or file. It has its job's id and cluster, its own name, start and elapsed time, and these:
 *
 *	used_cpu_seconds	its own; or, if it has no name, those of all steps
 *	used_memory_bytes	the sum of its tasks' peaks
 *	used_gpu_percent	of one GPU
 *
 * One with MARK_OPEN has no name, and says that its export saw the run under way.
 */
#ifndef FAIRSHARE_JOB_STEPS_H
#define FAIRSHARE_JOB_STEPS_H

#include "job/pack.h"

#define STEP_COLUMNS                                                                               \
	(JOB_BIT(JOB_CLUSTER) | JOB_BIT(JOB_ID) | JOB_BIT(JOB_NAME) | JOB_BIT(JOB_STARTED) |           \
	 JOB_BIT(JOB_ELAPSED) | JOB_BIT(JOB_SOURCE) | USE_COLUMNS)

static inline bool
is_packed_step(Span packed)
{
	return packed.length > 0 && (pack_header(packed).marks & MARK_STEP);
}

/* Remove them from the jobs, where they leave empty spans. */
extern PackedJobs steps_take(PackedJobs *jobs);

/* Once repeats are merged: give each run what its steps used. A step that comes twice counts once. */
extern void steps_add_up(PackedJobs *jobs, const PackedJobs *steps);

#endif
