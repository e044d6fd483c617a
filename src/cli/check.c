/* fairshare check */
#include "usage.h"

#include "output.h"
#include "print.h"

#define ALERTS                                                                                     \
	"share_check($tree, $usage, jsonb_build_object('capacity', $capacity, 'fraction', $fraction,"  \
	" 'depth', $depth, 'executing_states', $executing, 'queued_states', $queued))"

static const Described gauges[] = {
	{"executing", "Amount that a starved share is running."},
	{"entitled", "Amount that it is entitled to."},
	{"queued", "Amount that it has queued."},
	{NULL},
};

/* A line each, escaped as COPY does. The state is the names alone: figures change all the time. */
static const char *
starved_names(void)
{
	static const char special[] = "\\\b\f\n\r\t\v", escaped[] = "\\bfnrtv";
	PGresult *rows = query("SELECT name FROM " ALERTS);
	StringInfoData names;

	initStringInfo(&names);
	for (int row = 0; row < PQntuples(rows); row++)
	{
		for (const char *next = PQgetvalue(rows, row, 0); *next; next++)
			if (strchr(special, *next))
				appendStringInfo(&names, "\\%c", escaped[strchr(special, *next) - special]);
			else
				appendStringInfoChar(&names, *next);
		appendStringInfoChar(&names, '\n');
	}
	PQclear(rows);
	return names.data;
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
		"SELECT min(coalesce(status, '')) FILTER (WHERE job_status_stage(status) IS DISTINCT FROM 'finished' AND lower(status) IS DISTINCT FROM 'suspended') "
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
	if (stray)
		pg_log_warning("no job that is executing or queued has a share of the tree; one has \"%s\"",
					   stray);
}

static void
print_alerts(void)
{
	if (format_is("html"))
		print_share_page(NULL, false);
	else if (format_is("text"))
		print_lines("SELECT message FROM " ALERTS);
	else
		print_rows("SELECT * FROM " ALERTS, &(Metrics){"fairshare_starved_", share_labels, gauges});
	output_deliver();
}

int
run_check(void)
{
	inputs_open("present", PRESENT_JOBS);
	if (!jobs_have("status"))
		pg_fatal("%s has no column \"status\" (in sacct, State), so nothing is known to be queued. "
				 "Name the right one with --column status=NAME.",
				 jobs_without("status"));
	if (option_given(OPTION_NOW))
		pg_log_warning(
			"--now only tells which jobs are still deferred: the statuses are those of the input");
	measure_present(true);
	warn_if_blind();
	warn_of_misspelt_shares();

	const char *names = starved_names(), *before = names_before();
	bool changed = strcmp(names, before) != 0;

	/* A file is always brought up to date. */
	if (option_given(OPTION_OUTPUT) || (changed && *names))
		print_alerts();
	else if (changed)
		printf("No share is starved any more.\n");

	/* The state is saved last, so that a failure loses no alert. */
	if (fflush(stdout) != 0)
		pg_fatal("cannot write the output: %m");
	if (option_given(OPTION_STATE))
		replace_file(option(OPTION_STATE), names, strlen(names));
	return *names ? EXIT_STARVED : 0;
}
