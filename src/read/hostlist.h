/* Slurm's lists of nodes, such as c[01-04,07],gpu[1-2]n[1-8]. */
#ifndef FAIRSHARE_READ_HOSTLIST_H
#define FAIRSHARE_READ_HOSTLIST_H

#include "common/text.h"

/* As many as a pool has. */
#define MAX_HOSTS 1000000

/* The names, in order; none for (null), None assigned and the like. */
extern Strings hostlist_expand(Span list);

/* The same, but false and no names for what is no list. */
extern bool hostlist_try_expand(Span list, Strings *names);

#endif
