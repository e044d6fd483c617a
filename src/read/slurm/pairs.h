/* The records that scontrol prints as Key=value, on one line each or on indented lines. */
#ifndef FAIRSHARE_READ_SLURM_PAIRS_H
#define FAIRSHARE_READ_SLURM_PAIRS_H

#include "read/table.h"

typedef struct PairReader
{
	Lines *lines;
	const Heading *keys; /* a record begins with the first */
	int roles;
	bool begun;
} PairReader;

/* The next record's values by role, below any title. One that is absent has no data. */
extern bool pairs_next(PairReader *reader, Span *values);

#endif
