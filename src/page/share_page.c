/* The share page's figures, alerts and tables. */
#include "page/share_page.h"

#include "share/alerts.h"
#include "usage/history.h"

/* A report longer than this gets a short table of its outliers first. */
#define LONG_REPORT 60
#define OUTLIERS 10
#define OPEN_ALERTS 10

/* Each share's hours in the timeline. */
static ShareUsage *
total_hours(const Timeline *timeline)
{
	UsageState *state = usage_create();

	for (ShareSteps *steps = timeline->shares; steps < timeline->shares + timeline->count; steps++)
	{
		ExactSum amount = {0}, total = {0};

		for (int bucket; (bucket = steps->bucket) < timeline->buckets.count;)
		{
			steps_advance(steps, &amount);
			exact_merge_times(&total, &amount, steps->bucket - bucket);
		}
		usage_add(state, steps->share, span_of(DEFAULT_STATUS),
				  exact_quotient(&total, USECS_PER_HOUR));
	}
	return usage_flatten(state);
}

static ShareReport
report_totals(const SharePage *page, StringInfo subtitle)
{
	Timeline timeline = timeline_open(page->timeline);
	const Buckets *buckets = &timeline.buckets;
	JobStates states = {{(const char *[]){DEFAULT_STATUS}, 1}};
	double hours = seconds_between(buckets->period.start, buckets->period.end) / SECS_PER_HOUR;

	if (buckets->count > 0)
		appendStringInfo(subtitle, "From %s to %s (%s). ",
						 display_time(buckets->period.start, buckets->zone).text,
						 display_time(buckets->period.end, buckets->zone).text,
						 buckets->zone ? buckets->zone : "UTC");
	appendStringInfo(subtitle, "Use is in %s. ",
					 page->unit ? page->unit : "core-hours, or the like");
	return share_report_make(page->tree, total_hours(&timeline), page->capacity * hours, NULL,
							 &states);
}

static Strings
find_alerts(const SharePage *page)
{
	AlertSettings settings = {page->capacity, page->fraction, page->depth, .states = page->states};
	ShareAlerts found = share_find_alerts(page->tree, page->usage, &settings);
	const char **messages = new_array(const char *, found.list.count);

	for (int i = 0; i < found.list.count; i++)
		messages[i] = found.list.items[i].message;
	return (Strings){messages, found.list.count};
}

static void
write_alerts(StringInfo out, const SharePage *page)
{
	Strings messages = page->alerts ? *page->alerts : find_alerts(page);
	int count = messages.count;

	appendStringInfo(out, "<h2>Alerts</h2>\n%s",
					 count == 0 ? "<p>No share is starved.</p>\n" : "<ul>\n");
	for (int i = 0; i < count; i++)
	{
		if (i == OPEN_ALERTS)
			appendStringInfo(out, "</ul>\n<details><summary>and %d more</summary><ul>\n",
							 count - i);
		appendStringInfoString(out, "<li>");
		page_text(out, messages.items[i] ? messages.items[i] : "");
		appendStringInfoString(out, "</li>\n");
	}
	if (count > 0)
		appendStringInfoString(out, count > OPEN_ALERTS ? "</ul></details>\n" : "</ul>\n");
}

static void
write_row(StringInfo out, const ShareReport *report, int line, bool totals, bool indented)
{
	const Ledger *ledger = report->ledger;
	bool known = line < ledger->tree->count;
	double used = report->executing[line], ratio = share_ratio(used, report->pledged[line]);

	CHECK_FOR_INTERRUPTS();
	appendStringInfo(out, "<tr class=\"%s\"><td style=\"padding-left:%.1frem\">",
					 ledger_kind(ledger, line),
					 0.6 + (indented ? Min(ledger_depth(ledger, line) - 1, 12) : 0));
	page_text(out, shown_name(ledger, line));
	appendStringInfo(out, "%s</td><td>%.3g%%</td><td>%s</td><td>%s</td><td>%s</td>",
					 known ? "" : " (not in the tree)", ledger_percent(ledger, line),
					 display_amount(report->pledged[line]).text, display_amount(used).text,
					 isnan(ratio) ? "" : display_percent(ratio).text);
	page_bar(out, colour_of(used, report->pledged[line]), isnan(ratio) ? used > 0 : ratio / 2, 0.5);
	if (!totals)
		appendStringInfo(out, "<td>%s</td>", display_amount(report->queued[line]).text);
	appendStringInfo(out, "<td>%.0d</td></tr>\n", report->rank[line]);
}

