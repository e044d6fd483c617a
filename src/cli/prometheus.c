/* Rows as gauges, in Prometheus's text format. */
#include "print.h"

#include "counted.h"
#include "output.h"

/* The label of jobs that have no share, partition or QOS. To Prometheus, an empty label is none. */
#define UNNAMED "(null)"

const Described share_labels[] = {
	{"name", "share"}, {"parent", "parent"}, {"depth", "depth"}, {NULL}};

const Described amounts_over_time[] = {
	{"executing", "Used in the period."}, {"pledged", "Pledged in the period."}, {NULL}};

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
print_further_label(FILE *out, const char *name, const char *value)
{
	fprintf(out, ",%s=\"", name);
	print_label_value(out, value);
	fprintf(out, "\"");
}

/* What a report's row is of. */
static const Counted *
resource_of(const PGresult *rows, int row)
{
	int column = PQfnumber(rows, "resource");

	for_each_counted(resource)
		if (column < 0 || strcmp(PQgetvalue(rows, row, column), resource->name) == 0)
			return resource;
	return NULL;
}

/* `resource` is one more label, or NULL. */
static void
print_labels(FILE *out, const PGresult *rows, int row, const Described *labels, bool taken,
			 const char *resource)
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
	if (resource)
		print_further_label(out, "resource", resource);
	if (option_given(OPTION_BY))
	{
		const char *group = PQgetvalue(rows, row, PQfnumber(rows, option(OPTION_BY)));

		print_further_label(out, option(OPTION_BY), *group ? group : UNNAMED);
	}
	if (option_given(OPTION_BEFORE))
		print_further_label(out, "before", option(OPTION_BEFORE));
	if (labels->column)
		fprintf(out, "%s}", unnamed && taken ? ",unnamed=\"true\"" : "");
}

void
print_form_labels(const Metrics *metrics)
{
	static const OptionId forms[] = {OPTION_RESOURCE, OPTION_BY, OPTION_UNDER, OPTION_BEFORE};
	FILE *out = output_stream();

	fprintf(out, "{command=\"%s%s\"", command->name,
			command->id == REPORT && metrics->over_time ? "_period" : "");
	for (size_t i = 0; i < lengthof(forms); i++)
		if (option_given(forms[i]))
			print_further_label(out, options[forms[i]].name, option(forms[i]));
	fprintf(out, "}");
}

/* What a period's rows call executing is what was used. */
static const char *
stem_of(const Metrics *metrics, const Described *metric)
{
	return metrics->over_time && strcmp(metric->column, "executing") == 0 ? "used" : metric->column;
}

void
print_metrics(const PGresult *rows, const Metrics *metrics)
{
	FILE *out = output_stream();
	bool taken = unnamed_is_taken(rows);
	bool is_named = counted_count > 1 || (counted_count == 1 && !counted->is_cpu);

	for (const Described *gauge = metrics->gauges; gauge->column; gauge++)
	{
		const char *name = psprintf("%s%s", metrics->prefix, stem_of(metrics, gauge));
		int column = PQfnumber(rows, gauge->column);

		fprintf(out, "# HELP %s %s\n# TYPE %s gauge\n", name, gauge->text, name);
		for (int row = 0; row < PQntuples(rows); row++)
		{
			const char *value = PQgetvalue(rows, row, column);
			const char *infinity = strstr(value, "Infinity");

			if (PQgetisnull(rows, row, column))
				continue;
			fprintf(out, "%s", name);
			print_labels(out, rows, row, metrics->labels, taken,
						 is_named ? resource_of(rows, row)->name : NULL);
			fprintf(out, " %.*s\n",
					(int) (infinity ? infinity - value + strlen("Inf") : strlen(value)), value);
		}
	}
}

typedef enum Unit
{
	CORES,
	GPUS,
	BYTES,
	OTHER_UNITS,
	UNITS,
} Unit;

static Unit
unit_of(const Counted *resource)
{
	if (resource->is_cpu && resource->noun)
		return CORES;
	if (is_gpu(resource))
		return GPUS;
	return resource->is_size ? BYTES : OTHER_UNITS;
}

static void
print_unit_metric(const PGresult *rows, const Metrics *metrics, const Described *amount, Unit unit)
{
	static const char *const words[] = {"core", "gpu", "byte", "unit"};
	FILE *out = output_stream();
	bool taken = unnamed_is_taken(rows), described = false;
	int column = PQfnumber(rows, amount->column);
	double scale = (unit == BYTES ? GIBIBYTE : 1) * (metrics->over_time ? 3600.0 : 1);
	const char *prefix = metrics->amounts_prefix ? metrics->amounts_prefix : metrics->prefix;
	const char *name = psprintf("%s%s_%s%s", prefix, stem_of(metrics, amount), words[unit],
								metrics->over_time ? "_seconds" : "s");

	for (int row = 0; row < PQntuples(rows); row++)
	{
		const Counted *resource = resource_of(rows, row);

		if (unit_of(resource) != unit || unit_at_present(resource) == NULL ||
			PQgetisnull(rows, row, column))
			continue;
		if (!described)
			fprintf(out, "# HELP %s %s\n# TYPE %s gauge\n", name, amount->text, name);
		described = true;
		fprintf(out, "%s", name);
		print_labels(out, rows, row, metrics->labels, taken,
					 resource->noun ? resource->name : option(OPTION_UNIT));
		fprintf(out, " %.15g\n", strtod(PQgetvalue(rows, row, column), NULL) * scale);
	}
}

/* Amounts whose unit is not known get none. */
void
print_unit_metrics(const PGresult *rows, const Metrics *metrics)
{
	for (const Described *amount = metrics->amounts; amount->column; amount++)
		for (Unit unit = 0; unit < UNITS; unit++)
			print_unit_metric(rows, metrics, amount, unit);
}
