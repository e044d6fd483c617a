/* The columns and the metrics of a report: of the present or a period, and of one resource or several. */
#include "answer/report.h"

#include "page/previous.h"

static const Described gauges[] = {
	{"percent", "Percent of the whole that the share was promised."},
	{"executing", "Amount executing."},
	{"queued", "Amount queued."},
	{"pledged", "Amount pledged."},
	{"ratio", "Use over pledge."},
	{"rank", "Place in the order of who goes next."},
	{NULL},
};

/* The first few are only for a comparison. */
#define CHANGE_GAUGES 2

static const Described period_gauges[] = {
	{"previous", "Amount times hours used in the period compared."},
	{"change", "What was used in the period, less that."},
	{"percent", "Percent of the whole that the share was promised in the period."},
	{"executing", "Amount times hours used in the period."},
	{"pledged", "Amount times hours pledged in the period."},
	{"ratio", "Use over pledge in the period."},
	{"rank", "Place in the order that the period's use gives."},
	{NULL},
};

static const Described several_gauges[] = {
	{"dominant_share", "The largest fraction of any resource that the share has."},
	{"level", "What siblings are ranked by."},
	{"rank", "Place in the order of who goes next."},
	{NULL},
};

static const Described several_period_gauges[] = {
	{"dominant_share", "The largest fraction of any resource that the share had over the period."},
	{"level", "What siblings are ranked by, over the period."},
	{"rank", "Place in the order that the period's use gives."},
	{NULL},
};

static const Described amounts[] = {
	{"executing", "Executing."}, {"queued", "Queued."}, {"pledged", "Pledged."}, {NULL}};

static const Described several_amounts[] = {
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

static const Described period_amounts[] = {{"executing", "Used in the period."},
										   {"pledged", "Pledged in the period."},
										   {"reserved", "Reserved and unused in the period."},
										   {"previous", "Used in the period compared."},
										   {"change", "Used in the period, less that."},
										   {NULL}};

/* What is the same for all of a share's resources stands once. */
static const char *
on_first_row(const RowCursor *row, const char *text, const Reply *reply)
{
	return counts(reply->counting->items, cell_text(row, rows_column(row->rows, "resource")))
			   ? text
			   : NULL;
}

static const char *
on_dominant_row(const RowCursor *row, const char *text, const Reply *reply)
{
	const char *dominant = cell_text(row, rows_column(row->rows, "dominant_resource"));

	if (dominant == NULL ||
		strcmp(dominant, cell_text(row, rows_column(row->rows, "resource"))) != 0)
		return NULL;
	return psprintf("%.0f%%", 100 * cell_value(row, rows_column(row->rows, "dominant_share")));
}

static const char *
with_sign(const RowCursor *row, const char *text, const Reply *reply)
{
	return text && strtod(text, NULL) > 0 ? psprintf("+%s", text) : text;
}

static const char *
as_growth(const RowCursor *row, const char *text, const Reply *reply)
{
	return growth_words(cell_value(row, rows_column(row->rows, "executing")),
						cell_value(row, rows_column(row->rows, "previous")));
}

static const TextColumn change_columns[] = {
	{"previous", ROUNDED},
	{"change", ROUNDED, .rewrite = with_sign},
	{"change %", .column = "change", .rewrite = as_growth},
};

static const TextColumn plain_table[] = {
	{"share", INDENTED, "name"},
	{"percent", ROUNDED},
	{"executing", ROUNDED},
	{"queued", ROUNDED},
	{"other", ROUNDED},
	{"pledged", ROUNDED},
	{"ratio", HUNDREDTHS},
	{"rank"},
	{NULL},
};

static const TextColumn period_table[] = {
	{"share", INDENTED, "name"},
	{"percent", ROUNDED},
	{"used", ROUNDED, "executing"},
	{"reserved", IF_ANY},
	{"pledged", ROUNDED},
	{"ratio", HUNDREDTHS},
	{"rank"},
	{NULL},
};

static const TextColumn several_table[] = {
	{"share", INDENTED, "name", on_first_row},
	{"resource"},
	{"executing", ROUNDED},
	{"queued", ROUNDED},
	{"pledged", ROUNDED},
	{"ratio", HUNDREDTHS},
	{"borrowed", ROUNDED},
	{"entitled", ROUNDED},
	{"owed", ROUNDED},
	{"reclaim", ROUNDED},
	{"dominant", .rewrite = on_dominant_row},
	{"rank", .rewrite = on_first_row},
	{NULL},
};

static const TextColumn several_period_table[] = {
	{"share", INDENTED, "name", on_first_row},
	{"resource"},
	{"used", ROUNDED, "executing"},
	{"reserved", IF_ANY},
	{"pledged", ROUNDED},
	{"ratio", HUNDREDTHS},
	{"dominant", .rewrite = on_dominant_row},
	{"rank", .rewrite = on_first_row},
	{NULL},
};

#define PLAIN_COLUMNS                                                                              \
	"name parent depth kind weight percent executing queued other pledged ratio rank"
#define SEVERAL_COLUMNS                                                                            \
	"name parent depth kind resource executing queued other pledged borrowed available dominant_resource dominant_share level rank"

static const ReportLayout present_layout = {
	PLAIN_COLUMNS, "resource unit", plain_table, {"fairshare_", share_labels, gauges, amounts}};

static const ReportLayout several_layout = {
	SEVERAL_COLUMNS " entitled owed reclaim",
	"ratio unit",
	several_table,
	{"fairshare_", share_labels, several_gauges, several_amounts}};

static const ReportLayout period_layout = {PLAIN_COLUMNS,
										   "reserved resource unit",
										   period_table,
										   {"fairshare_period_", share_labels,
											period_gauges + CHANGE_GAUGES, period_amounts,
											.over_time = true, .amounts_prefix = "fairshare_"}};

static const ReportLayout several_period_layout = {
	SEVERAL_COLUMNS,
	"ratio reserved unit",
	several_period_table,
	{"fairshare_period_", share_labels, several_period_gauges, period_amounts, .over_time = true,
	 .amounts_prefix = "fairshare_"}};

/* In the text, the change stands beside the use. */
static const ReportLayout *
with_change(const ReportLayout *plain, int resources)
{
	ReportLayout *layout = memcpy(palloc(sizeof(ReportLayout)), plain, sizeof(ReportLayout));
	TextColumn *next = new_array(TextColumn, MAX_RESULT_COLUMNS);

	layout->last_columns = psprintf("%s previous change", plain->last_columns);
	layout->table = next;
	if (resources == 1)
		layout->metrics.gauges = period_gauges;
	for (const TextColumn *column = plain->table; column->heading; column++)
	{
		*next++ = *column;
		if (strcmp(column_shown(column), "executing") != 0)
			continue;
		memcpy(next, change_columns, sizeof(change_columns));
		next += lengthof(change_columns);
	}
	return layout;
}

const ReportLayout *
report_layout(const Study *study)
{
	bool of_period = study->past != NULL;
	const ReportLayout *layout = of_period ? &period_layout : &present_layout;

	if (study->counting->count > 1)
		layout = of_period ? &several_period_layout : &several_layout;
	if (option_given(study->question, OPTION_COMPARE))
		layout = with_change(layout, study->counting->count);
	return layout;
}
