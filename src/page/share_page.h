/*
 * The page about shares, and one for each group. What a page says is worked out apart from how it
 * is drawn:
 *
 * subject.h    what it is given
 * figures.h    every share's figures, once for any number of pages
 * outline.h    which shares one page shows, and in what order
 * findings.h   its sentences
 * sections.h   its tables and charts, drawn by html.h, table.h and chart.h
 */
#ifndef FAIRSHARE_PAGE_SHARE_PAGE_H
#define FAIRSHARE_PAGE_SHARE_PAGE_H

#include "page/figures.h"

/* Of that share and those below it, and nothing of the others; or for NO_SHARE of all. */
extern void share_page_write(StringInfo out, const Figures *figures, int under, const Frame *frame);

/* The shares that get a page of their own: those at that depth, and the accounts that end above it (split.c). */
typedef VECTOR(int) PageGroups;

extern PageGroups page_groups(const PageSubject *subject, int64 depth);

/* A name that is safe in any folder and any link. It depends on nothing but the share's name, and no two have one, in any letter case. */
extern const char *page_file_name(const char *share);

#define MOST_PAGES 20000
#define INDEX_FILE "index.html"

/* An index has names and links, but no figures, since every leader may open it. The period may be empty, and `under` NULL. */
extern void links_page_write(StringInfo out, const Frame *frame, Period period, Strings names,
							 const char *const *files, const char *under);

/* The index of these groups' pages. */
extern void page_index_write(StringInfo out, const PageSubject *subject, const PageGroups *groups);

#endif
