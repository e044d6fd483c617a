/* Small pieces of text: names as they arrive, and the words of an option. */
#ifndef FAIRSHARE_TEXT_H
#define FAIRSHARE_TEXT_H

#include "common/compat.h"

/* Bytes that someone else owns, with no final zero. SQL's NULL has no data. */
typedef struct Span
{
	const char *data;
	int length;
} Span;

/* For a "%.*s" in a format. */
#define SPAN_FORMAT(span) (span).length, (span).data

typedef struct Strings
{
	const char **items; /* may hold NULLs */
	int count;
} Strings;

static inline Span
span_of(const char *string)
{
	return (Span){string, string ? (int) strlen(string) : 0};
}

static inline char *
span_copy(Span span)
{
	return span.data ? pnstrdup(span.data, span.length) : NULL;
}

/* Equality in any ASCII letter case, whatever the locale. */
extern bool span_is(Span span, const char *word);

/* The position of `word` among `choices`, which end in NULL; else an error that lists them. */
extern int choose(const char *what, const char *word, const char *const *choices);

/* A number for a message, in the shortest digits that identify it. */
extern char *float_text(double value);

/* A name in quotes for a message, or NULL without them. */
extern const char *quoted(Span name);

#endif
