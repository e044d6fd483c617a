/* The cells in which a user's own file or table tells what a job used. */
#ifndef FAIRSHARE_READ_USE_CELLS_H
#define FAIRSHARE_READ_USE_CELLS_H

#include "read/reader.h"

/* What a bare number under that heading is worth in the record's unit. Memory is in MiB unless it says otherwise. */
extern double use_scale(const Reader *reader, Role role, Span heading);

/* In the record's unit; NaN if it is missing. The reader's column in hand is its heading. */
extern double use_of_cell(Reader *reader, Role role, Span text);

/*
 * A GPU's utilization of 0.85 may be a fraction or a percentage. Unless the heading says which, any
 * larger figure in the column shows that all are percentages. Without one, they are not known.
 *
 * A file's reader finds that out by itself. Whoever opens a table must: the first gives the Evidence
 * of one cell, and the second tells whether that of all leaves the column unknown.
 */
extern uint32 gpu_cell_evidence(Cells *cells, Span text);
extern bool gpu_scale_is_unclear(uint32 evidence);
extern const char *gpu_fractions_message(const char *heading);

#endif
