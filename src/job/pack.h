/* Job records as bytes, in which they wait for their repeats. They never leave the backend, and have no version. */
#ifndef FAIRSHARE_JOB_PACK_H
#define FAIRSHARE_JOB_PACK_H

#include "common/memory.h"
#include "job/identity.h"

/* Each item is one record. */
typedef VECTOR(Span) PackedJobs;

/* The known columns follow it in order. */
typedef struct PackedHeader
{
	int32 size;
	JobColumns known;
	uint16 marks;
	uint16 account_length; /* if the share is account/owner. Then those two are not written again */
} PackedHeader;

static inline PackedHeader
pack_header(Span packed)
{
	PackedHeader header;

	memcpy(&header, packed.data, sizeof(header));
	return header;
}

/* Those of `columns` that are known, allocated in `context`. */
extern Span job_pack(const JobRecord *job, JobColumns columns, MemoryContext context);

/* A whole record, whose text stays in the packed bytes; and what rows are sorted by, without the cost of that. */
extern void job_unpack_into(JobRecord *job, Span packed);
extern JobIds job_unpack_ids(Span packed);

static inline JobRecord
job_unpack(Span packed)
{
	JobRecord job;

	job_unpack_into(&job, packed);
	return job;
}

/* Add the records that lie one after another in `bytes`. */
extern void jobs_split(PackedJobs *jobs, Span bytes);

#endif
