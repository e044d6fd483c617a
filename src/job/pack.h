/*
 * Job records as bytes, in which they wait for their repeats and travel to the command and back.
 * Anyone can hand us such bytes, so they hold only numbers and text, and every length is checked.
 * They are never stored, and have no version.
 */
#ifndef FAIRSHARE_JOB_PACK_H
#define FAIRSHARE_JOB_PACK_H

#include "common/memory.h"
#include "job/record.h"

/* Each item is one record. */
typedef VECTOR(Span) PackedJobs;

/* Those of `columns` that are known, allocated in `context`. */
extern Span job_pack(const JobRecord *job, JobColumns columns, MemoryContext context);

/* The columns before `end`; the others are unknown. The text stays in `packed`. */
extern JobRecord job_unpack(Span packed, JobColumn end);

/* Add the records that lie one after another in `bytes`. */
extern void jobs_split(PackedJobs *jobs, Span bytes);

#endif
