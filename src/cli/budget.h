/* The grants set against the jobs, for `budget` and for the pages (spending.c). */
#ifndef FAIRSHARE_CLI_BUDGET_H
#define FAIRSHARE_CLI_BUDGET_H

#include "grants.h"

/*
 * After counted_open, if grants_are_given: bind $budgets to a JSON array of these rows, as of
 * $budget_at. There is one for each share and resource with a grant, in the order of the tree,
 * whatever --depth and --under say. Amounts are times hours, and "to" is the first moment after.
 */
extern void bind_budgets(void);

/* For FROM */
#define BUDGETS                                                                                     \
	"ROWS FROM (jsonb_to_recordset($budgets) AS (name text, parent text, depth int, resource text," \
	" unit text, granted float8, used float8, committed float8, remaining float8, rate float8,"     \
	" runs_out timestamptz, \"from\" timestamptz, \"to\" timestamptz, own boolean, other float8)) WITH ORDINALITY b"

#endif
