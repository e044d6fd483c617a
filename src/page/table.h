/*
 * Every table of every page. One that is too wide for the screen or the paper turns into cards:
 * its width is estimated here, and from that page.css knows below which width of page to do so.
 */
#ifndef FAIRSHARE_PAGE_TABLE_H
#define FAIRSHARE_PAGE_TABLE_H

#include "page/html.h"

typedef struct PageTable PageTable;

/* `class` is of page.css, or NULL; and so for a row. */
extern PageTable *table_new(const char *class);
extern void table_row(PageTable *table, const char *class);

/*
 * Each of these adds a cell to the row, and in the first row names its column. A column that is
 * empty throughout is left out. The first cell has a name; its link and its remark may be NULL.
 */
extern void table_name(PageTable *table, const char *heading, const char *name, int level,
					   const char *link, const char *remark);
extern void table_text(PageTable *table, const char *heading, const char *text);
extern void table_figure(PageTable *table, const char *heading, const char *figure);
extern void table_gauge(PageTable *table, const char *heading, Gauge gauge);

/* A column has one unit, which its heading gains. NaN is empty. */
extern void table_seconds(PageTable *table, const char *heading, double seconds);

/* A bar in the colours from BLUE on, each for that fraction. */
extern void table_bands(PageTable *table, const char *heading, const double *parts,
						const char *const *meanings, int count);

extern void table_write(StringInfo out, PageTable *table);

#endif
