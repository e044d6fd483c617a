#include "strays.h"

#include "selection.h"
#include "shares.h"
#include "state.h"
#include "usage.h"

/* A name without what a reader would overlook. Only a UTF-8 database knows Unicode's forms. */
#define PLAIN_NAME                                                                                 \
	"lower(btrim(CASE getdatabaseencoding() WHEN 'UTF8' THEN normalize(name, NFKC) ELSE name END, ' .'))"

/* Returns whether there are any. */
static bool
warn_of_misspelt_shares(void)
{
	PGresult *first = query(
		"WITH names AS MATERIALIZED (SELECT name, kind FROM share_report($tree, $usage)) "
		"SELECT strays.name, min(known.name), count(*) OVER () - 1 "
		"FROM (SELECT name, " PLAIN_NAME " AS plain FROM names WHERE kind = 'unknown') strays "
		"JOIN (SELECT name, " PLAIN_NAME
		" AS plain FROM names WHERE kind <> 'unknown' AND " IS_SHOWN ") known USING (plain) "
		"GROUP BY strays.name ORDER BY strays.name LIMIT 1");
	bool found = PQntuples(first) > 0;

	if (found)
	{
		const char *more = PQgetvalue(first, 0, 2);

		pg_log_warning(
			"jobs of \"%s\" do not count for the share \"%s\": the names differ in case, punctuation or Unicode form%s",
			PQgetvalue(first, 0, 0), PQgetvalue(first, 0, 1),
			strcmp(more, "0") == 0 ? "" : psprintf(" (and so for %s more)", more));
	}
	PQclear(first);
	return found;
}

/* A tree without shares has its own warning. */
static void
warn_if_all_are_strays(void)
{
	const char *stray = query_value(
		"SELECT coalesce(min(share), '') FROM share_usage_rows($usage) LEFT JOIN share_nodes($tree) ON name = share "
		"HAVING bool_and(name IS NULL) AND EXISTS (SELECT FROM share_nodes($tree))");
	const char *selection = selection_caption();

	if (stray)
		pg_log_warning("no job%s has a share of the tree; one has \"%s\"",
					   selection ? psprintf(" with %s", selection) : "", stray);
}

/* It may be new, and the others may need no grant. So an alert from cron does not repeat this. */
static void
warn_of_idle_grants(void)
{
	PGresult *found = query(
		"SELECT min(name) FILTER (WHERE executing = 0), min(name) FILTER (WHERE kind = 'unknown') FROM share_report($tree, $usage)");

	if (!PQgetisnull(found, 0, 0) && !PQgetisnull(found, 0, 1))
		pg_log_warning(
			"no job counts for the grant of \"%s\", and those of \"%s\" for no grant. If they belong together, give the tree with --shares.",
			PQgetvalue(found, 0, 0), PQgetvalue(found, 0, 1));
	PQclear(found);
}

void
warn_of_strays(void)
{
	if (tree_source() == TREE_OF_JOBS || warn_of_misspelt_shares())
		return;
	if (tree_source() == TREE_OF_GRANTS && !option_given(OPTION_BEFORE) &&
		!option_given(OPTION_UNDER))
		warn_of_idle_grants();

	/* A budget's tree may be only that of its grants, or of the present. */
	if (command->id == BUDGET && (tree_source() == TREE_OF_GRANTS || shares_have_dates()))
		return;

	/* check asks this of the jobs that are executing or queued. A group's own report names no other. */
	if (command->id != CHECK && !option_given(OPTION_UNDER))
		warn_if_all_are_strays();
}

/* Silence means that all is well, so it must not come of having understood nothing. */
void
warn_if_blind(void)
{
	const char *status = query_value(
		"SELECT min(coalesce(status, '')) FILTER (WHERE job_status_stage(status) IS DISTINCT FROM 'finished'"
		"    AND upper(job_status(status)) NOT IN ('SUSPENDED', 'BLOCKED') IS NOT FALSE AND ($members IS NULL OR share = ANY ($members))) "
		"FROM share_usage_rows($usage) HAVING bool_or(%s) IS NOT TRUE",
		status_is_among("$executing || $queued || " BLOCKED "::text"));
	const char *stray =
		query_value("SELECT min(coalesce(name, '')) FROM share_report($tree, $usage, " STATES ") "
					"WHERE executing + queued > 0 HAVING bool_and(kind = 'unknown')");

	if (status || stray)
		state_doubt("no job could be placed by its status and share");
	if (status)
		pg_log_warning(
			"no job counts as executing or queued, though some have the status \"%s\". Name it with --executing or --queued.",
			status);
	if (stray && !option_given(OPTION_UNDER))
		pg_log_warning("no job that is executing or queued has a share of the tree; one has \"%s\"",
					   stray);
}
