/* What is shared out of each resource: as --capacity says, or what the nodes have, or what is in use. */
#include "nodes.h"
#include "usage.h"

/* More GPUs than any cluster has. */
#define NO_GPU_LIMIT "1000000000"

/* In GiB: less than a cluster has. */
#define LITTLE_MEMORY 100

/* Each part of a list in --capacity, with its resource's name. */
#define TYPED_PARTS                                                                                \
	"string_to_table($typed, ',') part, resource_named(btrim(split_part(part, '=', 1)))"

#define IN_PARTITIONS "($partitions IS NULL OR partitions && $partitions)"

/* In a list a bare size is in MiB, as for Slurm, though the report shows GiB. */
static void
warn_of_small_size(const Counted *resource, const char *gibibytes)
{
	const char *part = query_value("SELECT btrim(part) FROM " TYPED_PARTS
								   " WHERE name = %s AND part ~ '[1-9][0-9.]*\\s*$'",
								   resource->label);

	if (part && strtod(gibibytes, NULL) < LITTLE_MEMORY)
		pg_log_warning("--capacity %s is in MiB, so it is %s GiB. Add a unit, such as G.", part,
					   gibibytes);
}

/* A plain number stays as it is typed. */
static const char *
typed_capacity(const Counted *resource)
{
	const char *typed = option(OPTION_CAPACITY);

	if (typed && strchr(typed, '=') == NULL && counted_count > 1)
		pg_fatal("with several resources, --capacity is like cpu=4544,memory=16T,gpu=56");
	if (typed == NULL || strchr(typed, '=') == NULL)
		return typed;
	bind_text("typed", "text", typed);
	query_speak_of("--capacity");

	/* A value of resources does not tell 0 from none. */
	typed = query_value("SELECT amount FROM (SELECT %s) a (amount) WHERE amount > 0 OR %s IN"
						"    (SELECT name FROM " TYPED_PARTS ")",
						amount_in(resource, psprintf("$typed::%s", our_type("resources"))),
						resource->label);
	query_speak_of(NULL);
	if (typed && resource->is_size)
		warn_of_small_size(resource, typed);
	if (typed == NULL && !nodes_open())
		pg_log_warning("--capacity has no %s, so what is in use of it is shared out",
					   resource->name);
	return typed;
}

/* Plain amounts are set against the nodes' cpus, which a --unit may show to be wrong. */
static void
warn_of_other_unit(const Counted *resource)
{
	if (resource->noun == NULL && !amounts_may_be_cpus())
		pg_log_warning(
			"the amounts are in %s, but are set against the cpus of %s. Give their own --capacity, as a plain number.",
			option(OPTION_UNIT), nodes_source());
}

/* A node that is in several partitions is worth what the dearest would charge for it. */
static const char *
nodes_capacity(const Counted *resource)
{
	const char *amount = amount_in(resource, "total");

	if (is_billing(resource))
		amount =
			"(SELECT max(job_billing(total, part, NULL, $weights, '{}', $mode))"
			" FROM unnest(coalesce(nullif(partitions, '{}'), '{NULL}')) part WHERE part = ANY ($partitions) IS NOT FALSE)";
	else if (strcmp(resource->name, "node") == 0)
		amount = "1";

	PGresult *found = query(
		"SELECT nullif(sum(%s), 0), count(*), array_to_string($partitions, ',') FROM %s n WHERE " IN_PARTITIONS,
		amount, nodes_query());

	if (strcmp(PQgetvalue(found, 0, 1), "0") == 0 && resource == counted)
		pg_log_warning("%s: no node is in the partition %s, so what is in use is shared out",
					   nodes_source(), PQgetvalue(found, 0, 2));
	return first_value(found);
}

void
bind_capacities(void)
{
	for_each_counted(resource)
	{
		const char *capacity = typed_capacity(resource);

		if (capacity == NULL && nodes_open())
		{
			capacity = nodes_capacity(resource);
			warn_of_other_unit(resource);
		}
		bind_text(resource->capacity + 1, "float8", capacity);
	}
}

/* On a cluster that has stalled, nothing is running. */
const char *
capacity_in_effect(const Counted *resource, bool over_time)
{
	return psprintf(
		"coalesce(%s, (SELECT coalesce(nullif(sum(executing), 0), sum(queued), 0) %s FROM share_report($tree, %s %s) WHERE depth = 1))",
		resource->capacity, over_time ? "/ nullif($hours, 0)" : "", resource->usage,
		over_time ? "" : ", " STATES);
}

/* A type of GPU also counts among all GPUs, which must not run out unless they are counted too. */
void
bind_compared_capacities(bool over_time)
{
	StringInfoData rows;

	initStringInfo(&rows);
	for_each_counted(resource)
		if (resource->is_compared)
			appendStringInfo(&rows, ", (%s, ceil((%s)::numeric * %s), '%s')", resource->label,
							 capacity_in_effect(resource, over_time),
							 resource->is_size ? CppAsString2(GIBIBYTE) : "1000",
							 resource->is_size ? "B" : "m");
	bind_query(
		"capacities", our_type("resources"),
		psprintf(
			"WITH given (name, amount, unit) AS (VALUES (NULL::text, 0::numeric, '')%s),"
			"     typed AS (SELECT sum(amount) FROM given WHERE starts_with(name, 'gpu:')) "
			"SELECT concat_ws(',', string_agg(name || '=' || CASE name WHEN 'gpu' THEN greatest(amount, (TABLE typed)) ELSE amount END || unit, ','),"
			"                 CASE WHEN (TABLE typed) > 0 AND NOT bool_or(name = 'gpu') THEN 'gpu=" NO_GPU_LIMIT
			"' END) "
			"FROM given WHERE amount > 0",
			rows.data));
}
