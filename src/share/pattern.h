/* A PostgreSQL regular expression, under the C collation, that must match at the start of a text. */
#ifndef FAIRSHARE_SHARE_PATTERN_H
#define FAIRSHARE_SHARE_PATTERN_H

#include "common/text.h"

typedef struct Pattern Pattern;

/* It lasts as long as the current memory context. `share` is named if the pattern is broken. */
extern Pattern *pattern_compile(const char *source, const char *share);
extern bool pattern_matches(Pattern *pattern, Span text);

#endif
