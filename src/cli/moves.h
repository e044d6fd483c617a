/* Shares that were elsewhere in the tree, or have left it: whose their past is. */
#ifndef FAIRSHARE_CLI_MOVES_H
#define FAIRSHARE_CLI_MOVES_H

#include "cli.h"

/*
 * After $budget_period is bound: find who paid for each share of that time, in terms of $tree.
 * `label` is an expression for the resource. Returns false if $tree tells as much.
 */
extern bool bind_payers(const char *label);

/*
 * If so, for FROM after a row of runs: each stretch of time (`span`), its `payer` unless $tree tells,
 * and the `sign` with which that is charged. A stretch may have several.
 */
extern const char *payers_join(void);

/*
 * If the tree changes in $during: bind $away to an object that has, for those shares of the branch
 * $under that were ever in another, a multirange of those times. Returns whether there are any.
 */
extern bool bind_away(void);

#endif
