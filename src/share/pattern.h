/*
 * A PostgreSQL regular expression, under the C collation, that must match at the start of a text.
 * After "***python:", which begins none of those, it is one of Python's.
 */
#ifndef FAIRSHARE_SHARE_PATTERN_H
#define FAIRSHARE_SHARE_PATTERN_H

#include "common/text.h"

typedef struct Pattern
{
	const char *source;
	const char *expression;	   /* in PostgreSQL's language */
	bool needs_ascii;		   /* it cannot tell whether other text matches */
	Span prefix;			   /* every match begins with this */
	bool literal;			   /* and the prefix is all there is to it */
	struct Compiled *compiled; /* once a text has needed it, if there was room to keep it */
} Pattern;

/* An error, which names `share`, if the pattern is broken. */
extern void pattern_check(const char *source, const char *share);

/* Of a source that has been checked. */
extern Pattern pattern_of(const char *source);

/* `context` is where the pattern lives. */
extern bool pattern_matches(Pattern *pattern, Span text, MemoryContext context);

#endif
