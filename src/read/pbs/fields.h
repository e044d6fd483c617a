/* The keys of a PBS record that the reader knows. They are the columns of its table. */
#ifndef FAIRSHARE_READ_PBS_FIELDS_H
#define FAIRSHARE_READ_PBS_FIELDS_H

#include "read/pbs/pbs.h"

typedef enum PbsKey
{
	PBS_USER,
	PBS_NAME,
	PBS_QUEUE,
	PBS_CREATED,
	PBS_ELIGIBLE,
	PBS_START,
	PBS_END,
	PBS_GROUP, /* from here on they are also among a job's other fields */
	PBS_ACCOUNT,
	PBS_PROJECT,
	PBS_EXIT_STATUS,
	PBS_HOSTS,
	PBS_VNODES,
	PBS_SELECT,
	PBS_NODES,
	PBS_NODE_COUNT,
	PBS_NCPUS,
	PBS_PROCS,
	PBS_MEMORY,
	PBS_PROCESS_MEMORY,
	PBS_NGPUS,
	PBS_GPUS,
	PBS_GPU,
	PBS_NEEDED_NODES,
	PBS_TASKS,
	PBS_GPU_HOSTS,
	PBS_ASSIGNED_CPUS,
	PBS_ASSIGNED_MEMORY,
	PBS_ASSIGNED_GPUS,
	PBS_LIMIT,
	PBS_USED_WALLTIME,
	PBS_USED_CPU,
	PBS_USED_MEMORY,
	PBS_GROUP_AND_USER, /* made up, as the scheduler does for its tree */
	PBS_KEYS,
} PbsKey;

extern const char *const pbs_keys[PBS_KEYS];

/* What it was given or else asked for, or NO_COUNT; and all its resources (resources.c). */
extern int64 pbs_cpus(const Span *fields);
extern void pbs_read_resources(const Span *fields, JobRecord *job);

/* What a run that is over used, once its elapsed time is known. */
extern void pbs_read_use(const Span *fields, JobRecord *job);

/* Raise its size to what the record says was assigned, which is all of a node that it has to itself. False if that is no more. */
extern bool pbs_read_assigned(const Reader *reader, JobRecord *job);

#endif
