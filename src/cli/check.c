/* fairshare check */
#include "usage.h"

#include "output.h"
#include "print.h"
#include "selection.h"
#include "shares.h"

static const Described gauges[] = {
	{"executing", "Amount that a starved share is running."},
	{"entitled", "Amount that it is entitled to."},
	{"queued", "Amount that it has queued."},
	{NULL},
};

static const Described amounts[] = {
	{"executing", "What a starved share is running."},
	{"entitled", "What a starved share is entitled to."},
	{"queued", "What a starved share has queued."},
	{NULL},
};

/* Of several resources, none of the plain gauges has one unit. */
static const Metrics metrics = {"fairshare_starved_", share_labels, gauges, amounts};
static const Metrics several_metrics = {"fairshare_starved_", share_labels, gauges + 3, amounts};

/* As COPY does. */
static void
append_escaped(StringInfo out, const char *text)
{
	static const char special[] = "\\\b\f\n\r\t\v", escaped[] = "\\bfnrtv";

	for (const char *next = text; *next; next++)
		if (strchr(special, *next))
			appendStringInfo(out, "\\%c", escaped[strchr(special, *next) - special]);
		else
			appendStringInfoChar(out, *next);
}

/* A line each. The state is only who is starved, of what and where: figures change all the time. */
static void
append_starved(StringInfo names, const char *alerts)
{
	PGresult *rows = query("SELECT name %s %s FROM %s", counted_count > 1 ? ", resource" : "",
						   option_given(OPTION_BY) ? ", $group" : "", alerts);

	for (int row = 0; row < PQntuples(rows); row++)
		for (int column = 0; column < PQnfields(rows); column++)
		{
			append_escaped(names, PQgetvalue(rows, row, column));
			appendStringInfoChar(names, column + 1 < PQnfields(rows) ? '\t' : '\n');
		}
	PQclear(rows);
}

static const char *
names_before(void)
{
	const char *path = option(OPTION_STATE);
	FILE *file = path ? fopen(path, "r") : NULL;
	char *names = NULL;
	size_t size;

	if (file == NULL && (path == NULL || errno == ENOENT))
		return "";

	bool empty = file && getdelim(&names, &size, '\0', file) < 0;

	if (file == NULL || ferror(file) || fclose(file) != 0)
		pg_fatal("cannot read the file \"%s\": %m", path);
	return empty ? "" : names;
}

/* Silence means that all is well, so it must not come of having understood nothing. */
static void
warn_if_blind(void)
{
	const char *status = query_value(
		"SELECT min(coalesce(status, '')) FILTER (WHERE job_status_stage(status) IS DISTINCT FROM 'finished' AND lower(status) IS DISTINCT FROM 'suspended'"
		"                                        AND ($members IS NULL OR share = ANY ($members))) "
		"FROM share_usage_rows($usage) "
		"HAVING bool_or(lower(status) = ANY (lower(($executing || $queued || " BLOCKED
		"::text)::text)::text[])) IS NOT TRUE");
	const char *stray =
		query_value("SELECT min(coalesce(name, '')) FROM share_report($tree, $usage, " STATES ") "
					"WHERE executing + queued > 0 HAVING bool_and(kind = 'unknown')");

	if (status)
		pg_log_warning(
			"no job counts as executing or queued, though some have the status \"%s\". Name it with --executing or --queued.",
			status);
	if (stray && !option_given(OPTION_UNDER))
		pg_log_warning("no job that is executing or queued has a share of the tree; one has \"%s\"",
					   stray);
}

static void
gather_alerts(const char *alerts)
{
	bind_text("selection", "text", selection_caption());
	if (format_is("html"))
		print_share_pages(false, false);
	else if (format_is("text"))
		print_lines(
			psprintf("SELECT concat('For ' || $selection || ': ', message) FROM %s", alerts));
	else
		gather_rows(
			psprintf("SELECT name, parent, depth, %s executing, queued, entitled, message FROM %s",
					 counted_count > 1 ? "resource," : "", alerts),
			counted_count > 1 ? &several_metrics : &metrics);
}

static const char *
find_starved(void)
{
	StringInfoData names;

	initStringInfo(&names);
	while (selection_next())
	{
		measure_present(true);
		warn_if_blind();
		warn_of_misspelt_shares();

		const char *alerts = alerts_query();

		append_starved(&names, alerts);
		gather_alerts(alerts);
	}
	return names.data;
}

int
run_check(void)
{
	counted_open("present", PRESENT_JOBS);
	jobs_require_status("so nothing is known to be queued");
	if (option_given(OPTION_NOW) && !shares_have_dates())
		pg_log_warning(
			"--now only tells which jobs are still deferred: the statuses are those of the input");

	const char *names = find_starved(), *before = names_before();
	bool changed = strcmp(names, before) != 0;

	/* A file is always brought up to date. */
	if (option_given(OPTION_OUTPUT) || (changed && *names))
	{
		print_gathered();
		output_deliver();
	}
	else if (changed)
		printf("No share is starved any more.\n");

	/* The state is saved last, so that a failure loses no alert. */
	if (fflush(stdout) != 0)
		pg_fatal("cannot write the output: %m");
	if (option_given(OPTION_STATE))
		replace_file(option(OPTION_STATE), names, strlen(names));
	return *names ? EXIT_STARVED : 0;
}
