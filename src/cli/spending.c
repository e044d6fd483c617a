/*
 * A timeline is exact at its edges. So the edges are the grants' dates, and the buckets in which
 * grants were used up are then cut finer, pass by pass, down to the second.
 */
#include "budget.h"

#include "moves.h"
#include "scan.h"
#include "selection.h"
#include "usage.h"

/* A pass adds at most this many edges, since each may cost a number for every share. */
#define FINER_EDGES "1024"
#define MAX_PASSES 8

/* Longer than any period, which the edges alone then cut. */
#define ONE_BUCKET "'200000000 hours'"

/* Of a row of runs_query. One that has no end yet may be known only until an earlier moment. */
#define IS_RUNNING                                                                                 \
	"started <= $budget_at AND (until > $budget_at OR (nullif(ended, started) IS NULL AND"         \
	" coalesce(job_status_stage(status) = 'started', until = $budget_at)))"

/* A page's parts for --by and --status say nothing of who pays. */
static const char *
charged_runs(void)
{
	bool is_partial = option_given(OPTION_BY) || option_given(OPTION_STATUS);

	return runs_query(is_partial ? jobs.whole : jobs.query);
}

/* The start of the jobs that bear on grants since a time. After ten half-lives a thousandth is left. */
static const char *
needed_from(const char *since)
{
	return psprintf("greatest(%s, 'epoch', $budget_at - 10 * $half_life)", since);
}

static void
warn_if_uncovered(bool is_known, bool needs_all)
{
	const char *gap;

	if (is_known)
		gap = query_value(
			"SELECT CASE WHEN %s < least(lower($covered), $budget_at) THEN 'they are known only from ' || lower($covered)"
			"            WHEN $budget_at > upper($covered) THEN 'they are known only until ' || upper($covered) END",
			needed_from(needs_all ? "NULL" : "$since"));
	else
		gap = query_value(
			"SELECT usage_period_gap(tstzrange(least(start, $budget_at), $budget_at), " EXTENT
			") FROM (SELECT least($since, %s)) s (start) WHERE start < $budget_at",
			needs_all ? "$first_start" : "NULL");
	if (gap)
		pg_log_warning("the jobs do not %scover the time of the grants: %s",
					   is_known ? "" : "seem to ", gap);
}

/* Bind $span to the lookback, as far as the jobs are known, and $budget_cuts to the edges of every pass. */
static void
bind_cuts(void)
{
	bool needs_all = bind_grants_start(), is_known = bind_covered();

	warn_if_uncovered(is_known, needs_all);
	if (!is_known)
		bind_text("covered", "tstzrange", "(,)");
	bind_query(
		"span", "interval",
		is_known
			? "SELECT least($lookback, (SELECT make_interval(secs => extract(epoch FROM $budget_at - lower($covered))) WHERE $budget_at > lower($covered)))"
			: "SELECT $lookback");
	bind_query(
		"budget_cuts", "timestamptz[]",
		psprintf(
			"WITH dates AS (SELECT valid_from, valid_to FROM " GRANTS ") "
			"SELECT array_agg(DISTINCT edge ORDER BY edge) "
			"FROM least($since, %s, greatest($budget_at - $span, $first_start), $budget_at - interval '1 s',"
			"           (SELECT min(valid_to) - interval '1 s' FROM dates WHERE valid_from IS NULL)) start,"
			"     LATERAL (SELECT unnest(ARRAY[valid_from, valid_to]) FROM dates"
			"              UNION VALUES (start), ($budget_at - $span), ($budget_at)) e (edge) "
			"WHERE edge BETWEEN start AND $budget_at",
			needs_all ? "$first_start" : "NULL"));
	bind_query("budget_period", "tstzrange", "SELECT tstzrange(($budget_cuts)[1], $budget_at)");
}

/* What running jobs will have used by their time limits. */
static void
bind_committed(const Counted *resource)
{
	Scan scan = {charged_runs()};

	scan_add(
		&scan, "committed", our_type("share_usage"),
		psprintf(
			"share_usage_agg(%s, %s * greatest(extract(epoch FROM estimate) - extract(epoch FROM least(until, $budget_at) - started), 0))"
			" FILTER (WHERE estimate IS NOT NULL AND " IS_RUNNING ")",
			charged_share(), charged_amount(resource)),
		"sum(part)");
	if (command->id == BUDGET && resource == budgeted && !option_given(OPTION_BEFORE))
		scan_warn(&scan, "estimate IS NULL AND " IS_RUNNING,
				  "running with no known time limit, which adds nothing to what is committed");
	scan_run(&scan);
}

/* A query for who pays, from when until when, and at what rate. A run is cut where its share moved. */
static const char *
paid_runs(const Counted *resource)
{
	const char *rate =
		psprintf("job_rate(%s, started, ended, elapsed) AS rate", charged_amount(resource));

	if (!bind_payers(resource->label))
		return psprintf("SELECT %s AS share, started, until, %s FROM %s WHERE until IS NOT NULL",
						charged_share(), rate, charged_runs());
	return psprintf(
		"SELECT nullif(coalesce(payer, %s), '') AS share, greatest(started, lower(span)) AS started,"
		"       least(until, upper(span)) AS until, sign * %s FROM %s %s"
		" WHERE until > coalesce(lower(span), '-infinity') AND started < coalesce(upper(span), 'infinity')",
		charged_share(), rate, charged_runs(), payers_join());
}

