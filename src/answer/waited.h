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

/* A size is 0 for none, or else 1 more than the power of two that a job's amount is rounded up to. */
#define UNKNOWN_SIZE 64

static inline int64
size_limit(int size)
{
	return size == 0 ? 0 : INT64CONST(1) << (size - 1);
}

/* The runs of one size in one bucket. Without the option, the size or the bucket is 0. */
typedef struct WaitPart
{
	int bucket;
	int size;
	Waited *runs;
	int count;
} WaitPart;

typedef struct Waits
{
	const Study *study;
	Period period;
	Changes changes;
	NameTable kinds; /* by a key that job_of_key reads */
	VECTOR(Waited) runs;
	Period seen; /* from the first start to the last, or to the last submission that waits */

	/* With the option `bucket`, or `by` size */
	const Counted *sized_by; /* or NULL */
	Buckets buckets;
	VECTOR(WaitPart) parts;
} Waits;

static inline bool
waits_have_parts(const Question *question)
{
	return asks_for(question, WAITS) &&
		   (option_given(question, OPTION_BUCKET) || option_is(question, OPTION_BY, "size"));
}

static inline bool
waits_are_known(const Jobs *jobs)
{
	return jobs_have(jobs, ROLE_SUBMITTED) && jobs_have(jobs, ROLE_STARTED);
}

/* In the study's period, which has this name. NULL if there are too many. */
extern const Waits *waits_measure(const Study *study, const char *period);

/* The caveats about those shares' jobs. */
extern void check_waits(const Jobs *jobs, const Waits *waits, const Shown *shown);

/* A row that has been set against the others of its job. */
typedef struct KeptRow
{
	WaitingRow row;
	int32 kind;
	int32 tasks; /* while it waits */
	int32 size;
} KeptRow;

/* Whether it started in a part of the period, or was waiting at its end. */
extern bool waited_in(const Waits *waits, const KeptRow *kept, Period during, Waited *waited);

/* Fill the buckets and the parts. Returns false if there are too many runs (wait_parts.c). */
extern bool waits_divide(Waits *waits, const KeptRow *rows, int count, bool is_all);

/* With only that part's runs. */
extern Waits waits_of_part(const Waits *waits, const WaitPart *part);

extern int size_class(const Job *job, const Counted *resource);

/* "2", "unknown", or "5 to 8" with `between` in the middle. */
extern const char *size_words(int size, const char *between);

/* The figures are by line, and after the last come those of all. */
typedef struct WaitTable
{
	const Ledger *ledger;
	const WaitFigures *figures;
} WaitTable;

/* One for each branch. A run is of the branch that its share was in at its time (wait_tables.c). */
extern WaitTable *wait_tables(const Waits *waits, JobGroup group, Branches branches);

#endif
