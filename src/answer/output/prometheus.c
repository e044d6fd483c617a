/* Rows as gauges, in Prometheus's text format. */
#include "answer/output/reply.h"

/* The label of jobs that have no share, partition or QOS. To Prometheus, an empty label is none. */
#define UNNAMED "(null)"

const Described share_labels[] = {
	{"name", "share"}, {"parent", "parent"}, {"depth", "depth"}, {NULL}};

typedef enum MetricUnit
{
	CORES,
	GPUS,
	BYTES,
	OTHER_UNITS,
	UNITS,
} MetricUnit;

typedef struct Exporter
{
	StringInfo out;
	const Reply *reply;
	const Question *question;
	int name;			   /* the column, or -1 */
	bool unnamed_is_taken; /* a share at the top level is really called so */
} Exporter;

/* The first label opens the braces. */
static void
write_label(StringInfo out, const char *name, const char *value)
{
	appendStringInfo(out, "%c%s=\"", out->data[out->len - 1] == '"' ? ',' : '{', name);
	for (const char *next = value ? value : ""; *next; next++)
	{
		if (strchr("\"\\\n", *next))
			appendStringInfoChar(out, '\\');
		appendStringInfoChar(out, (char) (*next == '\n' ? 'n' : *next));
	}
	appendStringInfoChar(out, '"');
}

static void
close_labels(StringInfo out)
{
	if (out->data[out->len - 1] == '"')
		appendStringInfoChar(out, '}');
}

/* `resource` is one more label, or NULL. */
static void
write_series(const Exporter *exporter, const RowCursor *row, const char *metric,
			 const char *resource)
{
	StringInfo out = exporter->out;
	const char *by = option(exporter->question, OPTION_BY);
	bool unnamed = exporter->name >= 0 && cell_text(row, exporter->name) == NULL;

	appendStringInfoString(out, metric);
	for (const Described *label = exporter->reply->metrics->labels; label->column; label++)
	{
		int column = rows_column(row->rows, label->column);

		write_label(out, label->text,
					unnamed && column == exporter->name ? UNNAMED : cell_text(row, column));
	}
	if (resource)
		write_label(out, "resource", resource);
	if (by)
	{
		const char *group = cell_text(row, rows_column(row->rows, by));

		write_label(out, by, group ? group : UNNAMED);
	}
	if (option_given(exporter->question, OPTION_BEFORE))
		write_label(out, "before", option(exporter->question, OPTION_BEFORE));
	if (unnamed && exporter->unnamed_is_taken)
		write_label(out, "unnamed", "true");
	close_labels(out);
}

static void
describe(StringInfo out, const char *metric, const char *help)
{
	appendStringInfo(out, "# HELP %s %s\n# TYPE %s gauge\n", metric, help, metric);
}

/* What a period's rows call executing is what was used. */
static const char *
stem_of(const Metrics *metrics, const Described *metric)
{
	if (metric->stem)
		return metric->stem;
	return metrics->over_time && strcmp(metric->column, "executing") == 0 ? "used" : metric->column;
}

static const Counted *
resource_of(const Exporter *exporter, const RowCursor *row)
{
	const Counting *counting = exporter->reply->counting;

	return counting ? counting_find(counting, cell_text(row, rows_column(row->rows, "resource")))
					: NULL;
}

static void
write_gauge(const Exporter *exporter, const Described *gauge)
{
	const Reply *reply = exporter->reply;
	const char *metric = psprintf("%s%s", reply->metrics->prefix, stem_of(reply->metrics, gauge));
	int column = rows_column(reply->rows, gauge->column);

	describe(exporter->out, metric, gauge->text);
	for (RowCursor row = rows_rewind(reply->rows); rows_next(&row);)
	{
		const char *value = cell_text(&row, column);
		const Counted *resource = resource_of(exporter, &row);
		bool is_named = resource && (reply->counting->count > 1 || !resource->is_cpu);

		if (value == NULL)
			continue;
		write_series(exporter, &row, metric, is_named ? resource->name : NULL);
		if (strstr(value, "Infinity"))
			value = *value == '-' ? "-Inf" : "Inf";
		appendStringInfo(exporter->out, " %s\n", value);
	}
}

static MetricUnit
unit_of(const Counted *resource)
{
	if (resource->is_cpu && resource->noun)
		return CORES;
	if (counts_gpus(resource))
		return GPUS;
	return resource->is_size ? BYTES : OTHER_UNITS;
}

/* Amounts whose unit is not known get none. */
static void
write_amount(const Exporter *exporter, const Described *amount, MetricUnit unit)
{
	static const char *const words[] = {"core", "gpu", "byte", "unit"};
	const Reply *reply = exporter->reply;
	const Metrics *metrics = reply->metrics;
	const char *metric =
		psprintf("%s%s_%s%s", metrics->amounts_prefix ? metrics->amounts_prefix : metrics->prefix,
				 stem_of(metrics, amount), words[unit], metrics->over_time ? "_seconds" : "s");
	double scale =
		(double) (unit == BYTES ? GIBIBYTE : 1) * (metrics->over_time ? SECS_PER_HOUR : 1);
	int column = rows_column(reply->rows, amount->column);
	bool described = false;

	for (RowCursor row = rows_rewind(reply->rows); rows_next(&row);)
	{
		const Counted *resource = resource_of(exporter, &row);

		if (unit_of(resource) != unit || resource->unit == NULL || cell_text(&row, column) == NULL)
			continue;
		if (!described)
			describe(exporter->out, metric, amount->text);
		described = true;
		write_series(exporter, &row, metric, resource->noun ? resource->name : resource->unit);
		appendStringInfo(exporter->out, " %.15g\n", cell_value(&row, column) * scale);
	}
}

/* A report on an export that has stopped looks well otherwise. The labels tell this file from those of other forms. */
static void
write_data_age(const Exporter *exporter)
{
	static const OptionId forms[] = {OPTION_RESOURCE, OPTION_BY, OPTION_UNDER, OPTION_BEFORE};
	static const char *const labels[] = {"resource", "by", "under", "before"};
	const Question *question = exporter->question;
	StringInfo out = exporter->out;
	bool of_period = asks_for(question, REPORT) && exporter->reply->metrics->over_time;

	describe(out, "fairshare_data_age_seconds", "Time since the latest that is known of the jobs.");
	appendStringInfoString(out, "fairshare_data_age_seconds");
	write_label(out, "command", of_period ? "report_period" : topic_name(question->options.topic));
	for (size_t i = 0; i < lengthof(forms); i++)
		if (option_given(question, forms[i]))
			write_label(out, labels[i], option(question, forms[i]));
	close_labels(out);
	appendStringInfo(out, " %.0f\n", fmax(exporter->reply->data_age, 0));
}

void
write_metrics(StringInfo out, const Reply *reply)
{
	Exporter exporter = {out, reply, reply->question, rows_column(reply->rows, "name")};
	int parent = rows_column(reply->rows, "parent");

	for (RowCursor row = rows_rewind(reply->rows); rows_next(&row);)
		exporter.unnamed_is_taken |=
			span_equal(span_of(cell_text(&row, exporter.name)), span_of(UNNAMED)) &&
			cell_text(&row, parent) == NULL;
	for (const Described *gauge = reply->metrics->gauges; gauge->column; gauge++)
		write_gauge(&exporter, gauge);
	for (const Described *amount = reply->metrics->amounts; amount && amount->column; amount++)
		for (MetricUnit unit = 0; unit < UNITS; unit++)
			write_amount(&exporter, amount, unit);
	if (!isnan(reply->data_age))
		write_data_age(&exporter);
}