/* Bind $decayed to what is left of the usage since the grants began, which all did at Slurm's last reset. */
static void
bind_decayed(const char *runs)
{
	Scan scan = {psprintf("(SELECT * FROM (%s) r WHERE (until > $since) IS NOT FALSE) r", runs)};

	scan_add(
		&scan, "decayed", our_type("share_usage"),
		"share_usage_agg(share, rate * usage_decayed(greatest(started, $since), until, $half_life, $budget_at))",
		"sum(part)");
	scan_run(&scan);
}

/*
 * Bind $figures to the resource's rows, from a timeline with $edges. The empty run gives it those if no job does.
 * Where jobs are missing, the others may show that a grant runs out, but not what is left of it.
 */
static void
bind_figures(const Counted *resource, const char *runs)
{
	Scan scan = {psprintf("(%s UNION ALL SELECT NULL, NULL, NULL, NULL) r", runs)};

	scan_add(&scan, "spent", our_type("share_timeline"),
			 "share_timeline_agg(share, started, until, rate, $budget_period, " ONE_BUCKET
			 ", NULL, $edges)",
			 "sum(part)");
	bind_text("budget_unit", "text", unit_over_time(resource));
	bind_query(
		"figures", "jsonb",
		psprintf(
			"SELECT jsonb_agg(r) FROM ("
			"    SELECT name, parent, depth, %s AS resource, $budget_unit AS unit, granted / 3600 AS granted,"
			"           used / 3600 AS used, committed / 3600 AS committed, other / 3600 AS other,"
			"           CASE WHEN NOT is_partial THEN remaining / 3600 END AS remaining,"
			"           CASE WHEN ($budget_at > upper($covered)) IS NOT TRUE THEN rate END AS rate,"
			"           runs_out::timestamptz(0), valid_from AS \"from\", valid_to AS \"to\", own,"
			"           CASE WHEN used >= granted THEN runs_out END AS used_up,"
			"           least(ordinality, (SELECT count(*) + 1 FROM share_nodes($tree))) AS place"
			"    FROM %s, LATERAL (SELECT NOT $covered @> tstzrange(least(start, stop), stop)"
			"        FROM %s start, least(valid_to, $budget_at) stop) p (is_partial)"
			"    WHERE granted IS NOT NULL) r",
			resource->label,
			budget_call(resource->label, "$tree", scan_expression(&scan), "$committed", "$span"),
			needed_from("since")));
}

/* Bind $edges anew. Returns false if they cannot be made finer. */
static bool
cut_finer(void)
{
	return bind_query(
		"edges", "timestamptz[]",
		"WITH buckets AS ("
		"    SELECT DISTINCT edges[k] AS start, edges[k + 1] - edges[k] AS length"
		"    FROM (SELECT $edges OFFSET 0) e (edges), jsonb_to_recordset($figures) f (used_up timestamptz),"
		"         width_bucket(used_up - interval '1 us', edges) k WHERE k > 0),"
		"finer AS ("
		"    SELECT unnest(ARRAY[start, start + length, greatest(start, date_trunc('second', start + length * part / parts))]) AS edge"
		"    FROM (SELECT start, make_interval(secs => extract(epoch FROM length)) FROM buckets) b (start, length),"
		"         (SELECT " FINER_EDGES
		" / nullif(count(*) FILTER (WHERE length > '1 s'), 0) FROM buckets) p (parts),"
		"         generate_series(1, CASE WHEN length > '1 s' THEN parts ELSE 1 END) part WHERE parts > 1) "
		"SELECT array_agg(edge ORDER BY edge) FROM (TABLE finer UNION SELECT unnest($budget_cuts)) e (edge) "
		"HAVING EXISTS (TABLE finer)");
}

static void
warn_of_strangers(void)
{
	PGresult *row = query("SELECT min(share), count(DISTINCT share) - 1 FROM " GRANTS
						  " WHERE NOT EXISTS (SELECT FROM share_nodes($tree) WHERE name = share)");
	const char *more = PQgetvalue(row, 0, 1);

	if (!PQgetisnull(row, 0, 0))
		pg_log_warning(
			"%s: \"%s\" is not a share of the tree, so only jobs of exactly that share count for it%s",
			grants_source(), PQgetvalue(row, 0, 0),
			strcmp(more, "0") == 0 ? "" : psprintf(" (and so for %s more)", more));
	PQclear(row);
}

void
bind_budgets(void)
{
	bind_text("budgets", "jsonb", "[]");
	if (budgeted_count == 0 || (grants_are_incidental() && !jobs_have_times()))
		return;
	if (!option_given(OPTION_UNDER))
		warn_of_strangers();
	measure_extent();
	bind_cuts();
	warn_of_unknown_factors();
	for (const Counted *resource = budgeted; resource < budgeted + budgeted_count; resource++)
	{
		const char *runs = paid_runs(resource);

		bind_committed(resource);
		if (grants_decay())
			bind_decayed(runs);
		bind_query("edges", "timestamptz[]", "SELECT $budget_cuts");
		bind_figures(resource, runs);
		for (int pass = 1; pass < MAX_PASSES && !grants_decay() && cut_finer(); pass++)
			bind_figures(resource, runs);
		bind_query("budgets", "jsonb", "SELECT $budgets || $figures");
	}
	bind_query(
		"budgets", "jsonb",
		"SELECT jsonb_agg(value - 'place' - 'used_up' ORDER BY value -> 'place', value ->> 'name' COLLATE \"C\", ordinality) "
		"FROM jsonb_array_elements($budgets) WITH ORDINALITY");
}
