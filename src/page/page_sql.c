/* The pages in SQL. */
#include "share/share_sql.h"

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
		QUEUED
	};
	StringInfoData html;

	for (int i = 0; i < PG_NARGS(); i++)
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
		.depth = PG_ARGISNULL(DEPTH) ? MAX_SHARE_DEPTH : argument_positive(fcinfo, DEPTH, "depth"),
		.fraction = argument_amount(fcinfo, FRACTION, "fraction"),
	};

	if (page.totals && page.timeline == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("totals need a timeline"));
	initStringInfo(&html);
	share_page_write(&html, &page);
	PG_RETURN_TEXT_P(cstring_to_text_with_len(html.data, html.len));
}
