#include "page/replay_page.h"

/* Waits are counted in bands, which end at these seconds. */
#define BANDS 5

#define BAR_SPAN 2

static const int64 band_ends[BANDS] = {60, SECS_PER_HOUR, 6 * SECS_PER_HOUR, SECS_PER_DAY, NEVER};
static const char *const band_names[BANDS] = {"up to a minute", "an hour", "6 hours", "a day",
											  "longer"};

typedef struct PolicyResult
{
	const char *name;
	ScheduleSummary summary;
	double bands[BANDS]; /* fractions of the jobs that started */
} PolicyResult;

static PolicyResult
measure(const Workload *workload, int64 cpus, const char *policy, const ShareTree *tree)
{
	Schedule schedule = replay_run(workload, cpus, policy, NULL, tree);
	PolicyResult result = {policy, schedule_summarize(&schedule)};

	for (int i = 0; i < workload->count; i++)
	{
		int band = 0;

		if (schedule.starts[i] == NEVER)
			continue;
		while (schedule.starts[i] - workload->jobs[i].submitted > band_ends[band])
			band++;
		result.bands[band] += 1.0 / (double) (result.summary.jobs - result.summary.unstarted);
	}
	schedule_free(&schedule);
	return result;
}

static void
write_duration(StringInfo out, double seconds)
{
	double unit = seconds < 120					? 1
				  : seconds < 2 * SECS_PER_HOUR ? 60
				  : seconds < 3 * SECS_PER_DAY	? SECS_PER_HOUR
												: SECS_PER_DAY;

	appendStringInfo(out, "<td>%s&#160;%s</td>", display_amount(seconds / unit).text,
					 unit == 1				 ? "s"
					 : unit == 60			 ? "min"
					 : unit == SECS_PER_HOUR ? "h"
											 : "d");
}

/* The best is darker. Bars end at twice the best, or one bad policy would flatten the rest. */
static void
write_bar(StringInfo out, double value, double best)
{
	page_bar(out,
			 value == best				? "c0"
			 : value <= BAR_SPAN * best ? "c1"
										: "c4",
			 value / (BAR_SPAN * best), NAN);
}

static void
write_figures(StringInfo out, const PolicyResult *results, int count)
{
	double best_wait = INFINITY, best_slowdown = INFINITY;

	for (int i = 0; i < count; i++)
	{
		best_wait = fmin(best_wait, results[i].summary.mean_wait);
		best_slowdown = fmin(best_slowdown, results[i].summary.bounded_slowdown);
	}
	appendStringInfoString(
		out,
		"<h2>Waits</h2>\n<p>Shorter is better; an orange bar is over twice the best. Slowdown is a job's wait and runtime over its runtime.</p>\n"
		"<div class=\"scroll\"><table>\n<thead><tr><th>Policy</th><th>Mean wait</th><th></th><th>Slowdown</th><th></th>"
		"<th>95%</th><th>Longest</th><th>Busy</th></tr></thead>\n<tbody>\n");
	for (int i = 0; i < count; i++)
	{
		const ScheduleSummary *summary = &results[i].summary;

		appendStringInfo(out, "<tr><td>%s</td>", results[i].name);
		write_duration(out, summary->mean_wait);
		write_bar(out, summary->mean_wait, best_wait);
		appendStringInfo(out, "<td>%s</td>", display_amount(summary->bounded_slowdown).text);
		write_bar(out, summary->bounded_slowdown, best_slowdown);
		write_duration(out, summary->p95_wait);
		write_duration(out, summary->max_wait);
		appendStringInfo(out, "<td>%s</td></tr>\n", display_percent(summary->utilization).text);
	}
	appendStringInfoString(out, "</tbody>\n</table></div>\n");
}

static void
draw_bands(StringInfo out, const PolicyResult *results, int count)
{
	const int left = 120, width = 880, row = 28;

	appendStringInfo(
		out,
		"<h2>How long jobs wait</h2>\n<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"Jobs by their wait\">\n",
		left + width, count * row);
	for (int i = 0; i < count; i++)
	{
		double x = left;

		appendStringInfo(out, "<text y=\"%d\">%s</text>\n", i * row + 17, results[i].name);
		for (int band = 0; band < BANDS; band++)
		{
			double part = results[i].bands[band];

			appendStringInfo(
				out, "<rect class=\"c%d\" x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\"/>", band,
				x, i * row, part * width, row - 4);
			if (part >= 0.05)
				appendStringInfo(out, "<text x=\"%.1f\" y=\"%d\">%s</text>\n", x + 6, i * row + 17,
								 display_percent(part).text);
			x += part * width;
		}
	}
	appendStringInfoString(out, "</svg>\n");
	page_key(out, band_names, BANDS);
}

void
replay_page_write(StringInfo out, const char *title, const Workload *workload, int64 cpus,
				  Strings policies, const ShareTree *tree)
{
	PolicyResult *results = new_array(PolicyResult, policies.count + 1);

	for (int i = 0; i < policies.count; i++)
		results[i] = measure(workload, cpus, policies.items[i], tree);

	int64 unstarted = results[0].summary.unstarted;

	page_begin(out, title,
			   psprintf("%d jobs replayed on " INT64_FORMAT " processors%s.%s", workload->count,
						cpus, tree ? ", in fair-share order" : "",
						unstarted > 0
							? psprintf(" " INT64_FORMAT " are too wide to start.", unstarted)
							: ""));
	if (unstarted < workload->count)
	{
		write_figures(out, results, policies.count);
		draw_bands(out, results, policies.count);
	}
	page_end(out);
}
