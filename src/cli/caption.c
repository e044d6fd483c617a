/* The caption of a table, which says what its figures are of. */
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
