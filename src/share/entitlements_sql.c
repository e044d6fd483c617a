/* share_entitlements, share_alerts and share_check. */
#include "share/share_sql.h"

#include "share/alerts.h"

PG_FUNCTION_INFO_V1(share_entitlements);
Datum
share_entitlements(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (!given_but_for_capacity(fcinfo))
		return (Datum) 0;

	JobStates states = argument_states(fcinfo, 4);
	Entitlements result = share_entitle(argument_tree(fcinfo, 0), argument_usage(fcinfo, 1),
										argument_amount(fcinfo, 2, "capacity"),
										guarantee_is_additive(argument_string(fcinfo, 3)), &states);
	const int *order = ledger_order(result.ledger);

	for (int i = 0; i < ledger_lines(result.ledger); i++)
	{
		rows_share(rows, result.ledger, order[i]);
		rows_float(rows, result.demand[order[i]]);
		rows_float(rows, result.steady[order[i]]);
		rows_float(rows, result.entitled[order[i]]);
		rows_text(rows, share_limit_names[result.limited_by[order[i]]]);
		rows_emit(rows);
	}
	return (Datum) 0;
}

/* The tree and the usage are the first arguments. */
static Datum
emit_alerts(FunctionCallInfo fcinfo, const AlertSettings *settings)
{
	Rows *rows = rows_begin(fcinfo);

	if (!arguments_given(fcinfo, 2))
		return (Datum) 0;

	ShareAlerts alerts =
		share_find_alerts(argument_tree(fcinfo, 0), argument_usage(fcinfo, 1), settings);
	const Entitlements *result = &alerts.entitlements;

	for (int i = 0; i < alerts.list.count; i++)
	{
		int share = alerts.list.items[i].share;

		rows_share(rows, result->ledger, share);
		rows_float(rows, result->executing[share]);
		rows_float(rows, result->queued[share]);
		rows_float(rows, result->entitled[share]);
		rows_text(rows, alerts.list.items[i].message);
		rows_emit(rows);
	}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(share_alerts);
Datum
share_alerts(PG_FUNCTION_ARGS)
{
	if (!given_but_for_capacity(fcinfo))
	{
		rows_begin(fcinfo);
		return (Datum) 0;
	}

	AlertSettings settings = {
		.capacity = argument_amount(fcinfo, 2, "capacity"),
		.fraction = argument_amount(fcinfo, 3, "fraction"),
		.depth = MAX_SHARE_DEPTH,
		.additive = guarantee_is_additive(argument_string(fcinfo, 4)),
		.states = argument_states(fcinfo, 5),
	};

	return emit_alerts(fcinfo, &settings);
}

PG_FUNCTION_INFO_V1(share_check);
Datum
share_check(PG_FUNCTION_ARGS)
{
	const JsonNode *capacity;
	AlertSettings settings =
		alert_options(argument_json(fcinfo, 2, "options"), "capacity", &capacity);

	if (json_given(capacity))
		settings.capacity = json_amount(capacity);
	return emit_alerts(fcinfo, &settings);
}
