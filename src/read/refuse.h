/* Errors that are the fault of a file. Whoever runs the reader puts the file and the line in front. */
#ifndef FAIRSHARE_READ_REFUSE_H
#define FAIRSHARE_READ_REFUSE_H

#include "common/text.h"

/* With a message as for errmsg. */
#define refuse_file(...) ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT), errmsg(__VA_ARGS__))

/* "<name> is <text>, which is not <expected>" */
extern void refuse_value(const char *name, Span text, const char *expected)
	__attribute__((noreturn));

/* A whole number of 32 bits, as schedulers have them, or else that error. */
static inline int64
require_count(const char *name, Span text)
{
	int64 count;

	if (!span_to_integer(text, &count) || count < 0 || count > PG_UINT32_MAX)
		refuse_value(name, text, "a count");
	return count;
}

#endif
