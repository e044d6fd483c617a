/* Rows as gauges, in Prometheus's text format. */
#include "print.h"

#include "output.h"

/* The label of jobs that have no share. */
#define UNNAMED "(null)"

const Described share_labels[] = {
	{"name", "share"}, {"parent", "parent"}, {"depth", "depth"}, {NULL}};

static void
print_label_value(FILE *out, const char *value)
{
	for (size_t plain; value[plain = strcspn(value, "\"\\\n")] != '\0'; value += plain + 1)
		fprintf(out, "%.*s\\%c", (int) plain, value, value[plain] == '\n' ? 'n' : value[plain]);
	fprintf(out, "%s", value);
}

/* Whether a share at the top level is really called so. */
static bool
unnamed_is_taken(const PGresult *rows)
{
	int name = PQfnumber(rows, "name"), parent = PQfnumber(rows, "parent");

	for (int row = 0; name >= 0 && row < PQntuples(rows); row++)
		if (strcmp(PQgetvalue(rows, row, name), UNNAMED) == 0 && PQgetisnull(rows, row, parent))
			return true;
	return false;
}

static void
print_labels(FILE *out, const PGresult *rows, int row, const Described *labels, bool taken)
{
	int name = PQfnumber(rows, "name");
	bool unnamed = name >= 0 && PQgetisnull(rows, row, name);

	for (const Described *label = labels; label->column; label++)
	{
		int column = PQfnumber(rows, label->column);

		fprintf(out, "%s%s=\"", label == labels ? "{" : ",", label->text);
		print_label_value(out, unnamed && column == name ? UNNAMED : PQgetvalue(rows, row, column));
		fprintf(out, "\"");
	}
	if (labels->column)
		fprintf(out, "%s}", unnamed && taken ? ",unnamed=\"true\"" : "");
}

void
print_metrics(const PGresult *rows, const Metrics *metrics)
{
	FILE *out = output_stream();
	bool taken = unnamed_is_taken(rows);

	for (const Described *gauge = metrics->gauges; gauge->column; gauge++)
	{
		const char *name = psprintf("%s%s", metrics->prefix, gauge->column);
		int column = PQfnumber(rows, gauge->column);

		fprintf(out, "# HELP %s %s\n# TYPE %s gauge\n", name, gauge->text, name);
		for (int row = 0; row < PQntuples(rows); row++)
		{
			const char *value = PQgetvalue(rows, row, column);
			const char *infinity = strstr(value, "Infinity");

			if (PQgetisnull(rows, row, column))
				continue;
			fprintf(out, "%s", name);
			print_labels(out, rows, row, metrics->labels, taken);
			fprintf(out, " %.*s\n",
					(int) (infinity ? infinity - value + strlen("Inf") : strlen(value)), value);
		}
	}
}
