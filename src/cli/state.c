#include "state.h"

#include "jobs.h"
#include "options.h"
#include "output.h"
#include "print.h"
#include "query.h"
#include "scan.h"

static const char *doubt;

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

void
state_append(StringInfo names, const char *sql)
{
	PGresult *rows = query("%s", sql);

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
	bool changed = strcmp(names, names_before()) != 0;

	if (changed && *names == '\0')
		check_all_clear();

	/* A file is always brought up to date. */
	if (option_given(OPTION_OUTPUT) || (changed && *names))
	{
		print_gathered();
		output_deliver();
	}
	else if (changed)
		printf("%s\n", all_clear);

	/* The state is saved last, so that a failure loses no alert. */
	if (fflush(stdout) != 0)
		pg_fatal("cannot write the output: %m");
	if (option_given(OPTION_STATE))
		replace_file(option(OPTION_STATE), names, strlen(names));
	return *names ? EXIT_ALERT : 0;
}
