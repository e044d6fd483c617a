/* share_entitlements, share_alerts and share_check. */
#include "share/share_sql.h"

#include "share/alerts.h"

static bool
is_additive(const char *guarantee)
{
	static const char *const guarantees[] = {"floor", "additive", NULL};

	return choose("guarantee", guarantee, guarantees) == 1;
}

PG_FUNCTION_INFO_V1(share_entitlements);
Datum
share_entitlements(PG_FUNCTION_ARGS)
{
	static const char *const limits[] = {"weight", "demand", "max", "min", "priority"};
	Rows *rows = rows_begin(fcinfo);
	JobStates states = argument_states(fcinfo, 4);
	Entitlements result = share_entitle(argument_tree(fcinfo, 0), argument_usage(fcinfo, 1),
										argument_amount(fcinfo, 2, "capacity"),
										is_additive(argument_string(fcinfo, 3)), &states);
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

/* The tree and the usage are the first arguments. */
static Datum
emit_alerts(FunctionCallInfo fcinfo, const AlertSettings *settings)
{
	Rows *rows = rows_begin(fcinfo);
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
	AlertSettings settings = {
		.capacity = argument_amount(fcinfo, 2, "capacity"),
		.fraction = argument_amount(fcinfo, 3, "fraction"),
		.depth = MAX_SHARE_DEPTH,
		.additive = is_additive(argument_string(fcinfo, 4)),
		.states = argument_states(fcinfo, 5),
	};

	return emit_alerts(fcinfo, &settings);
}

static Strings
states_or(const JsonNode *list, const char **defaults)
{
	return json_given(list) ? json_strings(list) : (Strings){defaults, 3};
}

PG_FUNCTION_INFO_V1(share_check);
Datum
share_check(PG_FUNCTION_ARGS)
{
	enum
	{
		CAPACITY,
		FRACTION,
		DEPTH,
		GUARANTEE,
		EXECUTING,
		QUEUED,
		KEYS
	};
	static const char *const keys[] = {"capacity",		   "fraction",		"depth", "guarantee",
									   "executing_states", "queued_states", NULL};
	static const char *executing[] = {"executing", "running", "sent"};
	static const char *queued[] = {"queued", "pending", "activated"};
	const JsonNode *members[KEYS];

	json_members(argument_json(fcinfo, 2, "options"), keys, 0, members);

	AlertSettings settings = {
		.capacity = json_given(members[CAPACITY]) ? json_amount(members[CAPACITY]) : NAN,
		.fraction = json_given(members[FRACTION]) ? json_amount(members[FRACTION]) : 0.5,
		.depth = json_given(members[DEPTH]) ? json_integer(members[DEPTH]) : MAX_SHARE_DEPTH,
		.additive = json_given(members[GUARANTEE]) && is_additive(json_string(members[GUARANTEE])),
		.states = job_states(states_or(members[EXECUTING], executing),
							 states_or(members[QUEUED], queued)),
	};

	if (settings.depth < 1)
		json_fail(members[DEPTH], "\"depth\" must be 1 or more");
	return emit_alerts(fcinfo, &settings);
}
