/*
 * The figures of every share, worked out once for any number of pages. A line is a share's place in
 * the tree or, after those, that of a name which the tree lacks.
 */
#ifndef FAIRSHARE_PAGE_FIGURES_H
#define FAIRSHARE_PAGE_FIGURES_H

#include "page/chart.h"
#include "page/subject.h"
#include "page/words.h"
#include "share/alerts.h"

/* Of one resource. The arrays are by line, and those over time by line and then point. */
typedef struct PageTally
{
	const PageResource *resource;
	const char *unit; /* of used and pledged */
	double all_used;
	double capacity; /* in that unit, or NaN */
	double *used;
	double *pledged;
	double *queued;
	UseFigures *efficiencies; /* NULL if nothing was measured */
	double *previous;		  /* these two are NULL unless a period is compared */
	double *previous_over_time;
	double *used_over_time;
	double *pledged_over_time;			/* NULL where that is a share's percent of the next */
	double whole_over_time[MAX_POINTS]; /* what is shared out: the capacity, or else all use */
} PageTally;

/* In the order of urgency. */
typedef enum Outlook
{
	USED_UP,
	RUNS_OUT,
	NOT_KNOWN,
	LASTS,
	NOT_BEGUN,
	ENDED,
} Outlook;

typedef struct PageBudget
{
	int line;
	const char *unit;
	double granted;
	double used;
	double committed;
	double remaining;
	TimestampTz runs_out;
	Period valid; /* an end that is not given is NO_TIME */
	Outlook outlook;
} PageBudget;

/* What was used below a branch, in the time of the grants there, that none of them pays for. */
typedef struct OtherUse
{
	int line;
	const char *unit;
	double amount;
} OtherUse;

typedef struct Figures
{
	const PageSubject *subject;
	Ledger *ledger;	 /* only for its lines */
	double *percent; /* by line: its part of the whole */
	PageTally tallies[MAX_PAGE_RESOURCES];
	const int *rank;			/* by share, for the present of one resource; else NULL */
	Points points;				/* none without a timeline */
	int previous_points;		/* how many of them the period that is compared reaches */
	const PageWaits **waits;	/* by line; NULL if there are none */
	VECTOR(PageBudget) budgets; /* the most urgent first */
	VECTOR(OtherUse) other_uses;
	int *alerted; /* the share of each alert that was given; NO_SHARE if the tree lacks it */
	const Entitlements *entitlements; /* NULL unless the pages find their own alerts */
} Figures;

extern Figures *figures_make(const PageSubject *subject);

/* From the entitlements. A starved share hides those below it, so each page has its own. */
extern ShareAlerts figures_find_alerts(const Figures *figures, int under);

#define tallies_foreach(tally, figures)                                                            \
	for (const PageTally *(tally) = (figures)->tallies;                                            \
		 (tally) < (figures)->tallies + (figures)->subject->count; (tally)++)

/* The line of a row's name. It must have been entered. */
static inline int
figures_line(const Figures *figures, const char *name)
{
	CHECK_FOR_INTERRUPTS();
	return ledger_line(figures->ledger, span_of(name));
}

static inline const char *
figures_name(const Figures *figures, int line)
{
	return share_words(ledger_name(figures->ledger, line));
}

/* In a sentence, a bare number would be taken for a figure. */
static inline const char *
spoken_name(const Figures *figures, int line)
{
	const char *name = figures_name(figures, line);

	return is_digit(*name) ? psprintf("share %s", name) : name;
}

/* Whether it is in the tree, and whether it draws on its parent's pledge. */
static inline bool
figures_know(const Figures *figures, int line)
{
	return line < figures->subject->tree->count;
}

static inline bool
figures_inherit(const Figures *figures, int line)
{
	return figures_know(figures, line) && figures->subject->tree->nodes[line].inherit;
}

/* Fill `points` and what is over time; and read that for one line (series.c). */
extern void series_measure(Figures *figures);
extern Series series_of(const Figures *figures, const PageTally *tally, int line);

#endif
