/*
 * Job records as bytes, in which they wait for their repeats and travel to the command and back.
 * Anyone can hand us such bytes, so they hold only numbers and text, and every length is checked.
 * They are never stored, and have no version.
 */
#ifndef FAIRSHARE_JOB_PACK_H
#define FAIRSHARE_JOB_PACK_H

#include "common/memory.h"
#include "job/identity.h"

/* Each item is one record. */
typedef VECTOR(Span) PackedJobs;

/* Those of `columns` that are known, allocated in `context`. */
extern Span job_pack(const JobRecord *job, JobColumns columns, MemoryContext context);

/* A record on its way out, column by column. Its text stays in the packed bytes. */
typedef struct PackCursor
{
	Span rest;
	JobColumns known; /* those that are still to come, the lowest first */
	uint16 marks;
} PackCursor;

extern PackCursor pack_open(Span packed);

/* Put the next known column's value in `field`, which is of its kind. */
extern JobColumn pack_take(PackCursor *cursor, void *field);

/* A whole record, and what rows are sorted by without the cost of that. */
extern JobRecord job_unpack(Span packed);
extern JobIds job_unpack_ids(Span packed);

/* Add the records that lie one after another in `bytes`. */
extern void jobs_split(PackedJobs *jobs, Span bytes);

#endif
