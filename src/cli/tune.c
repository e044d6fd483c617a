/* fairshare tune */
#include "plan.h"

#include "counted.h"
#include "output.h"
#include "print.h"
#include "rerun.h"

#define TUNED                                                                                                \
	"ROWS FROM (json_to_recordset($tuned) AS (name text, weight float8, tuned_weight float8, target float8," \
	"    delivered float8, limited_by text, detail text)) WITH ORDINALITY t"

static const Described labels[] = {{"name", "share"}, {NULL}};

static const Described gauges[] = {
	{"weight", "A share's weight."},
	{"tuned_weight", "The weight that comes nearest to the targets."},
	{"target", "Percent that it is to get."},
	{"delivered", "Percent that it gets in a replay under the tuned weights."},
	{NULL},
};

/* A name may have commas and equals signs of its own, so a target ends with its number. */
#define TARGET                                                                                     \
	"'\\s*((?:(?!=\\s*[0-9.]+\\s*%?\\s*,).)+)=\\s*([0-9]+\\.?[0-9]*|\\.[0-9]+)\\s*%?\\s*(?:,|$)'"

static void
bind_targets(void)
{
	bind_text("pairs", "jsonb", "[]");
	for (const SimpleStringListCell *list = option_values(OPTION_TARGET); list; list = list->next)
	{
		bind_text("typed", "text", list->val);
		if (bind_query(
				"pairs", "jsonb",
				"SELECT $pairs || jsonb_agg(ARRAY[btrim(pair[1]), pair[2]]) FROM regexp_matches($typed, " TARGET
				", 'g') pair "
				"HAVING regexp_replace($typed, " TARGET ", '', 'g') = ''") == NULL)
			pg_fatal("--target is \"%s\", which is not SHARE=PERCENT, such as physics=35",
					 list->val);
	}

	const char *twice = query_value(
		"SELECT pair ->> 0 FROM jsonb_array_elements($pairs) pair GROUP BY 1 HAVING count(*) > 1");

	if (twice)
		pg_fatal("--target names \"%s\" twice", twice);
	bind_query(
		"targets", our_type("share_usage"),
		"SELECT share_usage_agg(pair ->> 0, (pair ->> 1)::float8) FROM jsonb_array_elements($pairs) pair");
}

/* A target may be in another letter case than its share, or be one part of account/user. */
static void
check_target_names(void)
{
	const char *unknown = bind_query(
		"name", "text",
		"SELECT pair ->> 0 FROM jsonb_array_elements($pairs) pair WHERE pair ->> 0 NOT IN (SELECT name FROM share_nodes($tree))");

	if (unknown == NULL)
		return;

	const char *meant = query_value(
		"SELECT string_agg(name, ' or ') FROM (SELECT name FROM share_nodes($tree)"
		"    WHERE lower($name) = ANY (string_to_array(lower(name), '/') || lower(name)) LIMIT 5) n");

	pg_fatal("--target: there is no share \"%s\" in the tree%s", unknown,
			 meant ? psprintf(". Did you mean %s?", meant) : "");
}

/* A site's priorities and limits still hold on it. */
static void
bind_one_node(const char *cpus)
{
	bind_text("policy", "text", option(OPTION_POLICY));
	bind_text("options", "jsonb", "{}");
	if (site_is_given())
		scheduling_open_nodes();
	bind_text("cpus", "float8", cpus);
	bind_query("pool", our_type("resource_pool"),
			   "SELECT resource_pool_agg('all', make_resources($cpus))");
	bind_query(
		"options", "jsonb",
		"SELECT $options - '{partitions,down,node_weights}'::text[] || jsonb_strip_nulls(jsonb_build_object('policy', $policy))");
}

static bool
nodes_are_named(void)
{
	return option_given(OPTION_NODES) || option_given(OPTION_NODES_TABLE);
}

/* Returns whether it has nodes, and is not just a count of cpus. */
static bool
open_machine(void)
{
	bool names_nodes = nodes_are_named();
	const char *cpus = option_given(OPTION_CPUS) ? option(OPTION_CPUS) : NULL;

	if (cpus == NULL && !names_nodes && !site_is_given())
		cpus = jobs.cpus;
	if (cpus == NULL && !names_nodes && !site_is_given() && session_is_throwaway())
		pg_fatal("tune needs the machine: give --nodes, --cpus, --slurm or --site");
	if (cpus)
		bind_one_node(cpus);
	else
		scheduling_open_nodes();
	return cpus == NULL;
}

static void
bind_resource(bool on_nodes)
{
	bind_typed(OPTION_RESOURCE, option(OPTION_RESOURCE), "text", "name FROM " TYPED_RESOURCES);
	if (!on_nodes && *query_value("SELECT $resource <> 'cpu'") == 't')
		pg_fatal("--resource %s needs the nodes, and not a count of cpus", option(OPTION_RESOURCE));
	bind_query("options", "jsonb", "SELECT $options || jsonb_build_object('resource', $resource)");
}

/*
 * The backlog with which the period began is replayed too, but not a table's whole past. An open
 * period ends with the last submission: after that the queue drains, and each share gets what it
 * submitted under any weights.
 */
static void
choose_jobs(bool on_nodes)
{
	rerun_bind_period();
	if (!jobs.from_files)
		jobs.query = psprintf(
			"(SELECT * FROM %s j WHERE (submitted < upper($during) AND ended >= lower($during)) IS NOT FALSE)",
			jobs.query);
	rerun_bind_jobs(on_nodes);
	if (bind_query(
			"during", "tstzrange",
			option_given(OPTION_PERIOD)
				? "SELECT nullif($during * tstzrange($first, CASE WHEN upper_inf($during) THEN $last END), 'empty')"
				: "SELECT nullif($during * tstzrange($first, $last), 'empty')") == NULL)
		pg_fatal(
			"all jobs were submitted at once, or before the period. Say with --period FROM..TO when the targets are to hold.");
}

