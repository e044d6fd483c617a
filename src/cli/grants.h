/* The grants: of a file or a table, or else the GrpTRESMins of Slurm's associations. */
#ifndef FAIRSHARE_CLI_GRANTS_H
#define FAIRSHARE_CLI_GRANTS_H

#include "counted.h"
#include "site.h"

/* For FROM. Amounts are times hours, and `status` tells a share's grants apart. */
#define GRANTS                                                                                     \
	"jsonb_to_recordset($grants) g (share text, resource text, amount float8,"                     \
	" valid_from timestamptz, valid_to timestamptz, status text)"

/* While the file of shares is bound to $content: take any grants from it, if they are wanted. */
extern void grants_take_from_shares(const char *name);

/*
 * For budget and for pages, before the jobs are opened: bind $grants, $lookback, and $budget_at to
 * the present or the end of a page's period. The jobs are then opened with what the grants need.
 */
extern void grants_open(void);

/* After that: whether there are any to show. */
extern bool grants_are_given(void);

/* Whether nobody asked for them, so that a page must not fail for their sake. */
extern bool grants_are_incidental(void);

/* Whether their usage decays, as that of GrpTRESMins may. Then $half_life is not NULL. */
extern bool grants_decay(void);

/* An expression for the amount of a resource that a run is charged to them. */
extern const char *charged_amount(const Counted *resource);

/* Once the jobs are open: warn if they do not tell the QOS by which that amount differs. */
extern void warn_of_unknown_factors(void);

/* The file or table, for messages. */
extern const char *grants_source(void);

/* What sacct is to be asked for, given the window of the period. */
extern Window grants_window(Window period);

/* For FROM: share_budget_terms of a resource's grants, as of $budget_at. All are expressions. */
extern const char *budget_call(const char *resource, const char *tree, const char *timeline,
							   const char *committed, const char *lookback);

/*
 * Bind $since to the start of the usage that the grants with a start need as of $budget_at, or to
 * NULL. Returns whether there are others, which need all usage.
 */
extern bool bind_grants_start(void);

#endif
