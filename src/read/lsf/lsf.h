/* LSF's accounting log, lsb.acct. */
#ifndef FAIRSHARE_READ_LSF_LSF_H
#define FAIRSHARE_READ_LSF_LSF_H

#include "read/batch.h"

/* The names in rusage that are read. The GPUs have older ones, by the mode in which they are used. */
typedef enum LsfResource
{
	LSF_MEMORY,
	LSF_PHYSICAL_GPUS,
	LSF_PROCESS_GPUS,
	LSF_THREAD_GPUS,
	LSF_SHARED_GPUS,
	LSF_RESOURCES,
} LsfResource;

extern const char *const lsf_resource_names[LSF_RESOURCES];

typedef enum LsfScope
{
	SCOPE_UNTOLD,
	FOR_THE_JOB,
	FOR_EACH_HOST,
	FOR_EACH_TASK,
} LsfScope;

/* What an amount means that does not say so itself. */
typedef struct LsfSettings
{
	bool are_given; /* or else these are LSF's defaults */
	int64 unit;		/* of memory, in bytes */
	LsfScope scopes[LSF_RESOURCES];
} LsfSettings;

/* From the option "scheduler_config", which may have no data (settings.c). */
extern LsfSettings lsf_read_settings(Span text);

/* One entry for each slot, or such as 16*name. */
typedef struct LsfHosts
{
	const Span *items;
	int count;
} LsfHosts;

/* What a record says of a job's resources. */
typedef struct LsfResources
{
	Span slots;			/* the least that it asked for */
	LsfHosts tasks;		/* where its tasks ran */
	LsfHosts allocated; /* what it held: more, if its tasks have several cores or it is exclusive */
	Span requirements;	/* as submitted */
	Span effective;		/* with those of its queue and of -gpu */
} LsfResources;

/* Set its cpus and, if they are wanted, its nodes, request and allocation (resources.c). */
extern void lsf_read_resources(const Reader *reader, const LsfSettings *settings,
							   const LsfResources *told, JobRecord *job);

/* The slots and the hosts that it held, and nothing else. */
extern BatchCounts lsf_held(const LsfResources *told);

/* For the table of formats */
extern bool lsf_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern void lsf_open(Reader *reader);
extern bool lsf_take(Reader *reader, JobRecord *job);

#endif
