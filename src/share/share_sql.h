/* Trees and usage as arguments and columns, for every function that takes or returns them. */
#ifndef FAIRSHARE_SHARE_SQL_H
#define FAIRSHARE_SHARE_SQL_H

#include "common/arguments_sql.h"
#include "common/rows_sql.h"
#include "common/value_sql.h"
#include "share/report.h"

static inline const ShareTree *
argument_tree(FunctionCallInfo fcinfo, int number)
{
	return PG_ARGISNULL(number) ? NULL
								: value_from_datum(PG_GETARG_DATUM(number), &share_tree_type);
}

static inline const ShareUsage *
argument_usage(FunctionCallInfo fcinfo, int number)
{
	return PG_ARGISNULL(number) ? NULL
								: value_from_datum(PG_GETARG_DATUM(number), &share_usage_type);
}

/* executing_states and, after it, queued_states. */
extern JobStates argument_states(FunctionCallInfo fcinfo, int number);

/* The columns name, parent and depth of a ledger's line. */
extern void rows_share(Rows *rows, const Ledger *ledger, int line);

/* Those, and path, kind, weight and percent. */
extern void rows_share_in_full(Rows *rows, const Ledger *ledger, int line);

/* A row for each line of the report's chart. */
extern void rows_chart(Rows *rows, const ShareReport *report);

/* Whether no argument is NULL, except perhaps the capacity, which follows the tree and the usage. */
static inline bool
given_but_for_capacity(FunctionCallInfo fcinfo)
{
	for (int i = 0; i < PG_NARGS(); i++)
		if (i != 2 && PG_ARGISNULL(i))
			return false;
	return true;
}

#endif
