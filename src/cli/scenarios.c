#include "scenarios.h"

#include <unistd.h>

#include "input.h"
#include "nodes.h"
#include "query.h"
#include "session.h"

#define MAX_SCENARIOS 100
#define MAX_ADDED_NODES 100000

typedef struct Scenario
{
	const char *added; /* as typed, or NULL */
	const char *removed;
	const char *machines; /* as JSON */
} Scenario;

static Scenario scenarios[1 + MAX_SCENARIOS];
static int scenario_count = 1;

/* The option in hand, with its value, for messages. */
static const char *typed;

void
scenarios_take(OptionId id, const char *value)
{
	Scenario *last = &scenarios[scenario_count - 1];

	if (id == OPTION_INSTEAD_OF && (last->added == NULL || last->removed))
		pg_fatal("--instead-of must follow an --add-nodes of its own");
	if (id != OPTION_INSTEAD_OF && scenario_count > MAX_SCENARIOS)
		pg_fatal("there are more than %d scenarios", MAX_SCENARIOS);
	if (id != OPTION_INSTEAD_OF)
		last = &scenarios[scenario_count++];
	if (id == OPTION_ADD_NODES)
		last->added = value;
	else
		last->removed = value;
}

static const char *
nodes_of(const char *parameter)
{
	return psprintf(
		"json_to_recordset($%s) AS (place bigint, name text, total %s, partitions text[], weight float8, is_up boolean)",
		parameter, our_type("resources"));
}

const char *
scenario_nodes(void)
{
	return psprintf("(SELECT * FROM %s)", nodes_of("machines"));
}

static const char *
bind_nodes(const char *parameter, const char *rows)
{
	return bind_query(
		parameter, "json",
		psprintf(
			"SELECT coalesce(json_agg(n ORDER BY place), '[]') FROM (SELECT place, name, total::text, partitions, weight, is_up FROM (%s) n) n",
			rows));
}

/* A site's partitions name their nodes, and other nodes name their partitions. */
static const char *
bind_present(void)
{
	return bind_nodes(
		"present",
		psprintf(
			"WITH named AS (SELECT name, array_agg(key ORDER BY key) AS partitions"
			"               FROM jsonb_each($options -> 'partitions'), jsonb_array_elements_text(value -> 'nodes') name GROUP BY name) "
			"SELECT place, name, total, coalesce(named.partitions, n.partitions) AS partitions, weight::float8, down.name IS NULL AS is_up "
			"FROM (SELECT row_number() OVER () AS place, * FROM %s n WHERE total IS NOT NULL) n LEFT JOIN named USING (name)"
			"     LEFT JOIN jsonb_each_text($options -> 'node_weights') weights (name, weight) USING (name)"
			"     LEFT JOIN (SELECT DISTINCT jsonb_array_elements_text($options -> 'down') AS name) down USING (name)",
			nodes_query()));
}

/* Take 8: or 8x from the front. Returns 0 if there is neither. */
static int
take_count(char **part)
{
	char *rest;
	long count = strtol(*part, &rest, 10);

	rest += strspn(rest, " ");
	if (rest == *part || *rest == '\0' || strchr(":xX*", *rest) == NULL)
		return 0;
	if (count < 1 || count > MAX_ADDED_NODES)
		pg_fatal("%s: a count must be from 1 to %d", typed, MAX_ADDED_NODES);
	*part = rest + 1;
	return (int) count;
}

/* Bind $part to the node of that name, or else to one of that partition if all there are alike. */
static void
bind_model(const char *name)
{
	bind_text("name", "text", name);
	if (strcmp(bind_nodes("part", psprintf("SELECT * FROM %s WHERE name = btrim($name)",
										   nodes_of("present"))),
			   "[]") != 0)
		return;
	bind_nodes(
		"part",
		psprintf(
			"SELECT DISTINCT ON (total, partitions) * FROM %s WHERE btrim($name) = ANY (partitions)",
			nodes_of("present")));

	const char *kinds = query_value("SELECT json_array_length($part)");

	if (strcmp(kinds, "0") == 0 && strchr(name, ','))
		pg_fatal("%s: there is no node \"%s\". Join several kinds with +, as in 4:g01+20:c01.",
				 typed, name);
	if (strcmp(kinds, "0") == 0)
		pg_fatal(
			"%s: there is no file, node or partition \"%s\". Write 8:NODE for 8 like that node.",
			typed, name);
	if (strcmp(kinds, "1") != 0)
		pg_fatal("%s: partition %s has %s kinds of node. Name a node of one.", typed, name, kinds);
}

