/* The sections of a page about shares. Each writes its body, or nothing if it has nothing to show. */
#ifndef FAIRSHARE_PAGE_SECTIONS_H
#define FAIRSHARE_PAGE_SECTIONS_H

#include "page/findings.h"
#include "page/table.h"
#include "share/report.h"

/* What all sections of one page are written from. */
typedef struct SharePage
{
	const Outline *outline;
	const Findings *findings;
	const char *prefix;	  /* of its ids */
	int room;			  /* the bytes that all sections may take */
	const Charts *charts; /* NULL without a timeline */
} SharePage;

/* (share_tables.c) */
extern void write_use_table(StringInfo out, const SharePage *page);

/* Whether it has all entries. */
extern bool use_table_is_whole(const Outline *outline);

/* Beside the branches, a table is to be taken in at a glance. Alone, it is all that the page has. */
#define FEW_ROWS 30
#define MANY_ROWS 1000

/* About what a row takes. */
#define ROW_BYTES 400

/* For any table of shares: its entries, a row's first cell, and its end with a word on those that it lacks. */
typedef VECTOR(int) ChosenEntries;

extern ChosenEntries choose_rows(const Outline *outline, int most);
extern void begin_share_row(PageTable *table, const SharePage *page, int entry);
extern void end_share_table(StringInfo out, PageTable *table, const Outline *outline,
							const ChosenEntries *rows);

/* (budget_table.c, wait_tables.c) */
extern void write_budget_table(StringInfo out, const SharePage *page);
extern void write_wait_table(StringInfo out, const SharePage *page);
extern void write_wait_parts(StringInfo out, const SharePage *page);

/* (icicle.c, trends.c) */
extern void write_icicle(StringInfo out, const SharePage *page);
extern void write_trends(StringInfo out, const SharePage *page);

/* Every share, in branches that open, and an index. Returns false if that takes more bytes than there are (branches.c). */
extern bool write_branches(StringInfo out, const SharePage *page, int room);

/* Where a link to an entry leads; NULL on a page without branches. */
static inline const char *
entry_id(const SharePage *page, int entry)
{
	if (page->outline->figures->subject->count == 0)
		return NULL;
	return psprintf("%s%d", page->prefix, entry);
}

/* What is odd about a share, or NULL. */
static inline const char *
share_remark(const Figures *figures, int line)
{
	if (!figures_know(figures, line))
		return "not in the tree";
	return figures_inherit(figures, line) ? "draws on its parent's pledge" : NULL;
}

/* The colour of this use of a pledge. The key of the icicle names the same bounds. */
static inline const char *
pledge_colour(double used, double pledged)
{
	double ratio = share_ratio(used, pledged);

	if (isnan(ratio))
		return used > 0 ? ORANGE : "";
	if (ratio < 0.5)
		return BLUE;
	if (ratio < 0.9)
		return PALE_BLUE;
	if (ratio <= 1.1)
		return GREY;
	return ratio <= 1.5 ? PALE_ORANGE : ORANGE;
}

/* Use against pledge, in figures and as a bar. The bar ends at twice the pledge. */
extern Gauge full_gauge(const Figures *figures, const PageTally *tally, int line);

#endif
