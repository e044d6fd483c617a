/* A pattern of Python's module `re`, as a PostgreSQL regular expression that matches the same texts. */
#ifndef FAIRSHARE_SHARE_PYTHON_PATTERN_H
#define FAIRSHARE_SHARE_PYTHON_PATTERN_H

#include "common/text.h"

typedef struct Translation
{
	const char *expression;
	const char *fault; /* why there is none, or NULL */
	bool needs_ascii;  /* on other text, Python goes by its tables of Unicode */
} Translation;

extern Translation python_translate(const char *source);

#endif
