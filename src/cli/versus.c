/* fairshare why USER --versus OTHER */
#include "inputs.h"

#include "output.h"
#include "print.h"

/* A share of that very name; or else each account/name and account/name/partition. */
static PGresult *
find_associations(const char *user)
{
	bind_text("user", "text", user);

	PGresult *found = query(
		"SELECT name, string_agg(name, ', ') OVER () FROM ("
		"    SELECT name FROM share_nodes($tree) WHERE $user IN (name, split_part(name, '/', 2), substring(name FROM '^[^/]*/[^/]*'))"
		"    AND (name = $user OR NOT EXISTS (SELECT FROM share_nodes($tree) WHERE name = $user))) n");

	if (PQntuples(found) == 0)
		pg_fatal("there is no user or share \"%s\" in the tree", user);
	if (PQntuples(found) > 1)
	{
		print_sentence(psprintf("%s has %d associations, each with a factor of its own: %s.", user,
								PQntuples(found), PQgetvalue(found, 0, 1)));
		print_sentence("");
	}
	return found;
}

/* Only under Fair Tree does sshare -l print LevelFS between these two. */
static bool
sshare_is_of_other_rule(void)
{
	return query_value("SELECT 1 WHERE %s ~ 'FairShare[| ]+GrpTRESMins'",
					   bound_length("sshare") > 0 ? "$sshare"
												  : "encode(substr($content, 1, 1000), 'escape')");
}

/* Bind $rule, the site's options of priority. Returns whether its algorithm is Fair Tree. */
static bool
bind_rule(void)
{
	bool has_config = site_is_given() && site_has(SITE_CONFIG);

	bind_boolean("is_classic", !has_config && sshare_is_of_other_rule());
	bind_text("site_config", "text", has_config ? site_text(SITE_CONFIG) : NULL);
	bind_query(
		"rule", "jsonb",
		"SELECT jsonb_build_object('algorithm', CASE WHEN $is_classic THEN 'classic' ELSE 'fair_tree' END, 'dampening', 1)"
		"       || coalesce(slurm_options($site_config, NULL, NULL, NULL) -> 'priority', '{}')");
	if (*query_value("SELECT $is_classic") == 't')
		pg_log_warning(
			"sshare shows no LevelFS, so the site does not use Fair Tree. It is taken to use the classic algorithm, without dampening; --site or --slurm would tell.");
	return *query_value("SELECT $rule ->> 'algorithm' = 'fair_tree'") == 't';
}

/* The other algorithms set each share's usage, with a part of its account's, against its part of the whole cluster. */
static void
tell_factors(void)
{
	print_lines(
		"WITH sides AS (SELECT name, factor, round(factor::numeric, 3)::float8 AS rounded_factor,"
		"                      format('%s has %s of all shares and an effective usage of %s', name,"
		"                             round(100 * norm_shares::numeric, 1)::float8 || '%',"
		"                             round(100 * effective_usage::numeric, 1)::float8 || '%') AS standing"
		"               FROM share_factors($tree, $usage, $rule ->> 'algorithm', ($rule ->> 'dampening')::float8) WHERE name IN ($one, $other)) "
		"SELECT concat(a.name, CASE WHEN a.factor < b.factor THEN ' is behind ' WHEN a.factor > b.factor THEN ' is ahead of ' ELSE ' is level with ' END,"
		"              b.name, ': their fair-share factors are ', a.rounded_factor, ' and ', b.rounded_factor, '.'),"
		"              format('The site uses the %s algorithm. By that %s; %s.', replace($rule ->> 'algorithm', '_', '-'), a.standing, b.standing) "
		"FROM sides a, sides b WHERE a.name = $one AND b.name = $other");
}

static void
tell_verdict(void)
{
	print_lines(
		"WITH sides AS (SELECT *, round(factor::numeric, 3)::float8 AS rounded_factor,"
		"                      format('%s has %s of the shares and %s of the usage, for a level fair share of %s', decided_by,"
		"                             round(100 * norm_shares::numeric, 1)::float8 || '%',"
		"                             round(100 * effective_usage::numeric, 1)::float8 || '%',"
		"                             CASE WHEN level_fs = 'Infinity' THEN 'infinity' ELSE round(level_fs::numeric, 3)::float8::text END) AS standing"
		"               FROM share_explain($tree, $usage, $one, $other) WITH ORDINALITY) "
		"SELECT concat(a.name, CASE WHEN a.factor < b.factor OR a.factor + b.factor IS NULL AND a.level_fs < b.level_fs THEN ' is behind '"
		"                           WHEN a.factor > b.factor OR a.factor + b.factor IS NULL AND a.level_fs > b.level_fs THEN ' is ahead of '"
		"                           ELSE ' is level with ' END, b.name,"
		"              ': their fair-share factors are ' || a.rounded_factor || ' and ' || b.rounded_factor, '.'),"
		"              CASE WHEN a.decided_by IS NOT NULL AND b.decided_by IS NOT NULL THEN"
		"                  format('Fair Tree compares them where their branches part. There %s; %s.', a.standing, b.standing) END,"
		"              CASE WHEN a.level_fs <> b.level_fs AND (a.decided_by, b.decided_by) <> (a.name, b.name) THEN"
		"                  format('So all of %s comes before all of %s, whatever each user has used.',"
		"                         CASE WHEN a.level_fs > b.level_fs THEN a.decided_by ELSE b.decided_by END,"
		"                         CASE WHEN a.level_fs > b.level_fs THEN b.decided_by ELSE a.decided_by END) END "
		"FROM sides a, sides b WHERE a.ordinality = 1 AND b.ordinality = 2");
}

int
run_versus(void)
{
	int pairs = 0;

	shares_open();
	if (!bind_past_usage())
		pg_fatal(
			"--versus needs the shares with their past usage: give --slurm, a --site with sshare.psv, or what sshare -a -l -P prints as --shares");

	bool is_fair_tree = bind_rule();

	if (strcmp(why_subject, option(OPTION_VERSUS)) == 0)
		pg_fatal("\"%s\" is on both sides. For two of its associations, give each as ACCOUNT/NAME.",
				 why_subject);

	PGresult *ones = find_associations(why_subject);
	PGresult *others = find_associations(option(OPTION_VERSUS));

	for (int one = 0; one < PQntuples(ones); one++)
		for (int other = 0; other < PQntuples(others); other++)
		{
			if (strcmp(PQgetvalue(ones, one, 0), PQgetvalue(others, other, 0)) == 0)
				continue;
			if (pairs++ > 0)
				fprintf(output_stream(), "\n");
			bind_text("one", "text", PQgetvalue(ones, one, 0));
			bind_text("other", "text", PQgetvalue(others, other, 0));
			if (is_fair_tree)
				tell_verdict();
			else
				tell_factors();
		}
	if (pairs == 0)
		pg_fatal("\"%s\" and \"%s\" are the same share", why_subject, option(OPTION_VERSUS));
	output_deliver();
	return 0;
}
