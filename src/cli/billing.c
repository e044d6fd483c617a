/* How billing is charged: as --billing and --qos-factor say, and otherwise as a site has. */
#include "counted.h"

#include "scan.h"
#include "selection.h"

/* A job that waits will be charged by today's weights. */
#define SITE_RATE                                                                                                           \
	"CASE job_status_stage(status) WHEN 'waiting' THEN job_billing(held, partition, lower(qos), $weights, $factors, $mode)" \
	"     ELSE job_recorded_billing(held, partition, lower(qos), $weights, $factors, $mode) END"

static bool
bind_site_file(SiteFile file)
{
	if (!site_is_given() || !site_has(file))
		return false;
	bind_text("content", "text", site_text(file));
	query_speak_of(site_file_name(file));
	return true;
}

/* A partition without weights charges for cpus, as empty weights do. */
static void
read_site(void)
{
	if (bind_site_file(SITE_PARTITIONS))
		bind_query(
			"weights", "jsonb",
			"SELECT coalesce(jsonb_object_agg(name, coalesce(billing, '')), '{}') FROM read_partitions($content)");
	if (bind_site_file(SITE_QOS))
		bind_query(
			"factors", "jsonb",
			"SELECT coalesce(jsonb_object_agg(lower(name), usage_factor), '{}') FROM read_qos($content) WHERE usage_factor <> 1");
	if (bind_site_file(SITE_CONFIG))
		bind_query(
			"mode", "text",
			"SELECT CASE WHEN bool_or(value ~* 'MAX_TRES_GRES') THEN 'max_gres' WHEN bool_or(value ~* 'MAX_TRES') THEN 'max' ELSE 'sum' END "
			"FROM read_config($content) WHERE name = 'PriorityFlags'");
}

/* In gpu:a100=8 the colon is a part of a resource's name, and in gpu:CPU=1 it ends a partition's. */
static void
read_weights(void)
{
	query_speak_of("--billing");
	bind_text("typed_weights", "jsonb", "{}");
	for (const SimpleStringListCell *cell = option_values(OPTION_BILLING); cell; cell = cell->next)
	{
		bind_text("typed", "text", cell->val);
		bind_query(
			"typed_weights", "jsonb",
			"SELECT $typed_weights || jsonb_build_object(whose, concat_ws(',', $typed_weights ->> whose, coalesce(part[2], $typed))) "
			"FROM regexp_match($typed, '^(?!gpu:(?!(?:cpu|mem|memory|node|gpu)[=:]|[^=]*/))([^:=,/]+):(.*)$', 'i') part,"
			"     coalesce(part[1], '*') whose");
	}
	execute("SELECT resource_charge(make_resources(), value) FROM jsonb_each_text($typed_weights)");
	bind_query(
		"weights", "jsonb",
		"SELECT CASE WHEN $typed_weights ? '*' THEN $typed_weights ELSE $weights || $typed_weights END");
}

static void
read_factors(void)
{
	query_speak_of("--qos-factor");
	bind_text("typed_factors", "jsonb", "{}");
	for (const SimpleStringListCell *cell = option_values(OPTION_QOS_FACTOR); cell;
		 cell = cell->next)
	{
		bind_text("typed", "text", cell->val);
		bind_query(
			"typed_factors", "jsonb",
			"SELECT $typed_factors || jsonb_build_object(lower(split_part($typed, '=', 1)), split_part($typed, '=', 2)::float8)");
	}
	bind_query(
		"factors", "jsonb",
		"SELECT CASE WHEN $typed_weights ? '*' THEN $typed_factors ELSE $factors || $typed_factors END");
}

bool
billing_open(void)
{
	bind_text("weights", "jsonb", "{}");
	bind_text("factors", "jsonb", "{}");
	bind_text("mode", "text", "sum");
	read_site();
	read_weights();
	read_factors();
	query_speak_of(NULL);
	return *query_value("SELECT $weights <> '{}'") == 't';
}

/* Given weights are not the site's, so neither its factors nor what it has recorded go with them. */
const char *
billing_rate(void)
{
	const char *given =
		"job_billing(held, partition, lower(qos), $typed_weights, $typed_factors, $mode)";

	if (!option_given(OPTION_BILLING))
		return SITE_RATE;
	return psprintf(
		"CASE WHEN $typed_weights ?| ARRAY['*', split_part(partition, ',', 1)] THEN %s ELSE " SITE_RATE
		" END",
		given);
}

/* The usual resources are surely spelt right, whether or not a job has them. */
static void
warn_of_unused_weights(void)
{
	Scan scan = {psprintf("%s j", jobs.query)};

	if (bind_query(
			"unusual", "text[]",
			"SELECT array_agg(name) FROM jsonb_each_text($typed_weights), string_to_table(btrim(value, ' \"'), ',') part,"
			"    resource_named(btrim(split_part(part, '=', 1))) WHERE name NOT IN ('cpu', 'memory', 'gpu', 'node', 'billing')") ==
		NULL)
		return;
	scan_add(&scan, "all_held", our_type("share_resources"),
			 "share_resources_agg(NULL, NULL, held)", "sum(part)");
	scan_run(&scan);

	const char *unused = query_value(
		"SELECT min(name) FROM unnest($unusual) name "
		"WHERE lower(name) NOT IN (SELECT lower(resource) FROM share_resources_rows($all_held))");

	if (unused)
		pg_log_warning("no job has the resource \"%s\" of --billing. Is it misspelt?", unused);
}

void
warn_of_unused_charges(void)
{
	if (*query_value("SELECT $typed_weights - '*' <> '{}'") == 't')
		warn_of_unused(OPTION_PARTITION, "ARRAY(SELECT jsonb_object_keys($typed_weights - '*'))");
	if (option_given(OPTION_QOS_FACTOR))
		warn_of_unused(OPTION_QOS, "ARRAY(SELECT jsonb_object_keys($typed_factors))");
	warn_of_unused_weights();
}