static void
write_table(StringInfo out, const ShareReport *report, const int *lines, int count, bool totals,
			bool indented)
{
	appendStringInfo(
		out,
		"<div class=\"scroll\"><table>\n<thead><tr><th>Share</th><th>Promised</th><th>Pledged</th><th>%s</th>"
		"<th>Use</th><th></th>%s<th>Rank</th></tr></thead>\n<tbody>\n",
		totals ? "Used" : "Executing", totals ? "" : "<th>Queued</th>");
	for (int i = 0; i < count; i++)
		write_row(out, report, lines[i], totals, indented);
	appendStringInfoString(out, "</tbody>\n</table></div>\n");
}

/* Those furthest from their pledge first. */
static int
compare_gaps(const void *left, const void *right, void *state)
{
	const ShareReport *report = state;
	int a = *(const int *) left, b = *(const int *) right;
	int order = three_way(fabs(report->executing[b] - report->pledged[b]),
						  fabs(report->executing[a] - report->pledged[a]));

	return order != 0 ? order : three_way(a, b);
}

static void
write_tables(StringInfo out, ShareReport *report, const SharePage *page)
{
	int *lines = new_array(int, ledger_lines(report->ledger)), count = 0;

	for (int i = 0; i < ledger_lines(report->ledger); i++)
		if (ledger_depth(report->ledger, report->order[i]) <= page->depth &&
			page_shows(page, report->order[i]))
			lines[count++] = report->order[i];
	if (count > LONG_REPORT)
	{
		int *by_gap = memcpy(new_array(int, count), lines, count * sizeof(int));

		qsort_interruptible(by_gap, count, sizeof(int), compare_gaps, report);
		appendStringInfoString(out, "<h2>Furthest from the pledge</h2>\n");
		write_table(out, report, by_gap, OUTLIERS, page->totals, false);
	}
	appendStringInfoString(
		out, "<h2>Shares</h2>\n<p>The tick on a bar is the pledge. Rank 1 goes next.</p>\n");
	write_table(out, report, lines, count, page->totals, true);
}

/* Gaps in the ranks would tell of the shares that are not shown. */
static void
close_ranks(ShareReport *report, const SharePage *page)
{
	int lines = ledger_lines(report->ledger), end = page->tree->nodes[page->under].end;
	int *places = new_array(int, lines + 1);

	for (int share = page->under; share < end; share++)
		if (report->rank[share] > 0)
			places[report->rank[share]] = 1;
	for (int rank = 1; rank <= lines; rank++)
		places[rank] += places[rank - 1];
	for (int share = page->under; share < end; share++)
		report->rank[share] = places[report->rank[share]];
}

static void
write_summary(StringInfo out, const ShareReport *report, const SharePage *page)
{
	bool whole = page->under == NO_SHARE;
	double used =
		whole ? ledger_total(report->ledger, JOBS_EXECUTING, 1) : report->executing[page->under];
	const char *shared = whole ? "that" : "the whole cluster's use";

	if (!isnan(page->capacity))
		shared = psprintf("a capacity of %s", display_amount(page->capacity).text);
	if (page->unit && !page->totals)
		appendStringInfo(out, "Amounts are in %s. ", page->unit);
	appendStringInfo(out, "%s %s in all, over %d shares. Pledges are parts of %s.",
					 display_amount(used).text, page->totals ? "used" : "executing",
					 whole ? page->tree->count : page->tree->nodes[page->under].end - page->under,
					 shared);
}

void
share_page_write(StringInfo out, const SharePage *page)
{
	StringInfoData subtitle;

	initStringInfo(&subtitle);

	ShareReport report = page->totals ? report_totals(page, &subtitle)
									  : share_report_make(page->tree, page->usage, page->capacity,
														  NULL, &page->states);

	if (page->under != NO_SHARE)
		close_ranks(&report, page);
	write_summary(&subtitle, &report, page);
	page_begin(out, page->title, subtitle.data);
	write_alerts(out, page);
	draw_icicle(out, &report, page);
	if (page->timeline)
		draw_trends(out, page);
	write_tables(out, &report, page);
	page_end(out);
}
