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

static const Described gauges[] = {
	{"granted", "Amount times hours that was granted."},
	{"used", "What was used of it."},
	{"committed", "What running jobs will use of it by their time limits."},
	{"remaining", "What is left after both."},
	{"other", "What else was used below a sum of grants, which none of them pays for."},
	{"rate", "Amount in use, on average over the lookback."},
	{"used_ratio", "Used over granted."},
	{"runs_out_timestamp_seconds", "When the grant runs out, or was used up."},
	{NULL},
};

static const Described amounts[] = {
	{"granted", "Granted."},
	{"used", "Used of the grant."},
	{"committed", "Committed to running jobs."},
	{"remaining", "Left of the grant."},
	{"other", "Used below a sum of grants, and not paid for by them."},
	{NULL},
};

/* Of several resources, only the last two gauges have one unit. */
static const Metrics metrics = {"fairshare_budget_", share_labels, gauges, amounts, true};
static const Metrics several_metrics = {"fairshare_budget_", share_labels, gauges + 6, amounts,
										true};

/* A branch's sum is nobody's grant, and one that has ended is no cause for alarm. */
#define MAY_ALERT "own AND (\"to\" > $now) IS NOT FALSE"
#define RUNS_OUT "runs_out <= $before"

static const char *
rows_where(const char *condition)
{
	return psprintf(BUDGETS " WHERE depth <= $depth AND " IS_SHOWN " AND %s ORDER BY ordinality",
					condition);
}

static const char *
rows_shown(void)
{
	return rows_where(option_given(OPTION_BEFORE) ? MAY_ALERT " AND " RUNS_OUT : "true");
}

/* Where usage decays, a grant is used up for the time being, and since when is not known. */
#define USED_UP_AT "CASE WHEN $half_life IS NULL THEN runs_out END"

/* Two decimals would be noise among thousands of hours. */
static const char *
rounded(const char *amount)
{
	return psprintf("trim_scale(round(%s::numeric, CASE WHEN granted < 1000 THEN 2 ELSE 0 END))",
					amount);
}

static void
print_text(void)
{
	bind_text("selection", "text", selection_caption());
	bind_text("typed", "text", option(OPTION_LOOKBACK));
	bind_text("budget_unit", "text", counted_count == 1 ? unit_over_time(counted) : NULL);

	bool has_other =
		query_value("SELECT 1 FROM (SELECT other FROM %s) r WHERE other > 0 LIMIT 1", rows_shown());

	bind_query("is_partial", "boolean",
			   psprintf("SELECT bool_or(remaining IS NULL) FROM (SELECT remaining FROM %s) r",
						rows_shown()));
	print_table(
		query_value(
			"SELECT concat('Allocations', ' in ' || $budget_unit, ' as of ', to_char($now, 'YYYY-MM-DD HH24:MI'),"
			"              ', for ' || $selection, ', at the rate of up to the last ', $typed,"
			"              '. Use decays with a half-life of ' || justify_hours($half_life),"
			"              CASE WHEN $is_partial THEN '. Where remaining is empty, jobs are missing, so more may be used' END)"),
		psprintf(
			"SELECT repeat('  ', depth - min(depth) OVER ()) || name AS share, %s \"from\"::date,"
			"       (\"to\" - interval '1 us')::date AS to, %s AS granted, %s AS used,"
			"       round((100 * used / nullif(granted, 0))::numeric, 1) AS \"used %%\", %s AS committed, %s AS remaining,"
			"       round(rate::numeric, 2) AS rate,"
			"       CASE WHEN \"from\" >= $now THEN concat_ws(', then ', 'not begun', runs_out::date)"
			"            WHEN used >= granted THEN concat_ws(' ', 'used up', to_char(" USED_UP_AT
			", 'YYYY-MM-DD HH24:MI'))"
			"            WHEN runs_out IS NOT NULL THEN runs_out::date::text WHEN \"to\" <= $now THEN 'ended'"
			"            WHEN remaining IS NULL THEN 'not known' WHEN rate > 0 AND (\"to\" IS NOT NULL OR $half_life IS NOT NULL) THEN 'lasts'"
			"       END AS \"runs out\" %s FROM %s",
			counted_count > 1 ? "unit," : "", rounded("granted"), rounded("used"),
			rounded("committed"), rounded("remaining"),
			has_other ? psprintf(", %s AS \"other use\"", rounded("nullif(other, 0)")) : "",
			rows_shown()));
}

static void
print_alerts(void)
{
	print_lines(psprintf(
		"SELECT CASE WHEN used >= granted"
		"    THEN format('%%s used up its grant of %%s %%s%%s, and has used %%s.', name, granted_text, unit, ' on ' || (" USED_UP_AT
		")::date, used_text)"
		"    WHEN used + committed >= granted"
		"    THEN format('%%s has used %%s of its %%s %%s, and its running jobs may take the rest.', name, used_text, granted_text, unit)"
		"    WHEN remaining IS NULL"
		"    THEN format('%%s has used %%s of its %%s %%s, and will run out by %%s.', name, used_text, granted_text, unit, runs_out::date)"
		"    ELSE format('%%s has %%s of its %%s %%s left, and will run out on %%s.', name, %s, granted_text, unit, runs_out::date) END "
		"FROM (SELECT *, %s AS granted_text, CASE WHEN remaining IS NULL THEN 'at least ' ELSE '' END || %s AS used_text FROM %s) r",
		rounded("remaining"), rounded("granted"), rounded("used"), rows_shown()));
}

static void
gather_budgets(void)
{
	if (format_is("text"))
		return option_given(OPTION_BEFORE) ? print_alerts() : print_text();
	gather_rows(
		psprintf(
			"SELECT name, " SHOWN_PARENT
			" AS parent, depth, resource, granted, used, committed, remaining, rate, runs_out, %s, other FROM %s",
			format_is("prometheus")
				? "used / nullif(granted, 0) AS used_ratio, extract(epoch FROM runs_out)::bigint AS runs_out_timestamp_seconds"
				: "\"from\" AS valid_from, \"to\" AS valid_to, own",
			rows_shown()),
		counted_count > 1 ? &several_metrics : &metrics);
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
	counted_open("period", PAST_JOBS);

	/* A number with a unit, such as 30d, is counted from now. */
	bind_typed(
		OPTION_BEFORE, option(OPTION_BEFORE), "timestamptz",
		"CASE WHEN $typed ~* '^[+]?[0-9]+ *[a-z]+$' THEN $now + $typed::interval ELSE $typed::timestamptz END");
	bind_budgets();
	warn_of_runs("$budget_period");
	check_names();
	if (format_is("html"))
		print_share_page("Budgets", PAGE_BUDGETS);
	else
		gather_budgets();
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
