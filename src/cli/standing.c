/* The report over several resources: a row for each share and resource. */
#include "period.h"
#include "print.h"
#include "selection.h"
#include "usage.h"

static const Described gauges[] = {
	{"dominant_share", "The largest fraction of any resource that the share has."},
	{"level", "What siblings are ranked by."},
	{"rank", "Place in the order of who goes next."},
	{NULL},
};

static const Described period_gauges[] = {
	{"dominant_share", "The largest fraction of any resource that the share had over the period."},
	{"level", "What siblings are ranked by, over the period."},
	{"rank", "Place in the order that the period's use gives."},
	{NULL},
};

static const Described amounts_at_present[] = {
	{"executing", "Executing."},
	{"queued", "Queued."},
	{"pledged", "Pledged."},
	{"borrowed", "Held beyond the share's min."},
	{"available", "What the share could start now."},
	{"entitled", "What the share is entitled to."},
	{"owed", "What the share is owed."},
	{"reclaim", "What the share must give back."},
	{NULL},
};

/* Each resource's figures are those of a report on it alone, which billing has too. */
static const char *
figures_query(bool over_time)
{
	StringInfoData sql;

	initStringInfo(&sql);
	for_each_counted(resource)
		appendStringInfo(&sql, "%sSELECT *, %s AS resource, %d AS scale FROM (%s) r",
						 sql.len > 0 ? " UNION ALL " : "", resource->label,
						 resource->is_size ? GIBIBYTE : 1,
						 over_time ? period_report_query(resource)
								   : psprintf("SELECT * FROM share_report($tree, %s, %s, " STATES
											  ") WITH ORDINALITY",
											  resource->usage, resource->capacity));
	return sql.data;
}

/* Jobs without a share have no name, which would join nothing. */
static const char *
same_name(const char *other)
{
	return psprintf(
		"(coalesce(f.name, ''), f.name IS NULL) = (coalesce(%1$s.name, ''), %1$s.name IS NULL)",
		other);
}

/* Over a period the extension is given the average in use, since bounds are rates. */
static const char *
standing_query(bool over_time)
{
	if (over_time && tree_changes())
		return dated_standing_query();
	bind_compared_capacities(over_time);
	return psprintf("SELECT * FROM resource_report($tree, $held, $capacities, $guarantee %s)",
					over_time ? "" : ", " STATES);
}

static const char *
rows_query(bool over_time)
{
	const char *hours = over_time ? "$hours" : "1";
	const char *claims = "", *entitlements = "";

	if (!over_time)
	{
		claims =
			", e.entitled / scale AS entitled, e.owed / scale AS owed, e.reclaim / scale AS reclaim";
		entitlements = psprintf(
			"LEFT JOIN resource_entitlements($tree, $held, $capacities, $method, $guarantee,"
			"    " STATES ") e ON %s AND f.resource = e.resource",
			same_name("e"));
	}

	const char *joined = psprintf(
		"SELECT f.name, f.parent, f.depth, f.kind, f.resource, f.executing, f.queued, f.other, f.pledged, f.ordinality,"
		"       s.borrowed / scale * %s AS borrowed, s.available / scale * %s AS available,"
		"       d.dominant_resource, d.dominant_share, d.level, d.rank %s "
		"FROM (%s) f LEFT JOIN standing s ON %s AND f.resource = s.resource"
		"     LEFT JOIN (SELECT DISTINCT ON (name) * FROM standing) d ON %s %s",
		hours, hours, claims, figures_query(over_time), same_name("s"), same_name("d"),
		entitlements);

	return psprintf(
		"WITH standing AS MATERIALIZED (%s) SELECT * FROM ("
		"    SELECT name, " SHOWN_PARENT " AS parent, depth, kind, resource, executing, queued,"
		"           other, pledged, borrowed, available, dominant_resource, dominant_share, level, %s AS rank %s"
		"    FROM (%s) r WHERE " IS_SHOWN
		"    ORDER BY CASE WHEN kind <> 'unknown' THEN ordinality END, name COLLATE \"C\", resource COLLATE \"C\") r "
		"WHERE depth <= $depth",
		standing_query(over_time), shown_rank(), over_time ? "" : ", entitled, owed, reclaim",
		joined);
}

static const char *
rounded(const char *column)
{
	return psprintf("trim_scale(round(%s::numeric, 2))", column);
}

static const char *
text_columns(bool over_time)
{
	const char *ratio = "round((executing / nullif(pledged, 0))::numeric, 2)";

	if (over_time)
		return psprintf("%s AS used, %s AS pledged, %s AS ratio", rounded("executing"),
						rounded("pledged"), ratio);
	return psprintf("%s AS executing, %s AS queued, %s AS pledged, %s AS ratio,"
					"%s AS borrowed, %s AS entitled, %s AS owed, %s AS reclaim",
					rounded("executing"), rounded("queued"), rounded("pledged"), ratio,
					rounded("borrowed"), rounded("entitled"), rounded("owed"), rounded("reclaim"));
}

/* What is the same for all of a share's resources stands once. */
static void
print_text(const char *rows, bool over_time)
{
	print_table(
		report_caption(over_time),
		psprintf(
			"SELECT CASE resource WHEN $resource THEN repeat('  ', depth - 1) || name END AS share, resource, %s,"
			"       CASE resource WHEN dominant_resource THEN round(100 * dominant_share) || '%%' END AS dominant,"
			"       CASE resource WHEN $resource THEN rank END AS rank FROM (%s) r",
			text_columns(over_time), rows));
}

void
print_standing(bool over_time)
{
	static const Metrics present = {"fairshare_", share_labels, gauges, amounts_at_present};
	static const Metrics period = {PERIOD_PREFIX,	  share_labels, period_gauges,
								   amounts_over_time, true,			"fairshare_"};

	if (format_is("text"))
		print_text(rows_query(over_time), over_time);
	else
		gather_rows(rows_query(over_time), over_time ? &period : &present);
}