static void
bind_read(const char *text)
{
	bind_text("listing", "text", text);
	bind_nodes(
		"part",
		"SELECT ordinality AS place, name, total, partitions, NULL::float8 AS weight, true AS is_up "
		"FROM read_nodes($listing, jsonb_build_object('decimal', $decimal, 'roles', $roles)) WITH ORDINALITY");
	if (*query_value("SELECT json_array_length($part) = 0") == 't')
		pg_fatal("%s: no node was found", typed);
}

/* Where there is just one partition, it goes without saying. */
static void
check_partitions(void)
{
	const char *known =
		bind_query("known", "text[]",
				   "SELECT array_agg(name) FROM jsonb_object_keys($options -> 'partitions') name");
	const char *unknown = query_value(
		"SELECT min(partition) FROM (SELECT unnest(partitions) AS partition FROM %s) p WHERE partition <> ALL ($known)",
		nodes_of("part"));

	if (unknown)
		pg_fatal("%s: there is no partition \"%s\"", typed, unknown);
	if (query_value("SELECT 1 FROM %s WHERE total IS NULL", nodes_of("part")))
		pg_fatal("%s: a node does not show what it has", typed);
	if (query_value(
			"SELECT 1 FROM %s WHERE cardinality($known) > 1 AND coalesce(partitions, '{}') = '{}'",
			nodes_of("part")))
		pg_fatal(
			"%s: the new nodes need one of the partitions %s. Name it after @, or in a file's column \"partitions\".",
			typed, known);
	bind_nodes(
		"part",
		psprintf(
			"SELECT place, name, total, coalesce(nullif(partitions, '{}'), $known) AS partitions, weight, is_up FROM %s",
			nodes_of("part")));
}

/* A slip in what a new node has would make it look as if buying it were of no use. */
static void
check_resources(void)
{
	const char *strange = query_value(
		"SELECT string_agg(DISTINCT key, ' or ') FROM %s, jsonb_object_keys(total::jsonb) key "
		"WHERE key NOT IN ('labels', 'version', 'cpu', 'memory', 'gpu') AND key !~ '^gpu:'"
		"  AND key NOT IN (SELECT jsonb_object_keys(total::jsonb) FROM %s)",
		nodes_of("part"), nodes_of("present"));
	const char *memory = query_value(
		"SELECT min(resource_amount(total, 'memory')) / 2 ^ 20 FROM %s "
		"HAVING min(resource_amount(total, 'memory')) < (SELECT min(resource_amount(total, 'memory')) / 10 FROM %s)",
		nodes_of("part"), nodes_of("present"));

	if (query_value("SELECT 1 FROM %s WHERE resource_amount(total, 'cpu') = 0", nodes_of("part")))
		pg_fatal(
			"%s: a new node has no cpus. Give all that it has, as in cpu=64,memory=512G,gpu=4.",
			typed);
	if (strange)
		pg_log_warning(
			"%s: no present node has a resource named %s. The usual ones are cpu, memory and gpu.",
			typed, strange);
	if (memory)
		pg_log_warning(
			"%s: a new node has only %s MiB of memory. Give it with a unit, as in memory=512G.",
			typed, memory);
}

/* So many of each node of $part, under names of their own. */
static void
add_copies(int count)
{
	check_partitions();
	check_resources();
	bind_text("copies", "integer", psprintf("%d", count));
	bind_nodes(
		"machines",
		psprintf(
			"SELECT * FROM %s UNION ALL "
			"SELECT number, 'added#' || number, total, partitions, weight, true "
			"FROM (SELECT *, (SELECT max(place) FROM %s) + row_number() OVER (ORDER BY place) AS number FROM %s, generate_series(1, $copies)) n",
			nodes_of("machines"), nodes_of("machines"), nodes_of("part")));
}

/* [COUNT:]NODE or [COUNT:]RESOURCES, and then perhaps @PARTITIONS or partition=NAME. */
static void
add_part(char *part)
{
	int count = take_count(&part);

	bind_text("typed", "text", part);

	const char *kind = bind_query(
		"kind", "text", "SELECT regexp_replace($typed, '@.*|[,: ]partitions?=[^,]*', '', 'g')");

	if (strchr(kind, '='))
		bind_nodes(
			"part",
			psprintf(
				"SELECT 1 AS place, 'new' AS name, $kind::%s AS total, NULL::text[] AS partitions, NULL::float8 AS weight, true AS is_up",
				our_type("resources")));
	else
		bind_model(kind);
	bind_nodes(
		"part",
		psprintf(
			"SELECT place, name, total, weight, is_up, coalesce(regexp_split_to_array(btrim(coalesce(substring($typed FROM '@(.*)'),"
			"    substring($typed FROM 'partitions?=([^,]*)'))), ' *, *'), partitions) AS partitions FROM %s",
			nodes_of("part")));
	add_copies(Max(count, 1));
}

static void
add_file(const char *text)
{
	bind_read(text);
	add_copies(1);
}

