/*
 * The jobs of a replay. Stored, they lie in order of submission and id, and the names of owners and
 * then of shares follow them, each in byte order.
 */
#ifndef FAIRSHARE_SIM_CPUS_WORKLOAD_H
#define FAIRSHARE_SIM_CPUS_WORKLOAD_H

#include "common/times.h"
#include "common/value.h"

#define MAX_WORKLOAD_JOBS 12000000

/* Times are whole seconds, from PostgreSQL's epoch. */
typedef struct SimJob
{
	int64 id;
	int64 submitted;
	int32 runtime;
	int32 estimate; /* never below the runtime */
	int32 cpus;
	int32 owner; /* positions among the names */
	int32 share;
	int32 padding; /* always 0 */
} SimJob;

typedef struct Workload
{
	ValueHeader header;
	int32 count;
	int32 owners;
	int32 shares;
	SimJob jobs[FLEXIBLE_ARRAY_MEMBER];
} Workload;

extern const ValueType workload_type;

/* A job as the user gives it. */
typedef struct JobRow
{
	int64 id;
	TimestampTz submitted;
	double runtime; /* seconds; NaN for NULL */
	double estimate;
	int64 cpus;
	Span owner;
	Span share;
} JobRow;

extern void *workload_builder(void);
extern void workload_add(void *builder, const JobRow *row);
extern void *workload_build(void *builder);

typedef struct WorkloadNames
{
	Span *owners;
	Span *shares;
} WorkloadNames;

extern WorkloadNames workload_names(const Workload *workload);

#endif
