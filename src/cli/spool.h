/* A temporary file that has no name, so that nothing of it can be left behind. */
#ifndef FAIRSHARE_CLI_SPOOL_H
#define FAIRSHARE_CLI_SPOOL_H

#include "cli.h"

/* All zeroes is an empty one. */
typedef struct Spool
{
	FILE *file;
	int64 size;
} Spool;

extern void spool_append(Spool *spool, const char *bytes, int length);

/* Append some of its bytes to `out`. */
extern void spool_read(const Spool *spool, int64 offset, int64 length, StringInfo out);

extern void spool_clear(Spool *spool);

#endif
