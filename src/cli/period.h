/*
 * Use against pledge over the period, each stretch against the tree of its time.
 *
 * These follow measure_period, and their queries must run before the next measure_present, which
 * binds $tree and the usage anew. If the tree changes they have applied --under already, since a
 * share counts there only while it is within; to apply it again does no harm.
 */
#ifndef FAIRSHARE_CLI_PERIOD_H
#define FAIRSHARE_CLI_PERIOD_H

#include "counted.h"
#include "shares.h"

/* The columns of share_history, in amount times seconds, by $bucket. */
extern const char *history_query(const Counted *resource);

/* The rest need the period's usage. This has share_report's columns but path, in amount times hours, and ordinality. */
extern const char *period_report_query(const Counted *resource);

/* For FROM: the chart of that report. */
extern const char *period_chart(const Counted *resource);

/*
 * If the tree changes, in place of resource_report: name, resource, borrowed, available,
 * dominant_resource, dominant_share, level and rank.
 */
extern const char *dated_standing_query(void);

/* Warn of shares that ran jobs while they were not in the tree. */
extern void warn_of_use_outside(void);

#endif