/* Those that $part names. */
static void
remove_named(void)
{
	const char *unknown =
		query_value("SELECT min(name) FROM (SELECT name FROM %s EXCEPT SELECT name FROM %s) n",
					nodes_of("part"), nodes_of("present"));

	if (unknown)
		pg_fatal("%s: there is no file or node \"%s\"", typed, unknown);

	const char *down =
		query_value("SELECT min(name) FROM %s WHERE NOT is_up AND name IN (SELECT name FROM %s)",
					nodes_of("present"), nodes_of("part"));

	if (down)
		pg_log_warning("%s: node %s is out of service already", typed, down);
	bind_nodes("machines", psprintf("SELECT * FROM %s WHERE name NOT IN (SELECT name FROM %s)",
									nodes_of("machines"), nodes_of("part")));
}

/* A host list; or COUNT:NODE for the last so many in service with its resources and partitions. */
static void
remove_part(char *part)
{
	int count = take_count(&part);

	if (count == 0)
	{
		bind_text("typed", "text", part);
		bind_query(
			"listing", "text",
			"SELECT E'name,cpu,memory\\n\"' || replace(btrim($typed), '\"', '\"\"') || '\",1,1G'");
		bind_nodes(
			"part",
			"SELECT 1 AS place, name, total, partitions, 1 AS weight, true AS is_up FROM read_nodes($listing)");
		return remove_named();
	}
	bind_model(part);
	bind_nodes(
		"part",
		psprintf(
			"SELECT * FROM %s WHERE is_up AND name !~ '^added#' AND (total, coalesce(partitions, '{}')) IN"
			"    (SELECT total, coalesce(partitions, '{}') FROM %s) ORDER BY place DESC LIMIT %d",
			nodes_of("machines"), nodes_of("part"), count));

	const char *found = query_value("SELECT json_array_length($part)");

	if (strtol(found, NULL, 10) < count)
		pg_fatal("%s: of the nodes in service, only %s like %s", typed,
				 psprintf("%s %s", found, strcmp(found, "1") == 0 ? "is" : "are"), part);
	remove_named();
}

static void
remove_file(const char *text)
{
	bind_read(text);
	remove_named();
}

static void
apply(OptionId id, const char *value, void (*with_file)(const char *), void (*with_part)(char *))
{
	char *rest = pg_strdup(value);

	typed = psprintf("--%s %s", options[id].name, value);
	query_speak_of(typed);
	if (access(value, F_OK) == 0)
		with_file(input_take_all(input_open(value)).data);
	else
		while (rest)
			with_part(strsep(&rest, "+"));
	query_speak_of(NULL);
}

static const char *
scenario_name(const Scenario *scenario)
{
	if (scenario->added && scenario->removed)
		return psprintf("add %s instead of %s", scenario->added, scenario->removed);
	if (scenario->added)
		return psprintf("add %s", scenario->added);
	return scenario->removed ? psprintf("remove %s", scenario->removed) : "as they are";
}

static void
refuse_repeat(const Scenario *scenario)
{
	const char *name = scenario_name(scenario);

	for (const Scenario *earlier = scenarios; earlier < scenario; earlier++)
		if (strcmp(scenario_name(earlier), name) == 0)
			pg_fatal(
				"the scenario \"%s\" is given twice. Each starts from the nodes as they are: join them with + to add up.",
				name);
}

int
scenarios_open(void)
{
	bind_text("decimal", "text", option(OPTION_DECIMAL));
	scenarios[0].machines = bind_present();
	for (Scenario *scenario = scenarios + 1; scenario < scenarios + scenario_count; scenario++)
	{
		refuse_repeat(scenario);
		bind_text("machines", "json", scenarios[0].machines);
		if (scenario->added)
			apply(OPTION_ADD_NODES, scenario->added, add_file, add_part);
		if (scenario->removed)
			apply(scenario->added ? OPTION_INSTEAD_OF : OPTION_REMOVE_NODES, scenario->removed,
				  remove_file, remove_part);
		scenario->machines = query_value("SELECT $machines");
		if (strcmp(scenario->machines, "[]") == 0)
			pg_fatal("%s: no node would be left", typed);
	}
	return scenario_count;
}

const char *
scenario_bind(int number)
{
	const char *name = scenario_name(&scenarios[number]);

	bind_text("scenario", "text", name);
	bind_text("machines", "json", scenarios[number].machines);
	bind_query(
		"pool", our_type("resource_pool"),
		psprintf(
			"SELECT resource_pool_agg(name, resource_offer(total, partitions) ORDER BY place) FROM %s",
			nodes_of("machines")));
	bind_query(
		"options", "jsonb",
		psprintf(
			"SELECT $options || jsonb_build_object('node_weights', jsonb_object_agg(name, weight) FILTER (WHERE weight IS NOT NULL)) FROM %s",
			nodes_of("machines")));
	return name;
}
