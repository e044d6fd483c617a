/* The pages in SQL. */
#include "share/share_sql.h"

#include "page/replay_page.h"
#include "page/share_page.h"
#include "usage/timeline.h"
#include "utils/builtins.h"

PG_FUNCTION_INFO_V1(share_html);
Datum
share_html(PG_FUNCTION_ARGS)
{
	enum
	{
		TREE,
		USAGE,
		CAPACITY,
		TIMELINE,
		TOTALS,
		TITLE,
		DEPTH,
		FRACTION,
		EXECUTING,
		QUEUED,
		ALERTS, /* from here on, only in the support function */
		UNIT,
		UNDER
	};
	StringInfoData html;
	Strings alerts;

	for (int i = 0; i < Min(PG_NARGS(), UNIT); i++)
		if (PG_ARGISNULL(i) && i != CAPACITY && i != TIMELINE && i != DEPTH)
			PG_RETURN_NULL();

	SharePage page = {
		.title = argument_string(fcinfo, TITLE),
		.tree = argument_tree(fcinfo, TREE),
		.usage = argument_usage(fcinfo, USAGE),
		.states = argument_states(fcinfo, EXECUTING),
		.capacity = argument_amount(fcinfo, CAPACITY, "capacity"),
		.timeline = PG_ARGISNULL(TIMELINE)
						? NULL
						: value_from_datum(PG_GETARG_DATUM(TIMELINE), &share_timeline_type),
		.totals = PG_GETARG_BOOL(TOTALS),
		.depth =
			PG_ARGISNULL(DEPTH) ? MAX_SHARE_DEPTH : argument_at_least(fcinfo, DEPTH, "depth", 1),
		.fraction = argument_amount(fcinfo, FRACTION, "fraction"),
		.under = NO_SHARE,
	};

	if (PG_NARGS() > ALERTS)
	{
		alerts = argument_strings(fcinfo, ALERTS);
		page.alerts = &alerts;
		page.unit = argument_string(fcinfo, UNIT);
		if (!PG_ARGISNULL(UNDER))
			page.under = share_require(page.tree, argument_span(fcinfo, UNDER));
	}
	if (page.totals && page.timeline == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("totals need a timeline"));
	initStringInfo(&html);
	share_page_write(&html, &page);
	PG_RETURN_TEXT_P(cstring_to_text_with_len(html.data, html.len));
}

PG_FUNCTION_INFO_V1(workload_html);
Datum
workload_html(PG_FUNCTION_ARGS)
{
	enum
	{
		WORKLOAD,
		CPUS,
		POLICIES,
		TREE,
		TITLE
	};
	StringInfoData html;

	if (!arguments_given(fcinfo, POLICIES) || PG_ARGISNULL(TITLE))
		PG_RETURN_NULL();
	initStringInfo(&html);
	replay_page_write(&html, argument_string(fcinfo, TITLE),
					  value_from_datum(PG_GETARG_DATUM(WORKLOAD), &workload_type),
					  argument_at_least(fcinfo, CPUS, "cpus", 1),
					  policies_or_all(argument_strings(fcinfo, POLICIES), !PG_ARGISNULL(TREE)),
					  argument_tree(fcinfo, TREE));
	PG_RETURN_TEXT_P(cstring_to_text_with_len(html.data, html.len));
}
