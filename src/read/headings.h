/* What the name of a column says by its words: its unit, and what it seems to hold. */
#ifndef FAIRSHARE_READ_HEADINGS_H
#define FAIRSHARE_READ_HEADINGS_H

#include "common/text.h"

/* Equality in any ASCII letter case, where spaces and hyphens are underscores. */
extern bool headings_match(Span heading, Span name);

/* The unit that a heading ends in, as in "Memory (GB)", mem_gb or cpu_milli, which is taken off it; or nothing. */
extern Span heading_take_unit(Span *heading);

/* Likewise "percent" or "fraction", as in gpu_util_pct, "GPU util (%)" and gpu_util_fraction. */
extern Span heading_take_scale(Span *heading);

/* Likewise the seconds in a unit of time, as in runtime_hours or "Runtime (h)"; or 0. */
extern double heading_take_time_unit(Span *heading);

/* Guesses, for a heading that no role knows. The memory is what a job holds, and not what it used. */
extern bool heading_suggests_cpus(Span heading);
extern bool heading_suggests_memory(Span heading);
extern bool heading_suggests_status(Span heading);

/* Such as "comment": nobody expects it to bear on a figure. */
extern bool heading_is_for_remarks(Span heading);

#endif
