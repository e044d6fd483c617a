/* What a run used of what it held. docs/efficiency.md states the rules. */
#ifndef FAIRSHARE_JOB_USE_H
#define FAIRSHARE_JOB_USE_H

#include "job/record.h"

typedef enum UseKind
{
	USE_CPU,
	USE_MEMORY,
	USE_GPU,
	USE_TIME, /* of its limit. The others are held */
	USE_KINDS,
} UseKind;

/* A cpu time or a peak of more times what was held is taken to be in a wrong unit. */
#define MOST_OVERUSE 100

extern const char *const use_names[USE_KINDS];

/* `measured` is the part of `allocated` whose use is known, and `used` is of that part. */
typedef struct UseFigures
{
	double allocated;
	double measured;
	double used;
	double unused; /* added up run by run, so that none makes up for another */
} UseFigures;

/* These two are NaN if nothing was measured. */
static inline double
use_efficiency(UseFigures figures)
{
	return figures.measured > 0 ? figures.used / figures.measured : NAN;
}

static inline double
use_unused(UseFigures figures)
{
	return figures.measured > 0 ? figures.unused : NAN;
}

static inline void
use_add(UseFigures *sum, UseFigures figures, double times)
{
	sum->allocated += figures.allocated * times;
	sum->measured += figures.measured * times;
	sum->used += figures.used * times;
	sum->unused += figures.unused * times;
}

/* The part of a run's time that this row has, if the run is over and has several rows; else NaN. */
extern double run_fraction(const JobRecord *job);

/*
 * The figures of a run that is charged until then, as even rates over that time. `held` has those of its
 * cpus, GiB and GPUs, or NaN. Returns a bit for each kind that is not measured because its use cannot be true.
 */
extern int run_use_rates(const JobRecord *job, TimestampTz until, const double held[USE_TIME],
						 UseFigures rates[USE_KINDS]);

#endif
