/* The parts of `why`: what it says of a waiting job, of its priority, and of a user's jobs. */
#ifndef FAIRSHARE_ANSWER_WHY_H
#define FAIRSHARE_ANSWER_WHY_H

#include "answer/output/aside.h"
#include "answer/verdicts.h"

typedef struct Telling
{
	Reply *reply;
	Verdicts verdicts;
	Forecast forecast;		/* without jobs until one is told */
	const char *basis_told; /* last, or NULL */
} Telling;

/* All that there is to say, in several lines (why_job.c). */
extern void tell_of_waiting_job(Telling *telling, const PlanRow *row);

/* Its parts. The first is a sentence that begins with `subject`; the others begin with a space, or are empty. */
extern const char *standing_in_words(const Telling *telling, const PlanRow *row,
									 const char *subject);
extern const char *start_in_words(Telling *telling, const PlanRow *row);
extern const char *scheduler_in_words(const Telling *telling, const PlanRow *row);
extern const char *preemption_in_words(const Telling *telling, const PlanRow *row);

/* What bears on the job, and is not modelled; likewise (why_unmodelled.c). */
extern const char *unmodelled_in_words(const Telling *telling, const PlanRow *row);

/* A line with its terms, if it has a priority; and what those do not explain, as a part (why_priority.c). */
extern void tell_priority(Reply *reply, Site *site, const PlanRow *row);
extern const char *priority_doubts(const NodeJob *job);

/* Each waiting job of that owner, share or account (why_user.c). */
extern void tell_of_user(Telling *telling, const char *name);

#endif
