/* Which shares a page shows, and in what order: siblings by their use, the heaviest first. */
#ifndef FAIRSHARE_PAGE_OUTLINE_H
#define FAIRSHARE_PAGE_OUTLINE_H

#include "page/figures.h"

typedef struct OutlineEntry
{
	int line;
	int level; /* from 0 */
	int end;   /* just past the entries below it */
} OutlineEntry;

typedef struct Outline
{
	const Figures *figures;
	int under; /* the line at its top, or NO_SHARE */
	int count;
	OutlineEntry *entries; /* depth first */
	int left_out;		   /* for lack of room */

	/* The entries that are set against each other: those at the first level that branches. */
	int group_level;
	VECTOR(int) groups;
} Outline;

/* Of at most that many: upper levels before lower ones, and then by use. */
extern Outline outline_make(const Figures *figures, int under, int most);

/* Whether the line is the page's to speak of, at whatever depth. */
static inline bool
outline_covers(const Outline *outline, int line)
{
	const Figures *figures = outline->figures;

	return outline->under == NO_SHARE ||
		   (figures_know(figures, line) &&
			share_is_within(figures->subject->tree, line, outline->under));
}

/* A leader's own grant is shown whatever the depth. */
static inline bool
outline_shows_grant(const Outline *outline, const PageBudget *budget)
{
	const Figures *figures = outline->figures;

	return outline_covers(outline, budget->line) &&
		   (budget->line == outline->under ||
			ledger_depth(figures->ledger, budget->line) <= figures->subject->depth);
}

static inline bool
outline_has_part(const Outline *outline, const PageWaitPart *part)
{
	return part->top == outline->under;
}

/* The largest fraction of any resource that the line used; without resources, its jobs. */
extern double line_weight(const Figures *figures, int line);

#endif
