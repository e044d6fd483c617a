/* The units of grants, such as "GPU hours" and "core-hours", and the resources that they name. */
#ifndef FAIRSHARE_READ_HOURS_H
#define FAIRSHARE_READ_HOURS_H

#include "common/text.h"

/* The resource that a word such as "cores" means; or nothing. */
extern Span resource_of_noun(Span text);

/* The seconds in the unit of time that a text ends in, which is taken off it; or 0. */
extern double unit_take_time(Span *text);

/* The resource that a cell names, by itself or by its unit. */
extern Span resource_of_unit(Span text);

/* A canonical name, with a type of GPU as the readers of jobs spell it: gpu:RTX 3090 is gpu:rtx_3090. */
extern const char *resource_folded(const char *name);

/* That of the unit which a heading ends in, as in "Amount (GPU-hours)", which is taken off it; or nothing. */
extern Span heading_take_hours(Span *heading);

#endif
