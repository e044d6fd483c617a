/* How long the jobs of a study waited, for `waits` and for pages. */
#ifndef FAIRSHARE_ANSWER_WAITED_H
#define FAIRSHARE_ANSWER_WAITED_H

#include "answer/study.h"
#include "sim/nodes/waits.h"

#define MAX_WAITS 5000000
#define TOO_MANY_WAITS "more than " CppAsString2(MAX_WAITS) " jobs started or waited in the period"

/* What holds for all jobs with the same names and status. */
typedef struct WaitKind
{
	bool counts;
	JobStage stage;			   /* if the status alone tells */
	OddJobs odd[FATE_STARTED]; /* by fate */
} WaitKind;

/* A run that started in the period, or a row that was waiting at its end. */
typedef struct Waited
{
	int64 length; /* or, below zero, so many jobs that wait */
	int32 kind;
	int32 stretch; /* of the tree, in which it started or else the period ended */
} Waited;

typedef struct Waits
{
	const Study *study;
	Period period;
	Changes changes;
	NameTable kinds; /* by a key that job_of_key reads */
	VECTOR(Waited) runs;
} Waits;

static inline bool
waits_are_known(const Jobs *jobs)
{
	return jobs_have(jobs, ROLE_SUBMITTED) && jobs_have(jobs, ROLE_STARTED);
}

/* In the study's period, which has this name. NULL if there are too many. */
extern const Waits *waits_measure(const Study *study, const char *period);

/* The caveats about those shares' jobs. */
extern void check_waits(const Jobs *jobs, const Waits *waits, const Shown *shown);

/* The figures are by line, and after the last come those of all. */
typedef struct WaitTable
{
	const Ledger *ledger;
	const WaitFigures *figures;
} WaitTable;

/* One for each branch. A run is of the branch that its share was in at its time (wait_tables.c). */
extern WaitTable *wait_tables(const Waits *waits, JobGroup group, Branches branches);

#endif
