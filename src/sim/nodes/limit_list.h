/* The limits of a share or a QOS, from the object that read_shares and read_qos give. */
#ifndef FAIRSHARE_SIM_NODES_LIMIT_LIST_H
#define FAIRSHARE_SIM_NODES_LIMIT_LIST_H

#include "common/times.h"
#include "resource/resources.h"

/* The first three are on what runs together, and the others on one job. */
typedef enum LimitKind
{
	LIMIT_JOBS,
	LIMIT_HELD,			/* an amount of a resource */
	LIMIT_MINUTES_LEFT, /* that times the minutes until the jobs' limits */
	LIMIT_PER_JOB,
	LIMIT_PER_NODE,
	LIMIT_JOB_MINUTES,
	LIMIT_WALL,
} LimitKind;

typedef enum LimitScope
{
	FOR_GROUP, /* all that is below the share, or in the QOS */
	FOR_OWN,   /* each share below it alone, unless one on the way has such a limit too */
	FOR_USER,
	FOR_ACCOUNT,
} LimitScope;

typedef struct JobLimit
{
	const char *key; /* its name in Slurm */
	LimitKind kind;
	LimitScope scope;
	const char *resource; /* or NULL */
	double amount;		  /* jobs, seconds, or a resource's units (times minutes) */
	const char *origin;	  /* of an amount that was given otherwise, in words; or NULL */
} JobLimit;

typedef struct LimitList
{
	VECTOR(JobLimit) limits;
	int64 priority; /* of a share; -1 if not set */
	const char *default_qos;
} LimitList;

/* `object` may be NULL. */
extern LimitList limit_list_read(const JsonNode *object);

#endif
