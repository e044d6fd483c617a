#include "selection.h"

#include "inputs.h"
#include "nodes.h"
#include "scan.h"
#include "shares.h"

typedef struct Filter
{
	OptionId id;	   /* whose name is also the role's */
	const char *field; /* in sacct */
	const char *condition;
	const char *values; /* a job's, with commas */
} Filter;

/* A waiting job may name several partitions, and counts in each. */
static const Filter filters[] = {
	{OPTION_PARTITION, "Partition", "string_to_array(partition, ',') && $partition", "partition"},
	{OPTION_QOS, "QOS", "lower(qos) = ANY (lower($qos::text)::text[])", "qos"},
	{OPTION_STATUS, "State",
	 "ARRAY[lower(status), lower(job_status(status))] && lower($status::text)::text[]",
	 "status || ',' || job_status(status)"},
};

static PGresult *groups;
static int group = -1;
static const char *conditions = "true";

static bool
is_by(const Filter *filter)
{
	return option_given(OPTION_BY) && strcmp(option(OPTION_BY), options[filter->id].name) == 0;
}

static void
keep_jobs(const char *condition)
{
	jobs.query = psprintf("(SELECT * FROM %s j WHERE %s)", jobs.query, condition);
	conditions = psprintf("%s AND (%s)", conditions, condition);
}

const char *
selection_condition(void)
{
	return conditions;
}

/* Jobs without a status may be reported over all their time. */
static bool
may_look_back(void)
{
	if (command->id == REPORT)
		return option_given(OPTION_PERIOD) || strcmp(option(OPTION_FORMAT), "html") == 0 ||
			   !some_jobs_have("status");
	return command->id == HISTORY;
}

static void
open_subtree(void)
{
	bool looks_back = shares_have_dates() && may_look_back();

	bind_text("members", "text[]", NULL);
	if (!option_given(OPTION_UNDER))
		return;
	if (looks_back)
	{
		bind_text("period", "text", option_given(OPTION_PERIOD) ? option(OPTION_PERIOD) : "all");
		bind_query("during", "tstzrange", "SELECT usage_period_whole($period, $now)");
		bind_period_tree();
	}
	else
	{
		bind_present_tree();
		bind_query("members", "text[]",
				   psprintf(MEMBERS_OF("%s"), bound_length("tree") > 0 ? "$tree" : tree_of_jobs()));
	}
	if (bound_length("members") == 0)
		pg_fatal("--under is \"%s\", which is not a share of the tree%s", option(OPTION_UNDER),
				 looks_back ? " in the period" : "");
	jobs.shown = psprintf("%s = ANY ($members)", charged_share());
}

/* Bind $found to the values that the jobs have, an empty one for none. */
static void
find_values(const Filter *filter, const char *condition)
{
	Scan scan = {psprintf(
		"(SELECT DISTINCT %s AS list FROM %s j WHERE %s) l LEFT JOIN string_to_table(list, ',') value ON true",
		filter->values, jobs.query, condition)};

	scan_add(&scan, "found", "text[]", "array_agg(DISTINCT coalesce(value, ''))",
			 "array_agg(DISTINCT value)")
		->joined = "unnest(part) value";
	scan_run(&scan);
}

void
warn_of_unused(OptionId id, const char *values)
{
	const char *folding = id == OPTION_PARTITION ? "" : "lower";
	const Filter *filter = filters;

	while (filter->id != id)
		filter++;
	find_values(filter, "true");

	const char *unused = query_value(
		"SELECT min(typed) FROM unnest(%s) typed WHERE %s(typed) NOT IN (SELECT %s(unnest($found)))",
		values, folding, folding);

	if (unused)
		pg_log_warning("no job has the %s \"%s\"", options[id].name, unused);
}

static void
find_groups(const Filter *filter)
{
	find_values(filter, jobs.shown ? jobs.shown : "true");
	groups = query(
		"SELECT nullif(value, '') FROM unnest($found) value WHERE %s ORDER BY value = '', value COLLATE \"C\"",
		filter->id == OPTION_PARTITION ? "value = ANY ($partition) IS NOT FALSE" : "true");
	keep_jobs(psprintf(
		"coalesce($group = ANY (string_to_array(nullif(%s, ''), ',')), $group IS NULL AND nullif(%s, '') IS NULL)",
		filter->values, filter->values));
}

void
selection_check(void)
{
	const Filter *end = filters + lengthof(filters);

	jobs.whole = jobs.query;
	open_subtree();
	for (const Filter *filter = filters; filter < end; filter++)
	{
		const char *role = options[filter->id].name;

		if ((option_given(filter->id) || is_by(filter)) && !jobs_have(role))
			pg_fatal(
				"%s has no column \"%s\" (in sacct, %s). Name the right one with --column %s=NAME.",
				jobs_without(role), role, filter->field, role);
		if (option_given(filter->id))
			warn_of_unused(filter->id, psprintf("$%s", role));
	}
	if ((option_given(OPTION_PARTITION) || is_by(&filters[0])) &&
		!(command->id & (PLANNERS | RERUNNERS)))
		nodes_warn_of_spellings();
}

void
selection_keep(OptionId id)
{
	for (const Filter *filter = filters; filter < filters + lengthof(filters); filter++)
		if (filter->id == id && option_given(id))
			keep_jobs(filter->condition);
}

void
selection_open(void)
{
	const Filter *end = filters + lengthof(filters);

	selection_check();
	for (const Filter *filter = filters; filter < end; filter++)
		selection_keep(filter->id);
	for (const Filter *filter = filters; filter < end; filter++)
		if (is_by(filter))
			find_groups(filter);
	bind_query("partitions", "text[]", "SELECT $partition");
}

bool
selection_narrows(void)
{
	return jobs.query != jobs.whole;
}

bool
selection_next(void)
{
	if (++group >= Max(groups ? PQntuples(groups) : 0, 1))
		return false;
	bind_text("group", "text", groups ? field_copy(groups, group, 0) : NULL);
	if (is_by(&filters[0]))
		bind_query("partitions", "text[]",
				   "SELECT CASE WHEN $group IS NULL THEN $partition ELSE ARRAY[$group] END");
	return true;
}

const char *
selection_caption(void)
{
	const char *caption = NULL;

	for (const Filter *filter = filters; filter < filters + lengthof(filters); filter++)
	{
		const char *name = options[filter->id].name;
		const char *value = is_by(filter) ? field_copy(groups, group, 0) : option(filter->id);
		const char *part = value ? psprintf("%s %s", name, value) : psprintf("no %s", name);

		if (value || is_by(filter))
			caption = caption ? psprintf("%s, %s", caption, part) : part;
	}
	return caption;
}

const char *
shown_rank(void)
{
	return option_given(OPTION_UNDER)
			   ? "CASE WHEN rank IS NOT NULL THEN dense_rank() OVER (ORDER BY rank) END"
			   : "rank";
}
