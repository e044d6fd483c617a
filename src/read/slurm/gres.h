/* Slurm's generic resources, in the spellings of nodes and of jobs. */
#ifndef FAIRSHARE_READ_SLURM_GRES_H
#define FAIRSHARE_READ_SLURM_GRES_H

#include "resource/resources.h"

/*
 * Add a list such as gpu:a100:3(IDX:0-2),gres/shard=2 to `value`, that many times. A typed item
 * also counts under its plain name. Types become lower case, as they are in a TRES list.
 */
extern void gres_add(Resources *value, Span list, int64 times);

/* Take the first item off such a list. Commas inside parentheses do not separate. */
extern Span gres_take_item(Span *list);

/* A TRES list such as cpu=4,gres/gpu:A100=2, with its types in lower case too. */
extern Resources tres_parse(Span list);

/* How many numbers a list such as 0-3,8 has; -1 if it is no such list. */
extern int64 count_ranges(Span list);

/* Whether it is a list as a job asks for them. Other text may be too odd or too large to add. */
extern bool gres_is_plain(Span list);

/* A copy of a list with its types in lower case, as those of jobs and nodes are read. */
extern Span tres_folded(Span list);

#endif
