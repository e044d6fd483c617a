/* The report as plain ASCII lines, which survive psql, any server encoding and mail. */
#include "share/report.h"

#include "common/display.h"

/* A bar has this many cells up to the pledge, and as many beyond it. */
#define BAR_CELLS 10

/* A longer name pushes its own figures to the right, not everyone's. */
#define MAX_NAME_COLUMN 60

/* Append a line's indented name, and return its width. */
static int
append_label(StringInfo out, const Ledger *ledger, int line)
{
	const char *name = ledger_name(ledger, line);
	int start = out->len;

	appendStringInfoSpaces(out, 2 * (ledger_depth(ledger, line) - 1));
	appendStringInfoString(out, name ? display_name(name) : "(null)");
	if (line >= ledger->tree->count)
		appendStringInfoString(out, " (unknown)");
	return display_width(out->data + start);
}

static void
append_bar(StringInfo out, double executing, double pledged)
{
	double ratio = share_ratio(executing, pledged);
	double cells = rint(ratio * BAR_CELLS);

	/* Any use is beyond no pledge. */
	if (isnan(ratio))
		cells = executing > 0 ? INFINITY : 0;
	appendStringInfoChar(out, '[');
	for (int cell = 0; cell < 2 * BAR_CELLS; cell++)
	{
		if (cell == BAR_CELLS)
			appendStringInfoChar(out, '|');
		if (cell < cells)
			appendStringInfoChar(out, '#');
		else
			appendStringInfoChar(out, cell < BAR_CELLS ? '.' : ' ');
	}
	appendStringInfoString(out, cells > 2 * BAR_CELLS ? ">" : "]");
	if (!isnan(ratio))
		appendStringInfo(out, " %5s", display_percent(ratio).text);
}

void
share_chart_draw(const ShareReport *report, int count, ChartWriter write, void *state)
{
	const Ledger *ledger = report->ledger;
	int width = (int) strlen("share");
	StringInfoData out;

	initStringInfo(&out);
	for (int i = 0; i < count; i++)
	{
		int own = append_label(&out, ledger, report->order[i]);

		CHECK_FOR_INTERRUPTS();
		width = Max(width, Min(own, MAX_NAME_COLUMN));
		resetStringInfo(&out);
	}

	appendStringInfo(&out, "%-*s %9s %8s %8s  %s", width, "share", "executing", "pledged", "queued",
					 "use against pledge (|)");
	write(out.data, state);

	for (int i = 0; i < count; i++)
	{
		int line = report->order[i];

		resetStringInfo(&out);
		appendStringInfoSpaces(&out, width - append_label(&out, ledger, line));
		appendStringInfo(&out, " %9s %8s %8s  ", display_amount(report->executing[line]).text,
						 display_amount(report->pledged[line]).text,
						 display_amount(report->queued[line]).text);
		append_bar(&out, report->executing[line], report->pledged[line]);
		write(out.data, state);
	}
}
