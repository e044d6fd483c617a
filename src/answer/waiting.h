/* The jobs of a question as the set that a plan is made of. The queue, why and the backtest begin here. */
#ifndef FAIRSHARE_ANSWER_WAITING_H
#define FAIRSHARE_ANSWER_WAITING_H

#include "answer/known_jobs.h"
#include "answer/scheduling.h"
#include "answer/study.h"

typedef struct Waiting
{
	const Scheduling *scheduling;
	Period past; /* in which the jobs ended that are learned from */
	Shown shown;
	const ScheduleJobs *set;
	VECTOR(KnownJob) subjects; /* those that `why` may be about, whether or not the set has them */
} Waiting;

/* Read the jobs, with a caveat for whatever is left out or assumed. */
extern Waiting *waiting_open(Question *question);

/* At the question's present. */
extern Site *waiting_site(const Waiting *waiting);

#endif
