/* The share report as a page. */
#ifndef FAIRSHARE_PAGE_SHARE_PAGE_H
#define FAIRSHARE_PAGE_SHARE_PAGE_H

#include "page/page.h"
#include "share/report.h"

typedef struct SharePage
{
	const char *title;
	const ShareTree *tree;
	const ShareUsage *usage;
	JobStates states;
	double capacity;	  /* a rate, or NaN */
	const void *timeline; /* or NULL */
	bool totals;		  /* show the timeline's hours instead of what is executing */
	int64 depth;
	double fraction;	   /* for alerts */
	const Strings *alerts; /* their messages, or NULL to find them */
	const char *unit;	   /* of the table's figures, or NULL */
	int under;			   /* the only share that is shown, with those below it; or NO_SHARE */
} SharePage;

extern void share_page_write(StringInfo out, const SharePage *page);

/* Its two drawings (icicle.c, trends.c). */
extern void draw_icicle(StringInfo out, const ShareReport *report, const SharePage *page);
extern void draw_trends(StringInfo out, const SharePage *page);

static inline bool
page_shows(const SharePage *page, int line)
{
	return page->under == NO_SHARE || share_is_within(page->tree, line, page->under);
}

/* The class that colours this use of a pledge. */
static inline const char *
colour_of(double used, double pledged)
{
	double ratio = share_ratio(used, pledged);

	if (isnan(ratio))
		return used > 0 ? "c4" : "none";
	return ratio < 0.5	  ? "c0"
		   : ratio < 0.9  ? "c1"
		   : ratio <= 1.1 ? "c2"
		   : ratio <= 1.5 ? "c3"
						  : "c4";
}

static inline const char *
shown_name(const Ledger *ledger, int line)
{
	return ledger_name(ledger, line) ? ledger_name(ledger, line) : "(null)";
}

#endif
