/* A stored timetable of real jobs: the moments at which the number of busy processors changes. */
#ifndef FAIRSHARE_SIM_CPUS_SNAPSHOT_H
#define FAIRSHARE_SIM_CPUS_SNAPSHOT_H

#include "common/times.h"
#include "common/value.h"
#include "sim/cpus/timetable.h"

typedef struct Slice
{
	TimestampTz start; /* it lasts until the next one's */
	int64 cpus;
} Slice;

typedef struct CpuSnapshot
{
	DigestedHeader header;
	Slice slices[FLEXIBLE_ARRAY_MEMBER];
} CpuSnapshot;

extern const ValueType cpu_snapshot_type;

static inline int
snapshot_count(const CpuSnapshot *snapshot)
{
	return (int) ((const Slice *) value_end(snapshot) - snapshot->slices);
}

extern void *snapshot_builder(void);
extern void snapshot_add(void *builder, Period run, int64 cpus);
extern void *snapshot_build(void *builder);

/* A Timetable in microseconds. */
extern void *snapshot_open(const void *snapshot);

#endif
