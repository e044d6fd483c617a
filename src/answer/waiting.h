/* The jobs of a question as the set that a plan is made of. The queue, why and the backtest begin here. */
#ifndef FAIRSHARE_ANSWER_WAITING_H
#define FAIRSHARE_ANSWER_WAITING_H

#include "answer/known_jobs.h"
#include "answer/scheduling.h"
#include "answer/shown.h"

typedef struct Waiting
{
	const Scheduling *scheduling;
	Period past; /* in which the jobs ended that are learned from */
	Shown shown;
	const ScheduleJobs *set;
	const double *older_usage; /* for the site */
	VECTOR(KnownJob) subjects; /* those that `why` may be about, whether or not the set has them */
	bool knows_user;		   /* some job is of a user whom `why` may be about */
	TimestampTz seen_at;	   /* the present, or the site's time if that is earlier */
	NameTable words;		   /* by id, a pointer to a SchedulerWord */
	NameTable preemptions;	   /* by id, the time of the last */
} Waiting;

/* Fill the question's needs. Without a forecast, the past is read only for the priorities, or to find the subject. */
extern void waiting_needs(Question *question);

static inline bool
wants_forecast(const Question *question)
{
	return option_is(question, OPTION_FORECAST, "on");
}

/* When a plan is to be made. */
typedef enum PlanTime
{
	PLAN_NOW,
	PLAN_IN_PERIOD, /* at any moment of it, as a backtest does */
} PlanTime;

/*
 * Read the jobs, with a caveat for whatever is left out or assumed. The set has those of that time, and as many
 * earlier ones as a forecast learns from.
 */
extern Waiting *waiting_open(Question *question, PlanTime time);

/* At the question's present. */
extern Site *waiting_site(const Waiting *waiting);

/* NULL if it has none, or if the present is before the moment of which the scheduler spoke. */
extern const SchedulerWord *waiting_word(const Waiting *waiting, const JobSet *set,
										 const StoredJob *job);

/* When the job of that id was last pre-empted; NO_TIME if it is not known to have been. */
extern TimestampTz waiting_preemption(const Waiting *waiting, const char *id);

#endif
