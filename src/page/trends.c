/* Usage over time against the pledge: a small chart for each share at the first level that branches. */
#include "page/share_page.h"

#include "usage/history.h"

#define MAX_PANELS 12

/* More buckets than this are averaged in groups. */
#define MAX_POINTS 150

/* The plot inside a panel of 320 by 120. */
#define LEFT 42
#define WIDTH 276
#define TOP 8
#define HEIGHT 92

typedef struct Panel
{
	int share;
	double used[MAX_POINTS]; /* average rates */
	double pledged[MAX_POINTS];
} Panel;

typedef struct Trends
{
	int candidates;
	int count;
	Panel panels[MAX_PANELS];
	int points;
	double edges[MAX_POINTS + 1]; /* x */
} Trends;

/* The largest by percent, largest first. */
static void
choose_panels(Trends *trends, const SharePage *page)
{
	const ShareTree *tree = page->tree;
	int first = Max(page->under, 0),
		end = page->under == NO_SHARE ? tree->count : tree->nodes[first].end;

	while (first + 1 < end && tree->nodes[first].end == end &&
		   tree->nodes[first].depth < page->depth)
		first++;
	for (int share = first; share < end; share = tree->nodes[share].end)
	{
		int place = trends->count;

		trends->candidates++;
		trends->count = Min(trends->count + 1, MAX_PANELS);
		for (; place > 0 &&
			   tree->nodes[trends->panels[place - 1].share].percent < tree->nodes[share].percent;
			 place--)
			if (place < MAX_PANELS)
				trends->panels[place].share = trends->panels[place - 1].share;
		if (place < MAX_PANELS)
			trends->panels[place].share = share;
	}
}

static void
measure(Trends *trends, History *history)
{
	const Buckets *buckets = &history->timeline.buckets;
	int group = (buckets->count + MAX_POINTS - 1) / MAX_POINTS;
	double span = seconds_between(buckets->period.start, buckets->period.end);

	trends->edges[0] = LEFT;
	while (history_next(history))
	{
		int point = history->bucket / group;
		TimestampTz end = bucket_edge(buckets, Min((point + 1) * group, buckets->count));
		double seconds = seconds_between(bucket_edge(buckets, point * group), end);

		trends->points = point + 1;
		trends->edges[point + 1] =
			LEFT + WIDTH * seconds_between(buckets->period.start, end) / span;
		for (Panel *panel = trends->panels; panel < trends->panels + trends->count; panel++)
		{
			panel->used[point] += history->used[panel->share] / seconds;
			panel->pledged[point] +=
				ledger_pledge(history->ledger, panel->share, history->whole) / seconds;
		}
	}
}

static void
draw_steps(StringInfo out, const Trends *trends, const double *rates, double top, char start)
{
	for (int i = 0; i < trends->points; i++)
		appendStringInfo(out, "%c%.1f %.1fH%.1f", i == 0 ? start : 'L', trends->edges[i],
						 TOP + HEIGHT * (1 - fmin(fmax(rates[i] / top, 0), 1)),
						 trends->edges[i + 1]);
}

static void
draw_panel(StringInfo out, const Trends *trends, const Panel *panel, const History *history)
{
	const Buckets *buckets = &history->timeline.buckets;
	double top = 0;

	for (int i = 0; i < trends->points; i++)
		top = fmax(top, fmax(panel->used[i], panel->pledged[i]));

	appendStringInfoString(out, "<figure><figcaption>");
	page_text(out, shown_name(history->ledger, panel->share));
	appendStringInfo(
		out,
		"</figcaption><svg viewBox=\"0 0 320 120\" role=\"img\" aria-label=\"Usage over time\">\n"
		"<path class=\"grid\" d=\"M%d %dh%dM%d %dh%d\"/><path class=\"c0\" d=\"M%d %d",
		LEFT, TOP, WIDTH, LEFT, TOP + HEIGHT, WIDTH, LEFT, TOP + HEIGHT);
	draw_steps(out, trends, panel->used, top, 'L');
	appendStringInfo(out, "V%dZ\"/>\n<path class=\"mark\" d=\"", TOP + HEIGHT);
	draw_steps(out, trends, panel->pledged, top, 'M');
	appendStringInfo(
		out,
		"\"/>\n<g text-anchor=\"end\"><text class=\"axis\" x=\"%d\" y=\"%d\">%s</text>"
		"<text class=\"axis\" x=\"%d\" y=\"%d\">0</text><text class=\"axis\" x=\"%d\" y=\"115\">%s</text></g>"
		"<text class=\"axis\" x=\"%d\" y=\"115\">%s</text></svg></figure>\n",
		LEFT - 4, TOP + 4, display_amount(top).text, LEFT - 4, TOP + HEIGHT + 2, LEFT + WIDTH,
		display_time(buckets->period.end, buckets->zone).text, LEFT,
		display_time(buckets->period.start, buckets->zone).text);
}

void
draw_trends(StringInfo out, const SharePage *page)
{
	History history = history_begin(page->tree, page->timeline, page->capacity);
	Trends *trends = palloc0(sizeof(Trends));

	if (history.timeline.buckets.count == 0)
		return;
	choose_panels(trends, page);
	measure(trends, &history);

	appendStringInfoString(
		out,
		"<h2>Usage over time</h2>\n<p>The average in use; the dashed line is the pledge. Each chart has its own scale.");
	if (trends->candidates > trends->count)
		appendStringInfo(out, " These are the %d largest of %d shares.", trends->count,
						 trends->candidates);
	appendStringInfoString(out, "</p>\n<div class=\"panels\">\n");
	for (int i = 0; i < trends->count; i++)
		draw_panel(out, trends, &trends->panels[i], &history);
	appendStringInfoString(out, "</div>\n");
}
