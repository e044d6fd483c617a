#include "moves.h"

#include "grants.h"
#include "inputs.h"
#include "selection.h"
#include "shares.h"

/* Each share of each stretch of the grants' time, unless it has the same path in $tree. */
#define DISPLACED                                                                                  \
	"placed AS MATERIALIZED (SELECT name, path FROM share_nodes($tree)),"                          \
	"displaced AS (SELECT name, path, range_agg(during) AS times"                                  \
	"    FROM share_stretches($shares, $budget_period), share_nodes(tree) n"                       \
	"    WHERE NOT EXISTS (SELECT FROM placed p WHERE p.name = n.name AND p.path = n.path) GROUP BY name, path)"

/* The payer is the deepest share of the old path that has a grant, or is where it was. No share is called ''. */
bool
bind_payers(const char *label)
{
	if (!shares_have_dates())
		return false;
	if (!bind_query(
			"payers", "jsonb",
			psprintf(
				"WITH " DISPLACED ", paid AS ("
				"    SELECT d.name, times, coalesce((array_agg(step ORDER BY depth DESC)"
				"        FILTER (WHERE p.path = d.path[:depth] OR step IN (SELECT share FROM " GRANTS
				" WHERE resource = %s)))[1], '') AS payer"
				"    FROM displaced d, unnest(d.path) WITH ORDINALITY s (step, depth) LEFT JOIN placed p ON p.name = step"
				"    GROUP BY d.name, d.path, times) "
				"SELECT jsonb_object_agg(name, spans) FROM ("
				"    SELECT name, jsonb_agg(jsonb_build_object('span', span, 'payer', payer)) AS spans"
				"    FROM (TABLE paid UNION ALL SELECT name, '{(,)}' - range_agg(span), NULL FROM paid, unnest(times) span GROUP BY name) p,"
				"         unnest(times) span GROUP BY name) s",
				label)))
		return false;
	bind_query("past_tree", our_type("share_tree"),
			   "SELECT share_tree_over($shares, $budget_period)");
	return true;
}

const char *
payers_join(void)
{
	return psprintf(
		", jsonb_to_recordset(coalesce($payers -> %s, '[{\"span\": \"(,)\"}]')) p (span tstzrange, payer text)",
		share_charged_in("$past_tree"));
}

void
warn_of_moved_grants(void)
{
	if (!shares_have_dates())
		return;

	PGresult *row = query(
		"WITH " DISPLACED
		", given AS MATERIALIZED (SELECT DISTINCT share AS name, resource FROM " GRANTS
		") SELECT name, above FROM displaced d JOIN given g USING (name) LEFT JOIN placed p USING (name),"
		"     unnest(d.path || p.path) above "
		"WHERE above <> name AND (above = ANY (d.path)) <> coalesce(above = ANY (p.path), false)"
		"  AND (above, resource) IN (TABLE given) AND ($under IS NULL OR above = ANY ($members)) ORDER BY 1, 2 LIMIT 1");

	if (PQntuples(row) > 0)
		pg_log_warning(
			"\"%s\" has a grant and was not always below \"%s\", whose grant pays for all of its use or, if it has left, for none",
			PQgetvalue(row, 0, 0), PQgetvalue(row, 0, 1));
	PQclear(row);
}

bool
bind_away(void)
{
	return tree_changes() &&
		   bind_query(
			   "away", "jsonb",
			   "WITH branch AS MATERIALIZED (SELECT name FROM share_nodes(share_tree_over($shares, $during, $under))"
			   "                             WHERE $under = ANY (path)) "
			   "SELECT jsonb_object_agg(name, times) FROM ("
			   "    SELECT name, range_agg(during) AS times FROM share_stretches($shares, $during), branch"
			   "    WHERE share_resolve(tree, name) IS NOT NULL AND share_within(tree, name, $under) IS NOT TRUE"
			   "    GROUP BY name) a");
}
