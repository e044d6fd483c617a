/* How billing is charged: as a site does, and over that as --billing and --qos-factor say. */
#include "counted.h"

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
			"SELECT coalesce(jsonb_object_agg(name, usage_factor), '{}') FROM read_qos($content) WHERE usage_factor <> 1");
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
			"SELECT $typed_weights || jsonb_build_object(coalesce(part[1], '*'), coalesce(part[2], $typed)) "
			"FROM regexp_match($typed, '^(?!gpu:(?!(?:cpu|mem|memory|node|gpu)[=:]|[^=]*/))([^:=,/]+):(.*)$', 'i') part");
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
	for (const SimpleStringListCell *cell = option_values(OPTION_QOS_FACTOR); cell;
		 cell = cell->next)
	{
		bind_text("typed", "text", cell->val);
		bind_query(
			"factors", "jsonb",
			"SELECT $factors || jsonb_build_object(split_part($typed, '=', 1), split_part($typed, '=', 2)::float8)");
	}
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
