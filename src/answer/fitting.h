/* The waiting jobs against the nodes: those that fit none, and the free GPUs that none can use. */
#ifndef FAIRSHARE_ANSWER_FITTING_H
#define FAIRSHARE_ANSWER_FITTING_H

#include "answer/input/question.h"
#include "resource/job_fit.h"

/* Its texts may be NULL. */
typedef struct UnfitJob
{
	const char *id;
	const char *share;
	const char *partition;
	const void *request; /* stored */
	JobFit fit;
	int64 tasks;
	int64 line;
	const char *account;
} UnfitJob;

/* In thousandths. */
typedef struct StrandedNode
{
	const char *name;
	int64 available;
	int64 stranded;
	const char *stopped_by;
} StrandedNode;

typedef struct Fitting
{
	double waiting; /* jobs and tasks whose request is known, and those of them that are unfit */
	double unfit_tasks;
	VECTOR(UnfitJob) unfit; /* by id */

	bool knows_stranded;
	double free_gpus;
	int unknown_nodes;			   /* with GPUs, of which it is not known what is free */
	VECTOR(StrandedNode) stranded; /* by name */
} Fitting;

/* Unless `tells_stranded`, nothing is said of the nodes that hide what is free. */
extern Fitting *fitting_find(Question *question, bool tells_stranded);

#endif
