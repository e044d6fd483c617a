#include "state.h"

#include "jobs.h"
#include "options.h"
#include "output.h"
#include "print.h"
#include "query.h"
#include "scan.h"

static const char *doubt;
static bool has_alerts;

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

const char *
state_before(void)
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

void
state_append(StringInfo names, const char *sql)
{
	PGresult *rows = query("%s", sql);
	int in_doubt = PQfnumber(rows, "in_doubt");
	int columns = in_doubt < 0 ? PQnfields(rows) : in_doubt;
	const char *before = in_doubt < 0 ? "" : psprintf("\n%s", state_before());
	StringInfoData line;

	initStringInfo(&line);
	for (int row = 0; row < PQntuples(rows); row++)
	{
		bool holds = in_doubt < 0 || *PQgetvalue(rows, row, in_doubt) != 't';

		resetStringInfo(&line);
		for (int column = 0; column < columns; column++)
		{
			appendStringInfoChar(&line, column == 0 ? '\n' : '\t');
			append_escaped(&line, PQgetvalue(rows, row, column));
		}
		appendStringInfoChar(&line, '\n');
		if (!holds && strstr(before, line.data) == NULL)
			continue;
		if (!holds)
			doubt = psprintf("jobs of \"%s\" are missing", PQgetvalue(rows, row, 0));
		has_alerts |= holds;
		appendStringInfoString(names, line.data + 1);
	}
	PQclear(rows);
}

void
state_doubt(const char *cause)
{
	doubt = cause;
}

/* Slurm's own word that no job is there is an answer. An empty export or table is none. */
static void
check_all_clear(void)
{
	Scan scan = {psprintf("%s j", jobs.whole)};
	const Measure *count = scan_add(&scan, "jobs", "bigint", "count(*)", "sum(part)");

	scan_run(&scan);
	if (strcmp(count->result, "0") == 0 && !(site_gives_jobs() && command->id == CHECK))
		doubt = psprintf("%s: no job was found", jobs_place(NULL));
	if (doubt)
		pg_fatal("%s, so the alerts of \"%s\" may still hold, and are kept", doubt,
				 option(OPTION_STATE));
}

int
state_deliver(const char *names, const char *all_clear)
{
	if (*state_before() && !has_alerts)
		check_all_clear();
	print_gathered();
	return state_settle(names, NULL, all_clear);
}

int
state_settle(const char *names, const char *cause, const char *all_clear)
{
	bool changed = strcmp(names, state_before()) != 0;

	if (changed && *names == '\0' && cause)
		pg_fatal("%s, so the alerts of \"%s\" may still hold, and are kept", cause,
				 option(OPTION_STATE));

	/* A file is always brought up to date. */
	if (option_given(OPTION_OUTPUT) || (changed && *names))
		output_deliver();
	else if (changed)
		printf("%s\n", all_clear);

	/* The state is saved last, so that a failure loses no alert. */
	if (fflush(stdout) != 0)
		pg_fatal("cannot write the output: %m");
	if (option_given(OPTION_STATE))
		replace_file(option(OPTION_STATE), names, strlen(names));
	return *names ? EXIT_ALERT : 0;
}
