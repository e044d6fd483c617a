#include "grants.h"

#include "counted.h"
#include "reading.h"
#include "tables.h"

#define NO_TREE "(SELECT share_tree_agg('any', NULL, 1))"
#define NO_TIMELINE "'{\"usage\":[]}'"

static const char *source; /* NULL while there are no grants */
static bool from_slurm;
static bool decays;
static bool has_usage_factors;

static bool
are_wanted(void)
{
	return command->id == BUDGET || ((command->id & (REPORT | HISTORY)) && format_is("html"));
}

static bool
are_named(void)
{
	return option_given(OPTION_GRANTS) || option_given(OPTION_GRANTS_TABLE);
}

bool
grants_are_given(void)
{
	return source != NULL;
}

bool
grants_are_incidental(void)
{
	return command->id != BUDGET && !are_named();
}

const char *
grants_source(void)
{
	return source;
}

/* `rows` has the columns of read_grants_bytes. */
static void
take_rows(const char *name, const char *rows)
{
	query_speak_of(name);

	PGresult *result = query(
		"SELECT jsonb_agg(g), bool_or(from_slurm) FROM (SELECT *, row_number() OVER () AS status FROM %s) g",
		rows);

	query_speak_of(NULL);
	bind_text("grants", "jsonb", field_copy(result, 0, 0));
	source = PQgetisnull(result, 0, 0) ? NULL : name;
	from_slurm = *PQgetvalue(result, 0, 1) == 't';
	PQclear(result);
	if (source == NULL && are_named())
		pg_fatal("%s: no grant was found", name);
}

void
grants_take_from_shares(const char *name)
{
	if (are_wanted() && !are_named())
		take_rows(name, "read_grants_bytes($content, $reading, true)");
}

static void
read_file(Input *input)
{
	const char *name = input->name;
	StringInfoData content = input_take_all(input);

	bind_reading_options(OPTION_HEADER);
	bind_bytes("content", content.data, content.len);
	take_rows(name, "read_grants_bytes($content, $reading - 'columns', false)");
	pfree(content.data);
}

/* A table's rows are read as a file's lines are, so that dates and names mean the same in both. */
static void
read_table(void)
{
	static const char *const roles[] = {"grant_share", "grant_amount", "grant_resource",
										"grant_from", "grant_to"};
	UserTable table = table_open(OPTION_GRANTS_TABLE, "grants");
	const char *resource = table_role_unit(&table, "grant_amount");
	StringInfoData cells;

	initStringInfo(&cells);
	for (size_t i = 0; i < lengthof(roles); i++)
	{
		const char *column = table_role_column(&table, roles[i]);

		appendStringInfo(&cells, ", '\"' || replace(coalesce(%s::text, ''), '\"', '\"\"') || '\"'",
						 column ? quoted_name(column) : "NULL");
	}
	take_rows(
		table.name,
		psprintf(
			"read_grants_bytes((SELECT convert_to(E'share,%s,resource,from,to\\n' || string_agg(concat_ws(','%s), E'\\n'), 'UTF8') FROM %s),"
			"                  jsonb_build_object('format', 'csv', 'decimal', 'point', 'dates', $dates), false)",
			resource ? psprintf("%s hours", resource) : "amount", cells.data, table.relation));
}

/* Those that the shares have brought stay. */
static void
read_grants(void)
{
	bind_text("dates", "text", option(OPTION_DATES));
	if (option_given(OPTION_GRANTS))
		read_file(input_open(option(OPTION_GRANTS)));
	else if (option_given(OPTION_GRANTS_TABLE))
		read_table();
	if (source || command->id != BUDGET)
		return;
	if (site_is_given() && !site_gives_shares())
		read_file(site_open_tree());
	if (source == NULL && table_find(OPTION_GRANTS_TABLE).exists)
		read_table();
	if (source == NULL)
		pg_fatal(
			"there are no grants. Name them with --grants or --grants-table, or set GrpTRESMins on Slurm's associations.");
}

