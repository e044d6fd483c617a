/* The plan of a question's queue, made to agree with the scheduler's own word. `queue` and `why` print it. */
#ifndef FAIRSHARE_ANSWER_VERDICTS_H
#define FAIRSHARE_ANSWER_VERDICTS_H

#include "answer/waiting.h"
#include "sim/nodes/forecast.h"

/* What keeps a job from starting now, beyond the rules of a plan. */
typedef enum Holdback
{
	NOT_HELD_BACK,
	HELD_FOR_CAUSE, /* that the scheduler names */
	HELD_DESPITE_ROOM,
	HELD_FOR_LONG, /* nothing tells of it but the time that it has waited */
} Holdback;

typedef struct Verdict
{
	const SchedulerWord *word; /* or NULL */
	Holdback holdback;		   /* with one, the row's reason and detail are of that */
	bool is_doubted; /* it has long waited, and whether there was room all that time is not known */
	bool is_expected; /* the scheduler means to start it, though the plan finds no nodes for it */
	int hopes;		  /* so many more of those that it awaits must need action for it to */
	const NodeJob *stuck_behind; /* it needs action since it awaits this one, which does */
} Verdict;

typedef struct Verdicts
{
	const Waiting *waiting;
	Site *site;
	JobPlan plan;
	JobPlan usual_plan;		  /* before verdicts_reach */
	Verdict *items;			  /* by row */
	const struct Hold *holds; /* by job of the set */
} Verdicts;

/* Set what the site holds back, so that its plans, forecasts and remedies heed it; and plan. */
extern Verdicts verdicts_make(const Waiting *waiting);

/* Plan again if planning stopped before that row. The rows keep their positions. */
extern void verdicts_reach(Verdicts *verdicts, int position);

/* It follows only the jobs of the usual plan, so a job's band is the same whoever asks. */
extern Forecast verdicts_forecast(const Verdicts *verdicts);

static inline const Verdict *
verdict_of(const Verdicts *verdicts, const PlanRow *row)
{
	return &verdicts->items[row - verdicts->plan.rows];
}

/* What a forecast rests on where the simulation has that weight, as in "30% on … and 70% on …". */
extern const char *blend_in_words(double weight);

/* The reason in plain words and the estimate, as sentences; empty if it has neither. */
extern const char *word_in_sentences(const Verdicts *verdicts, const PlanRow *row);

/* Mark the jobs that waiting will never start (needs_action.c). */
extern void verdicts_find_stuck(const Verdicts *verdicts);

#endif
