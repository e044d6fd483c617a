/* What a page about shares says in words. */
#ifndef FAIRSHARE_PAGE_FINDINGS_H
#define FAIRSHARE_PAGE_FINDINGS_H

#include "page/outline.h"

typedef struct Findings
{
	Sentences summary;
	Sentences origin; /* the period, the units, and when it was made */
	Sentences alerts;
	const char *now; /* "at 2026-11-08 14:05 (UTC)", or "at present" */
} Findings;

extern Findings findings_make(const Outline *outline);

/* Each adds its sentences, if it has any. The first is for one resource (contrasts.c). */
extern void say_heaviest(const Outline *outline, Sentences *summary);
extern void say_gaps(const Outline *outline, Sentences *summary);
extern void say_change(const Outline *outline, Sentences *summary);
extern void say_waste(const Outline *outline, Sentences *summary);
extern void say_longest_waits(const Outline *outline, Sentences *summary);

/* What becomes of a grant: "runs out on 2026-12-03". */
extern const char *outlook_words(const Figures *figures, const PageBudget *budget);

/* At least one part, with that text between them. */
extern const char *joined_words(const Sentences *parts, const char *between);

/* "Of 12 jobs that started, half waited at most 3 minutes, and 95% at most 2 hours." */
extern const char *waits_words(const PageWaits *waits);

#endif
