/* The query of the starved shares, for check and for the page. */
#include "selection.h"
#include "usage.h"

/* Plain min and max are those of the default resource, unless it is named and has bounds of its own. */
static bool
has_plain_bounds(void)
{
	return counted_count == 1 && counted->is_cpu &&
		   (!jobs.with_resources ||
			*query_value("SELECT $tree::text::jsonb @? '$.**.resources.cpu'") == 'f');
}

/* The extension compares no billing, so that is checked alone, under a name that nobody sees. */
static const char *
uncompared_alerts(const Counted *resource, const char *settings)
{
	return psprintf(
		"SELECT name, parent, depth, %s, executing, queued, entitled,"
		"       regexp_replace(message, '^(.*) ' || unit, '\\1 ' || noun) "
		"FROM resource_named(%s) n (resource), concat(n.resource, '_units') unit, resource_check($tree,"
		"    (SELECT share_resources_agg(share, status, (unit || '=1')::%s, amount) FROM share_usage_rows(%s)),"
		"    (unit || '=' || round((%s)::numeric, 3))::%s, %s)",
		resource->label, resource->label, our_type("resources"), resource->usage,
		capacity_in_effect(resource, false), our_type("resources"), settings);
}

static const char *
resource_alerts(const char *settings)
{
	StringInfoData sql;

	bind_compared_capacities(false);
	initStringInfo(&sql);
	appendStringInfo(
		&sql,
		"SELECT c.name, parent, depth, resource, executing / scale, queued / scale, entitled / scale, message "
		"FROM resource_check($tree, $held, $capacities, %s || jsonb_build_object('method', $method)) c,"
		"     LATERAL (SELECT CASE WHEN is_size THEN %d ELSE 1 END FROM resource_named(resource)) s (scale) "
		"WHERE false",
		settings, GIBIBYTE);
	for_each_counted(resource)
		appendStringInfo(&sql, " OR resource = %s", resource->label);
	for_each_counted(resource)
		if (!resource->is_compared)
			appendStringInfo(&sql, " UNION ALL %s", uncompared_alerts(resource, settings));
	return sql.data;
}

const char *
alerts_query(const char *under)
{
	const char *settings = psprintf(
		"jsonb_build_object('fraction', $fraction, 'depth', $depth, 'guarantee', $guarantee, 'under', %s,"
		"                   'executing_states', $executing, 'queued_states', $queued)",
		under);
	const char *rows =
		psprintf("SELECT name, parent, depth, $resource, executing, queued, entitled, message "
				 "FROM share_check($tree, $usage, %s || jsonb_build_object('capacity', $capacity))",
				 settings);

	return psprintf(
		"(SELECT name, " SHOWN_PARENT
		" AS parent, depth, resource, executing, queued, entitled, message "
		"FROM (%s) a (name, parent, depth, resource, executing, queued, entitled, message)) a",
		has_plain_bounds() ? rows : resource_alerts(settings));
}