/* If none names its resource, they are of a single --resource. For budget, that also chooses among them. */
static void
settle_resources(void)
{
	bind_text("typed", "text", option(OPTION_RESOURCE));
	bind_query("chosen", "text[]", "SELECT array_agg(DISTINCT name) FROM " TYPED_RESOURCES);
	bind_query(
		"grants", "jsonb",
		"SELECT jsonb_agg(value || jsonb_build_object('resource', coalesce(value ->> 'resource', plain))) "
		"FROM jsonb_array_elements($grants),"
		"     (SELECT CASE WHEN count(resource) = 0 AND cardinality($chosen) = 1 THEN ($chosen)[1] ELSE 'cpu' END"
		"      FROM " GRANTS ") p (plain)");
	if (command->id != BUDGET || !option_given(OPTION_RESOURCE))
		return;

	const char *lacking = query_value(
		"SELECT min(name) FROM unnest($chosen) name WHERE name NOT IN (SELECT resource FROM " GRANTS
		")");

	if (bind_query(
			"grants", "jsonb",
			"SELECT jsonb_agg(value) FROM jsonb_array_elements($grants) WHERE value ->> 'resource' = ANY ($chosen)") ==
		NULL)
		pg_fatal("%s: no grant is of the resource \"%s\"", source, lacking);
	if (lacking)
		pg_log_warning("%s: no grant is of the resource \"%s\"", source, lacking);
}

/* `during` is an expression for the dates of grants that have none. It may be NULL in SQL. */
static void
settle_dates(const char *during)
{
	bind_query(
		"grants", "jsonb",
		psprintf(
			"SELECT jsonb_agg(value || CASE WHEN coalesce(value ->> 'valid_from', value ->> 'valid_to') IS NULL"
			"    THEN jsonb_build_object('valid_from', lower(during), 'valid_to', upper(during)) ELSE '{}' END) "
			"FROM jsonb_array_elements($grants), (SELECT %s) d (during)",
			during));
}

/* From the last reset of Slurm's usage to the next. Its weeks begin on Sunday. */
static const char *
reset_period(void)
{
	bind_text("reset", "text", site_setting("PriorityUsageResetPeriod"));
	return "(SELECT tstzrange(start, start + length) FROM (VALUES"
		   "    ('DAILY', 'day', interval '1 day', interval '0'), ('WEEKLY', 'week', '7 days', '1 day'),"
		   "    ('MONTHLY', 'month', '1 month', '0'), ('QUARTERLY', 'quarter', '3 months', '0'),"
		   "    ('YEARLY', 'year', '1 year', '0')) p (word, unit, length, shift),"
		   "    LATERAL (SELECT date_trunc(unit, $budget_at - interval '1 us' + shift) - shift) s (start)"
		   " WHERE word = upper($reset))";
}

/* Slurm charges GrpTRESMins times the UsageFactor of the job's QOS. */
static void
bind_usage_factors(void)
{
	if (!site_is_given() || !site_has(SITE_QOS))
		return;
	bind_text("content", "text", site_text(SITE_QOS));
	query_speak_of(site_file_name(SITE_QOS));
	has_usage_factors = bind_query(
		"usage_factors", "jsonb",
		"SELECT jsonb_object_agg(lower(name), usage_factor) FROM read_qos($content) WHERE usage_factor <> 1");
	query_speak_of(NULL);
	jobs.with_qos |= has_usage_factors;
}

/* Count against GrpTRESMins as Slurm does, as far as its settings are known. */
static void
follow_slurms_count(bool has_start)
{
	const char *half_life = site_setting("PriorityDecayHalfLife");
	const char *type = site_setting("PriorityType");

	bind_text("typed", "text", half_life);
	if (type && strstr(type, "multifactor") == NULL)
		pg_log_warning("Slurm does not enforce GrpTRESMins under PriorityType=%s", type);
	else if (half_life)
		decays = bind_query("half_life", "interval", "SELECT nullif(slurm_duration($typed), '0')");
	else if (!has_start)
		pg_log_warning(
			"all jobs count against GrpTRESMins, though Slurm may have reset or decayed their usage. Use --slurm or --site, or give budget a --period.");
	bind_usage_factors();
}

bool
grants_decay(void)
{
	return decays;
}

void
warn_of_unknown_factors(void)
{
	if (has_usage_factors && !jobs_have("qos"))
		pg_log_warning("%s has no column \"qos\", so no UsageFactor is applied",
					   jobs_without("qos"));
}

