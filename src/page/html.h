/*
 * The plain parts of a page, which is one file with no scripts and no requests. Like table.h and
 * chart.h, this only draws, and knows nothing of shares.
 */
#ifndef FAIRSHARE_PAGE_HTML_H
#define FAIRSHARE_PAGE_HTML_H

#include "common/memory.h"
#include "common/text.h"

/* All arguments are plain text, unless they say otherwise. */
typedef VECTOR(const char *) Sentences;

#define say(sentences, ...) (*vector_push(*(sentences)) = psprintf(__VA_ARGS__))

/* What comes before and after the body. */
extern void html_begin(StringInfo out, const char *title, const char *answer);
extern void html_end(StringInfo out);

/* Text as it may stand between tags or in an attribute. A very long one is cut, with a sign. */
extern const char *html_text(const char *text);

/* The note and the id may be NULL. */
extern void html_heading(StringInfo out, const char *id, const char *heading, const char *note);
extern void html_note(StringInfo out, const char *note);

/* Each on a line, between those two pieces of HTML. */
extern void html_sentences(StringInfo out, const Sentences *sentences, const char *before,
						   const char *after);

/* The first few, and the others behind a sign that opens. */
extern void html_list(StringInfo out, const Sentences *items);

/* The classes of page.css's colours, from far under a pledge to far over it. */
#define BLUE "c0"
#define PALE_BLUE "c1"
#define GREY "c2"
#define PALE_ORANGE "c3"
#define ORANGE "c4"

/* What the first so many of those stand for. */
extern void html_key(StringInfo out, const char *const *meanings, int count);

/* Figures over a bar, which is `part` of its full length. `colour` is NULL for no bar. */
typedef struct Gauge
{
	const char *text;
	const char *strong; /* in bold at its right end, or NULL */
	const char *colour;
	double part;
	const char *aside; /* after the text, or NULL */
} Gauge;

/* As an element with that tag. `classes` come before the colour's. */
extern void html_gauge(StringInfo out, const char *tag, const char *classes, const Gauge *gauge);

#endif
