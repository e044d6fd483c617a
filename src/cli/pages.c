/* What says of figures what they are: a table's caption, and the page. */
#include "print.h"
#include "selection.h"
#include "usage.h"

static const char *
unit_of(const Counted *resource, bool over_time)
{
	return over_time ? unit_over_time(resource) : unit_at_present(resource);
}

/* Scripts may read the plain report of the present, which has never had one. */
const char *
report_caption(bool over_time)
{
	const char *units = unit_of(counted, over_time), *part = selection_caption();

	if (!over_time && !part && !option_given(OPTION_RESOURCE) && !option_given(OPTION_UNIT))
		return NULL;
	for (int i = 1; i < counted_count; i++)
		units = psprintf("%s%s%s", units, i + 1 < counted_count ? ", " : " and ",
						 unit_of(&counted[i], over_time));

	const char *time =
		over_time
			? query_value(
				  "SELECT format('From %%s to %%s (%%s)', lower($during)::timestamp(0), upper($during)::timestamp(0), $timezone)")
			: "At present";

	return psprintf("%s%s%s%s%s", time, units ? ", in " : "", units ? units : "",
					part ? ", for " : "", part ? part : "");
}

void
print_share_pages(bool with_timeline, bool totals)
{
	const char *alerts = alerts_query();

	bind_text("selection", "text", selection_caption());
	for_each_counted(resource)
	{
		const char *timeline = with_timeline ? period_timeline(resource) : "NULL";

		bind_text("unit", "text", unit_at_present(resource) ? unit_of(resource, totals) : NULL);
		gather_page(psprintf(
			"SELECT share_html_part($tree, %s, %s, %s, %s,"
			"    concat_ws(': ', coalesce($title, 'Share report'), nullif(concat_ws(', ', %s, $selection), '')), $depth, $fraction,"
			"    $executing, $queued || " BLOCKED
			"::text, ARRAY(SELECT message FROM %s WHERE resource = %s), $unit, $under)",
			resource->usage, resource->capacity, timeline, totals ? "true" : "false",
			counted_count > 1 ? "$unit" : "NULL", alerts, resource->label));
	}
}
