#include "page/chart.h"

#include "page/axis.h"
#include "page/html.h"
#include "page/words.h"

/* A plot is one unit wide for each point, and this many high. */
#define HEIGHT 96

Charts *
charts_begin(StringInfo out, const Points *points, pg_tz *zone, const char *id)
{
	Charts *charts = palloc(sizeof(Charts));

	*charts = (Charts){
		points, time_axis((Period){points->edges[0], points->edges[points->count]}, zone), id};
	for (int i = 0; i < points->count; i++)
		charts->times[i] = period_words((Period){points->edges[i], points->edges[i + 1]}, zone);
	appendStringInfo(
		out, "<svg class=\"shared\" aria-hidden=\"true\"><defs><g id=\"%s\">%s</g></defs></svg>\n",
		id, charts->axis);
	return charts;
}

static double
top_of(const Series *series, int count)
{
	double greatest = 0;

	for (int i = 0; i < count; i++)
		greatest =
			fmax(fmax(greatest, series->previous[i]), fmax(series->used[i], series->pledged[i]));
	return value_axis_top(greatest);
}

static int
height_of(double rate, double top)
{
	return (int) rint(HEIGHT * (1 - fmin(fmax(rate / top, 0), 1)));
}

/* A path of level stretches. `first` is the command that leads to the height of the first. */
static void
draw_steps(StringInfo out, const double *rates, int count, double top, const char *first)
{
	for (int start = 0, end = 0; start < count; start = end)
	{
		int height = height_of(rates[start], top);

		while (end < count && height_of(rates[end], top) == height)
			end++;
		appendStringInfo(out, "%s%dh%d", start == 0 ? first : "V", height, end - start);
	}
}

/* In points. A last one that is shorter than the others is cut off at the right. */
static double
plot_width(const Points *points)
{
	int last = points->count - 1;

	if (last == 0)
		return 1;

	double whole = seconds_between(points->edges[0], points->edges[last + 1]);
	double before_last = seconds_between(points->edges[0], points->edges[last]);

	return fmin(last * whole / before_last, points->count);
}

/* The element is left open. */
static void
draw_plot(StringInfo out, const Points *points, const Series *series, double top)
{
	appendStringInfo(out,
					 "<svg viewBox=\"0 0 %.4g %d\" preserveAspectRatio=\"none\"><path d=\"M0 %d",
					 plot_width(points), HEIGHT, HEIGHT);
	draw_steps(out, series->used, points->count, top, "V");
	appendStringInfo(out, "V%d\"/><path d=\"", HEIGHT);
	draw_steps(out, series->pledged, points->count, top, "M0 ");
	if (series->previous_points > 0)
	{
		appendStringInfoString(out, "\"/><path class=\"previous\" d=\"");
		draw_steps(out, series->previous, series->previous_points, top, "M0 ");
	}
	appendStringInfoString(out, "\"/>");
}

void
chart_draw(StringInfo out, const Charts *charts, const char *caption, const char *unit,
		   const Series *series)
{
	double top = top_of(series, charts->points->count);

	unit = html_text(unit);
	appendStringInfo(out,
					 "<figure><figcaption>%s <small>(use in %s)</small></figcaption>"
					 "<div class=\"plot\"><div><span>%s</span><span>%s</span><span>0</span></div>",
					 caption, unit, number_words(top), number_words(top / 2));
	draw_plot(out, charts->points, series, top);
	for (int i = 0; i < charts->points->count; i++)
	{
		appendStringInfo(out, "<rect x=\"%d\" width=\"1\" height=\"%d\">", i, HEIGHT);
		appendStringInfo(out, "<title>%s: %s %s, of %s pledged", charts->times[i],
						 number_words(series->used[i]), unit, number_words(series->pledged[i]));
		if (i < series->previous_points)
			appendStringInfo(out, "; previously %s", number_words(series->previous[i]));
		appendStringInfoString(out, "</title></rect>");
	}
	appendStringInfo(out, "</svg><svg>%s</svg></div></figure>\n", charts->axis);
}

void
chart_sketch(StringInfo out, const Charts *charts, const char *unit, const Series *series, int most)
{
	const Points *fine = charts->points;
	int group = (fine->count + most - 1) / most;
	Points points = {(fine->count + group - 1) / group};
	Series averages = {0};

	for (int i = 0; i <= points.count; i++)
		points.edges[i] = fine->edges[Min(i * group, fine->count)];
	for (int i = 0; i < fine->count; i++)
	{
		int point = i / group;
		double part = seconds_between(fine->edges[i], fine->edges[i + 1]) /
					  seconds_between(points.edges[point], points.edges[point + 1]);

		averages.used[point] += part * series->used[i];
		averages.pledged[point] += part * series->pledged[i];
	}

	double top = top_of(&averages, points.count);

	appendStringInfo(out, "<figure>0 to %s %s", number_words(top), html_text(unit));
	draw_plot(out, &points, &averages, top);
	appendStringInfo(out, "</svg><svg><use href=\"#%s\"/></svg></figure>", charts->axis_id);
}