/* Billing has the factor in it already. */
const char *
charged_amount(const Counted *resource)
{
	if (!has_usage_factors || is_billing(resource))
		return job_amount(resource);
	return psprintf("%s * coalesce(($usage_factors -> lower(qos))::float8, 1)",
					job_amount(resource));
}

static void
bind_moments(void)
{
	bind_typed(OPTION_LOOKBACK, option(OPTION_LOOKBACK), "interval",
			   "make_interval(secs => extract(epoch FROM $typed::interval))");
	bind_text("period", "text", option(OPTION_PERIOD));
	bind_text("half_life", "interval", NULL);
	bind_text("decayed", our_type("share_usage"), NULL);
	bind_query("budget_at", "timestamptz",
			   command->id == BUDGET
				   ? "SELECT $now"
				   : "SELECT least($now, upper(usage_period_whole($period, $now)))");
}

void
grants_open(void)
{
	if (!are_wanted())
	{
		option_only_for(OPTION_GRANTS, "budget, or --format html");
		option_only_for(OPTION_GRANTS_TABLE, "budget, or --format html");
		option_only_for(OPTION_LOOKBACK, "budget, or --format html");
		return;
	}
	read_grants();
	if (source == NULL)
		return option_only_for(OPTION_LOOKBACK, "a page with grants. Name them with --grants.");
	bind_moments();
	settle_resources();
	if (command->id == BUDGET && option_given(OPTION_PERIOD))
	{
		if (!query_value("SELECT 1 FROM " GRANTS
						 " WHERE coalesce(valid_from, valid_to) IS NULL LIMIT 1"))
			option_only_for(
				OPTION_PERIOD,
				"grants without dates, and all of these have dates. For the figures of an earlier time, give --now.");
		settle_dates("usage_period_whole($period, $now)");
	}
	else if (from_slurm)
		settle_dates(reset_period());

	bool has_start = !bind_grants_start();

	/* A page is not to ask sacct for all that it has ever seen, unless it is told to. */
	if (grants_are_incidental() && !has_start && option_given(OPTION_SLURM))
	{
		source = NULL;
		return;
	}
	if (from_slurm)
		follow_slurms_count(has_start);
	jobs.with_time_limits = true;
	if (query_value("SELECT 1 FROM " GRANTS " WHERE resource <> 'cpu' LIMIT 1"))
		jobs_want_resources();
}

const char *
budget_call(const char *resource, const char *tree, const char *timeline, const char *committed,
			const char *lookback)
{
	return psprintf(
		"(SELECT share_usage_agg(share, status, amount * 3600) AS grants, jsonb_build_object('grants',"
		"    jsonb_agg(jsonb_build_object('share', share, 'status', status, 'from', valid_from, 'to', valid_to))) AS dates"
		" FROM " GRANTS " WHERE resource = %s) given,"
		" share_budget_terms(%s, %s, grants, $budget_at, %s, %s, dates, $half_life, $decayed) WITH ORDINALITY",
		resource, tree, timeline, committed, lookback);
}

bool
bind_grants_start(void)
{
	PGresult *row = query(
		"SELECT min(since), bool_or(since IS NULL) FROM (SELECT DISTINCT resource FROM " GRANTS
		") r (wanted), LATERAL %s WHERE own",
		budget_call("wanted", NO_TREE, NO_TIMELINE, "NULL", "$lookback"));
	bool needs_all = *PQgetvalue(row, 0, 1) == 't';

	bind_text("since", "timestamptz", field_copy(row, 0, 0));
	PQclear(row);
	return needs_all;
}

Window
grants_window(Window period)
{
	if (!grants_are_given())
		return period;

	/* After 30 half-lives, a billionth of usage is left. */
	bind_boolean("needs_all", bind_grants_start());

	PGresult *ends = query(
		"SELECT floor(extract(epoch FROM least($budget_at - $lookback,"
		"    greatest(CASE WHEN $needs_all THEN 'epoch' ELSE $since END, $budget_at - 30 * $half_life)))),"
		"       ceil(extract(epoch FROM $budget_at))");
	Window window = {strtoll(PQgetvalue(ends, 0, 0), NULL, 10),
					 strtoll(PQgetvalue(ends, 0, 1), NULL, 10)};

	PQclear(ends);
	if (command->id == BUDGET)
		return window;
	return (Window){Min(window.from, period.from), Max(window.to, period.to)};
}
