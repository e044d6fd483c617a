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
#define PAID                                                                                                   \
	"paid AS (SELECT d.name, d.path, times, coalesce((array_agg(step ORDER BY depth DESC)"                     \
	"        FILTER (WHERE p.path = d.path[:depth] OR step IN (TABLE given)))[1], '') AS payer"                \
	"    FROM displaced d, unnest(d.path) WITH ORDINALITY s (step, depth) LEFT JOIN placed p ON p.name = step" \
	"    GROUP BY d.name, d.path, times)"

/*
 * If the payer has moved with its grant, $tree charges other grants above it than those of the old path.
 * Each of these is put right by a booking of its own, which the next grant above it takes back.
 */
#define AMENDED                                                                                                                     \
	"amended AS (SELECT paid.name, times, step, CASE WHEN step = ANY (paid.path) THEN 1 ELSE -1 END AS sign"                        \
	"    FROM paid LEFT JOIN placed p ON p.name = payer, coalesce(p.path, ARRAY[payer]) present, unnest(paid.path || present) step" \
	"    WHERE step IN (TABLE given) AND (step = ANY (paid.path)) <> (step = ANY (present))),"                                      \
	"booked AS (SELECT name, times, payer, 1 AS sign FROM paid UNION ALL TABLE amended"                                             \
	"    UNION ALL SELECT a.name, times, above, -sign FROM amended a JOIN placed p ON p.name = step,"                               \
	"        LATERAL (SELECT above FROM unnest(p.path) WITH ORDINALITY s (above, depth)"                                            \
	"                 WHERE above <> step AND above IN (TABLE given) ORDER BY depth DESC LIMIT 1) n)"

bool
bind_payers(const char *label)
{
	if (!shares_have_dates())
		return false;
	if (!bind_query(
			"payers", "jsonb",
			psprintf(
				"WITH given AS MATERIALIZED (SELECT DISTINCT share FROM " GRANTS
				" WHERE resource = %s)," DISPLACED "," PAID "," AMENDED
				"SELECT jsonb_object_agg(name, spans) FROM ("
				"    SELECT name, jsonb_agg(jsonb_build_object('span', span, 'payer', payer, 'sign', sign)) AS spans"
				"    FROM (TABLE booked UNION ALL SELECT name, '{(,)}' - range_agg(span), NULL, 1 FROM paid, unnest(times) span GROUP BY name) p,"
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
		", jsonb_to_recordset(coalesce($payers -> %s, '[{\"span\": \"(,)\", \"sign\": 1}]')) p (span tstzrange, payer text, sign int)",
		share_charged_in("$past_tree"));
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
