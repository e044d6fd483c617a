#include "period.h"

#include "usage.h"

const char *
history_query(const Counted *resource)
{
	if (!tree_changes())
		return psprintf("SELECT * FROM share_history($tree, %s, %s)", period_timeline(resource),
						resource->capacity);
	return psprintf(
		"SELECT * FROM share_dated_history($shares, %s, %s, jsonb_build_object('under', $under))",
		dated_timeline(resource, true), resource->capacity);
}

/* A call of the report or the chart. */
static const char *
period_call(const char *function, const Counted *resource)
{
	if (!tree_changes())
		return psprintf("share_%s($tree, %s, %s * $hours)", function, resource->usage,
						resource->capacity);
	return psprintf(
		"share_dated_%s($shares, %s, %s, jsonb_build_object('under', $under, 'hours', true))",
		function, dated_timeline(resource, false), resource->capacity);
}

const char *
period_report_query(const Counted *resource)
{
	return psprintf(
		"SELECT name, parent, depth, kind, weight, percent, %s, pledged, ratio, rank, ordinality FROM %s WITH ORDINALITY",
		tree_changes() ? "used AS executing, 0::float8 AS queued, 0::float8 AS other"
					   : "executing, queued, other",
		period_call("report", resource));
}

const char *
period_chart(const Counted *resource)
{
	return period_call("chart", resource);
}

/* One resource's resource_report in each stretch, and then its means over time. */
static const char *
mean_standing(const Counted *resource)
{
	const char *resources = our_type("resources");
	int scale = resource->is_size ? GIBIBYTE : 1;
	const char *held = psprintf(
		"SELECT share_resources_agg(share, status, (%s || '=1%s')::%s, amount * %d) AS held,"
		"       ceil(coalesce(%s, sum(amount))::numeric * %d) AS whole FROM share_usage_rows(usage)",
		resource->label, resource->is_size ? "B" : "", resources, scale, resource->capacity,
		resource->is_size ? GIBIBYTE : 1000);

	/* A type of GPU also counts among all GPUs. */
	const char *capacity = psprintf(
		"(%s || '=' || whole || '%s' || CASE WHEN starts_with(%s, 'gpu:') THEN ',gpu=' || whole || 'm' ELSE '' END)::%s",
		resource->label, resource->is_size ? "B" : "m", resource->label, resources);

	return psprintf(
		"SELECT name, resource, sum(borrowed * part) AS borrowed, sum(available * part) AS available,"
		"       sum(executing * part) / %d / nullif(%s, 0) AS fraction,"
		"       sum(level * part) / sum(part) FILTER (WHERE level IS NOT NULL) AS level "
		"FROM share_dated_usage($shares, %s), float8(extract(epoch FROM upper(during) - lower(during)) / 3600 / $hours) part,"
		"     LATERAL (%s) h, resource_report(tree, held, CASE WHEN whole > 0 THEN %s END, $guarantee) "
		"WHERE resource = %s AND ($under IS NULL OR share_within(tree, name, $under)) GROUP BY name, resource",
		scale, capacity_in_effect(resource, true), dated_timeline(resource, false), held, capacity,
		resource->label);
}

/*
 * share_report ranks by level if all weigh the same and each has used its level. That is taken from
 * the parent again, which would otherwise add it to its own.
 */
#define RANKS                                                                                                                    \
	"SELECT name, rank FROM share_report("                                                                                       \
	"    (SELECT share_tree_agg(name, parent, (level IS DISTINCT FROM 'Infinity')::int,"                                         \
	"                           jsonb_build_object('inherit', level IS NULL AND known)) FROM levels),"                           \
	"    (SELECT share_usage_agg(share, amount) FROM levels, LATERAL (VALUES (name, level), (parent, -level)) v (share, amount)" \
	"     WHERE share IS NOT NULL AND level < 'Infinity'))"

const char *
dated_standing_query(void)
{
	const char *means =
		"SELECT NULL::text AS name, NULL::text AS resource, 0::float8 AS borrowed, 0::float8 AS available,"
		"       0::float8 AS fraction, 0::float8 AS level WHERE false";

	for_each_counted(resource)
		if (resource->is_compared)
			means = psprintf("%s UNION ALL %s", means, mean_standing(resource));
	return psprintf(
		"WITH means AS MATERIALIZED (%s),"
		"levels AS MATERIALIZED ("
		"    SELECT name, parent, level, m.name IS NOT NULL AS known FROM share_nodes(share_tree_over($shares, $during, $under))"
		"    LEFT JOIN (SELECT name, max(level) AS level FROM means GROUP BY name) m USING (name)) "
		"SELECT name, resource, borrowed, available,"
		"       CASE WHEN max(fraction) OVER by_share > 0 THEN first_value(resource) OVER by_share END AS dominant_resource,"
		"       max(fraction) OVER by_share AS dominant_share, levels.level, rank "
		"FROM means LEFT JOIN levels USING (name) LEFT JOIN (" RANKS ") r USING (name) "
		"WINDOW by_share AS (PARTITION BY name ORDER BY fraction DESC NULLS LAST, resource COLLATE \"C\")",
		means);
}

/* Whether any is in the tree for only a part of the period, which is quicker to find than the report. */
static bool
some_share_comes_or_goes(void)
{
	return query_value(
			   "SELECT 1 FROM ROWS FROM (json_to_recordset($shares) AS (name text), share_validity($shares)) r (name, holds) "
			   "WHERE holds && $during GROUP BY name HAVING NOT range_agg(holds) @> $during LIMIT 1") !=
		   NULL;
}

void
warn_of_use_outside(void)
{
	if (!tree_changes() || option_given(OPTION_UNDER) || !some_share_comes_or_goes())
		return;

	PGresult *first = query(
		"SELECT name, count(*) OVER () - 1 FROM %s WHERE kind <> 'unknown' AND outside <> 0 ORDER BY name LIMIT 1",
		period_call("report", counted));

	if (PQntuples(first) > 0)
	{
		const char *more = PQgetvalue(first, 0, 1);

		pg_log_warning(
			"jobs of \"%s\" ran while it was not in the tree: that time counts for it, but for no parent%s",
			PQgetvalue(first, 0, 0),
			strcmp(more, "0") == 0 ? "" : psprintf(" (and so for %s more)", more));
	}
	PQclear(first);
}
