/* share_entitlements and share_alerts. */
#include "share/share_sql.h"

#include "share/entitlements.h"

/* (tree, usage, capacity), and from `rest` on the guarantee and the states */
static Entitlements
entitlements_from_arguments(FunctionCallInfo fcinfo, int rest)
{
	static const char *const guarantees[] = {"floor", "additive", NULL};
	JobStates states = argument_states(fcinfo, rest + 1);

	return share_entitle(argument_tree(fcinfo, 0), argument_usage(fcinfo, 1),
						 argument_amount(fcinfo, 2, "capacity"),
						 choose("guarantee", argument_string(fcinfo, rest), guarantees), &states);
}

PG_FUNCTION_INFO_V1(share_entitlements);
Datum
share_entitlements(PG_FUNCTION_ARGS)
{
	static const char *const limits[] = {"weight", "demand", "max", "min", "priority"};
	Rows *rows = rows_begin(fcinfo);
	Entitlements result = entitlements_from_arguments(fcinfo, 3);
	const int *order = ledger_order(result.ledger);

	for (int i = 0; i < ledger_lines(result.ledger); i++)
	{
		rows_share(rows, result.ledger, order[i]);
		rows_float(rows, result.demand[order[i]]);
		rows_float(rows, result.steady[order[i]]);
		rows_float(rows, result.entitled[order[i]]);
		rows_text(rows, limits[result.limited_by[order[i]]]);
		rows_emit(rows);
	}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(share_alerts);
Datum
share_alerts(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	Entitlements result = entitlements_from_arguments(fcinfo, 4);
	ShareAlerts alerts = share_find_alerts(&result, argument_amount(fcinfo, 3, "fraction"));

	for (int i = 0; i < alerts.count; i++)
	{
		int share = alerts.items[i].share;

		rows_share(rows, result.ledger, share);
		rows_float(rows, result.executing[share]);
		rows_float(rows, result.queued[share]);
		rows_float(rows, result.entitled[share]);
		rows_text(rows, alerts.items[i].message);
		rows_emit(rows);
	}
	return (Datum) 0;
}