/* A share whose jobs are too large for the machine would seem to have submitted little. */
static void
warn_of_unstarted(void)
{
	/* The search has given the replay's own warnings. */
	execute("SET client_min_messages = error");

	PGresult *lost = query(
		"SELECT count(*), (array_agg(job_id ORDER BY submitted, job_id))[:" EXPLAINED "] "
		"FROM schedule_replay($pool, $jobs, $tree, $options) WHERE started IS NULL AND submitted < upper($during)");

	bind_text("unstarted", "text[]", field_copy(lost, 0, 1));
	progress_clear();
	if (strcmp(PQgetvalue(lost, 0, 0), "0") != 0)
		rerun_warn_of_unstarted(PQgetvalue(lost, 0, 0), "in the replay, and no work is counted");
	PQclear(lost);
}

/* A share whose jobs came last would seem to have submitted nothing. */
static void
warn_of_short_period(void)
{
	const char *percent = query_value(
		"SELECT round(100 * part) FROM ("
		"    SELECT sum(resource_amount(request, 'cpu') * usage_seconds(started, ended, $during))"
		"           / nullif(sum(resource_amount(request, 'cpu') * date_part('epoch', ended - started)), 0)"
		"    FROM schedule_jobs_rows($jobs)) p (part) "
		"WHERE part < 0.5 AND EXISTS (SELECT FROM " TUNED " WHERE limited_by = 'demand')");

	if (percent)
		pg_log_warning(
			"the targets are for the time until the last submission, which has only %s%% of the work. Give a longer one with --period.",
			percent);
}

/* Halves go to the even digit, as they do in `detail`. */
static void
print_verdict(void)
{
	print_lines(
		"SELECT format('  %s gets %s%%, for a target of %s%%.%s', name, round(round(10 * delivered)::numeric / 10, 1), target, ' ' || detail) "
		"FROM " TUNED " WHERE target IS NOT NULL ORDER BY ordinality");
}

/*
 * Only the proportions within a family matter, so each gets the least power of ten that will do.
 * The children of a share that inherits are in the family above it.
 */
static void
print_whole_numbers(void)
{
	print_lines(
		"WITH heirs AS (SELECT ARRAY(SELECT share ->> 'name' FROM jsonb_array_elements($tree::text::jsonb -> 'shares') share"
		"                            WHERE share -> 'options' -> 'inherit' = 'true') AS names),"
		"members AS (SELECT t.*, (SELECT above FROM unnest(trim_array(path, 1)) WITH ORDINALITY p (above, level)"
		"                         WHERE above <> ALL (names) ORDER BY level DESC LIMIT 1) AS host"
		"            FROM " TUNED
		" JOIN share_nodes($tree) USING (name), heirs WHERE name <> ALL (names)) "
		"SELECT '', format('Slurm''s shares are whole numbers. These are in the same proportions%s:', ' below ' || host),"
		"       '  ' || string_agg(name || '=' || round(tuned_weight::numeric * 10::numeric ^ digits), ' ' ORDER BY ordinality) "
		"FROM (SELECT *, max(min_scale(tuned_weight::numeric)) OVER family AS digits, bool_or(tuned_weight <> weight) OVER family AS is_changed"
		"      FROM members WINDOW family AS (PARTITION BY host)) s "
		"WHERE is_changed AND digits > 0 GROUP BY host ORDER BY min(ordinality)");
}

static void
print_text(void)
{
	bool is_met = *query_value("SELECT count(limited_by) = 0 FROM " TUNED) == 't';

	if (query_value("SELECT 1 FROM " TUNED " WHERE tuned_weight <> weight LIMIT 1"))
		print_sentence(is_met ? "Set the weight of"
							  : "No weights meet the targets. To come nearest, set the weight of");
	else
		print_sentence(is_met
						   ? "The weights can stay as they are."
						   : "No weights meet the targets, or come nearer than the present ones.");
	print_lines("SELECT format('  %s from %s to %s', name, weight, tuned_weight) FROM " TUNED
				" WHERE tuned_weight <> weight ORDER BY ordinality");
	print_lines("SELECT '', format('Of the %s time in a replay from %s to %s:', $resource,"
				"              to_char(lower($during), " MINUTE "), to_char(upper($during), " ZONED
				"))");
	print_verdict();
	print_whole_numbers();
}

int
run_tune(void)
{
	if (!option_given(OPTION_TARGET))
		pg_fatal("tune needs a --target, such as physics=35");
	if (option_given(OPTION_CPUS) && nodes_are_named())
		pg_fatal("give --cpus or nodes, not both");
	jobs_want_resources();
	inputs_connect();
	bind_targets();
	rerun_open();
	check_target_names();

	bool on_nodes = open_machine();

	bind_resource(on_nodes);
	choose_jobs(on_nodes);
	progress_show("replaying under one set of weights after another");
	bind_query(
		"tuned", "json",
		"SELECT json_agg(t) FROM schedule_tune($pool, $jobs, $tree, $targets, $during, $options) t");
	warn_of_unstarted();
	if (!option_given(OPTION_PERIOD))
		warn_of_short_period();
	if (format_is("text"))
		print_text();
	else
		print_rows(
			"SELECT name, weight, tuned_weight, target, delivered, limited_by, detail FROM " TUNED
			" ORDER BY ordinality",
			&(Metrics){"fairshare_tune_", labels, gauges});
	output_deliver();
	return 0;
}
