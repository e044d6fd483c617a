/* A self-contained HTML page: no scripts and no requests, in light, dark and print. */
#ifndef FAIRSHARE_PAGE_H
#define FAIRSHARE_PAGE_H

#include "common/display.h"

/* `title` and `subtitle` are plain text. */
extern void page_begin(StringInfo out, const char *title, const char *subtitle);
extern void page_end(StringInfo out);

/* Users' text goes through this, and only ever between tags. */
extern void page_text(StringInfo out, const char *text);

/* The same, cut with an ellipsis to about this many columns. */
extern void page_text_within(StringInfo out, const char *text, int columns);

/* A table cell with a bar that fills `part` of it, and a tick at `mark` unless that is NaN. */
extern void page_bar(StringInfo out, const char *colour, double part, double mark);

/* What the colours from c0 on stand for. */
extern void page_key(StringInfo out, const char *const *meanings, int count);

#endif
