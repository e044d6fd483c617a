/* The cells in which a user's own file or table tells what a job used. */
#ifndef FAIRSHARE_READ_USE_CELLS_H
#define FAIRSHARE_READ_USE_CELLS_H

#include "read/reader.h"

/* What a bare number under that heading is worth in the record's unit. Memory is in MiB unless it says otherwise. */
extern double use_scale(Role role, Span heading);

/* In the record's unit; NaN if it is missing. The reader's column in hand is its heading. */
extern double use_of_cell(Reader *reader, Role role, Span text);

#endif
