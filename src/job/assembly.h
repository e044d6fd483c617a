/*
 * Jobs that a log tells in several records: a start, events and an end; a last run and a sum of the
 * earlier ones; a job and the copy that ran for it. Readers pass each record on as it comes, with
 * MARK_PARTIAL, so that neither the order of files nor the cuts between pieces matter.
 */
#ifndef FAIRSHARE_JOB_ASSEMBLY_H
#define FAIRSHARE_JOB_ASSEMBLY_H

#include "job/pack.h"

/* Replace the records of such jobs by their rows. Those that need no more merging lose their identity. */
extern void jobs_assemble(PackedJobs *jobs);

/*
 * Write the members of run_details that pair a job with its copy. Both must have the copy's id. The
 * original counts only for as long as no row of the copy is known.
 */
extern void routing_write(StringInfo json, Span original_id, bool is_original);

#endif
