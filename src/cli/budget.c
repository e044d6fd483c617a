/* fairshare budget */
#include "budget.h"

#include "output.h"
#include "pages.h"
#include "print.h"
#include "scan.h"
#include "selection.h"
#include "state.h"
#include "strays.h"
#include "usage.h"

/* A branch's sum is nobody's grant, and one that has ended is no cause for alarm. */
#define MAY_ALERT "own AND (\"to\" > $now) IS NOT FALSE"
#define RUNS_OUT "runs_out <= $before"

static const char *
rows_where(const char *condition)
{
	return psprintf(BUDGETS " WHERE depth <= $depth AND " IS_SHOWN " AND %s ORDER BY ordinality",
					condition);
}

/* A grant whose share is spelt otherwise in the jobs would seem unused. */
static void
check_names(void)
{
	Scan scan = {psprintf("%s j", jobs.query)};

	scan_add(&scan, "usage", our_type("share_usage"),
			 psprintf("share_usage_agg(%s, 1)", charged_share()), "sum(part)");
	scan_run(&scan);
	warn_of_strays();
}

int
run_budget(void)
{
	if (option_given(OPTION_SPLIT) && option_given(OPTION_BEFORE))
		pg_fatal("give --split or --before, not both");
	if (option_given(OPTION_STATE) && !option_given(OPTION_BEFORE))
		pg_fatal("--state needs --before, which says what to speak of");
	if (!format_is("html"))
		return ask();
	counted_open("period", PAST_JOBS);

	/* A number with a unit, such as 30d, is counted from now. */
	bind_typed(
		OPTION_BEFORE, option(OPTION_BEFORE), "timestamptz",
		"CASE WHEN $typed ~* '^[+]?[0-9]+ *[a-z]+$' THEN $now + $typed::interval ELSE $typed::timestamptz END");
	bind_budgets();
	warn_of_runs("$budget_period");
	check_names();
	print_share_page("Budgets", PAGE_BUDGETS);
	if (option_given(OPTION_BEFORE))
	{
		StringInfoData names;

		initStringInfo(&names);
		state_append(&names,
					 psprintf("SELECT name, resource, (" RUNS_OUT
							  ") IS NOT TRUE AS in_doubt FROM %s",
							  rows_where(MAY_ALERT " AND (" RUNS_OUT " OR remaining IS NULL)")));
		return state_deliver(names.data, "No grant runs out by then any more.");
	}
	print_gathered();
	output_deliver();
	return 0;
}
