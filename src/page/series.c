/* Each share's use and pledge over time, in as many points as a chart has. */
#include "page/figures.h"

#include "page/previous.h"
#include "time/timeline.h"

/* A huge tree gets fewer points, so that lines times points stays below this. */
#define MOST_VALUES 8000000

static double
point_seconds(const Points *points, int point)
{
	return seconds_between(points->edges[point], points->edges[point + 1]);
}

/* `firsts` has the timeline's first bucket of each point, and then the count of buckets. */
static void
add_share(const Points *points, const int *firsts, ShareSteps *steps, double *rates)
{
	ExactSum amount = {0};
	int point = 0;

	CHECK_FOR_INTERRUPTS();
	while (steps->bucket < steps->buckets)
	{
		int bucket = steps->bucket;

		steps_advance(steps, &amount);

		double each = exact_quotient(&amount, USECS_PER_SEC);

		while (bucket < steps->bucket)
		{
			while (bucket >= firsts[point + 1])
				point++;

			int end = Min(firsts[point + 1], steps->bucket);

			rates[point] += each / point_seconds(points, point) * (end - bucket);
			bucket = end;
		}
	}
	exact_clear(&amount);
}

static void
measure_timeline(const Figures *figures, PageTally *tally, const int *firsts)
{
	Timeline timeline = timeline_open(tally->resource->timeline);
	size_t count = figures->points.count;

	for (ShareSteps *steps = timeline.shares; steps < timeline.shares + timeline.count; steps++)
		add_share(&figures->points, firsts, steps,
				  tally->used_over_time + count * ledger_line(figures->ledger, steps->share));

	/* Children come after their parents, so this adds up the tree. */
	for (int line = ledger_lines(figures->ledger) - 1; line >= 0; line--)
	{
		int parent = ledger_parent(figures->ledger, line);
		double *above =
			parent == NO_SHARE ? tally->whole_over_time : tally->used_over_time + count * parent;

		for (size_t point = 0; point < count; point++)
			above[point] += tally->used_over_time[count * line + point];
	}
	for (size_t point = 0; point < count && !isnan(tally->resource->capacity); point++)
		tally->whole_over_time[point] = tally->resource->capacity;
}

static int
point_at(const Figures *figures, TimestampTz time)
{
	const Points *points = &figures->points;
	Buckets stretches = {figures->subject->period, .count = points->count, .edges = points->edges};

	return bucket_search(&stretches, time);
}

static void
read_history(const Figures *figures, PageTally *tally)
{
	const Points *points = &figures->points;
	size_t lines = ledger_lines(figures->ledger);

	tally->pledged_over_time = new_array(double, lines * points->count);
	for (int i = 0; i < tally->resource->history.count; i++)
	{
		const HistoryRow *row = &tally->resource->history.items[i];
		int point = point_at(figures, row->bucket);
		size_t place = (size_t) points->count * figures_line(figures, row->name) + point;

		tally->used_over_time[place] += row->used / point_seconds(points, point);
		tally->pledged_over_time[place] += row->pledged / point_seconds(points, point);
	}
}

/* The period that is compared is laid over the other from its start, bucket for bucket. */
static void
read_previous(Figures *figures, PageTally *tally)
{
	const Points *points = &figures->points;
	const Buckets *compared = &figures->subject->compared_buckets;
	Buckets own = figures->subject->uncut;
	int count = Min(own.count, compared->count);
	int *point_of = new_array(int, count); /* by bucket */
	double seconds[MAX_POINTS] = {0};

	for (int bucket = 0; bucket < count; bucket++)
	{
		point_of[bucket] = point_at(figures, bucket_edge(&own, bucket));
		seconds[point_of[bucket]] += (double) bucket_length(compared, bucket) / USECS_PER_SEC;
		figures->previous_points = point_of[bucket] + 1;
	}
	tally->previous_over_time =
		new_array(double, (size_t) ledger_lines(figures->ledger) * points->count);
	for (int i = 0; i < tally->resource->previous_history.count; i++)
	{
		const HistoryRow *row = &tally->resource->previous_history.items[i];
		int line = line_named(figures->ledger, row->name);
		int point = point_of[bucket_at(compared, row->bucket)];

		if (line >= 0)
			tally->previous_over_time[(size_t) points->count * line + point] +=
				row->used / seconds[point];
	}
}

/* A chart draws its points equally wide, so they pass over a timeline's cuts. */
static void
choose_points(Points *points, int *firsts, const PageSubject *subject, int most)
{
	const Buckets *buckets = &subject->buckets;
	Buckets even = subject->uncut;
	int group = (even.count + most - 1) / most;

	for (int i = 0; i < even.count; i += group)
	{
		int first = bucket_at(buckets, bucket_edge(&even, i));

		if (points->count == 0 || first > firsts[points->count - 1])
			firsts[points->count++] = first;
	}
	firsts[points->count] = buckets->count;
	for (int i = 0; i <= points->count; i++)
		points->edges[i] = bucket_edge(buckets, firsts[i]);
}

void
series_measure(Figures *figures)
{
	const PageSubject *subject = figures->subject;
	Points *points = &figures->points;
	size_t lines = ledger_lines(figures->ledger);

	if (subject->buckets.count == 0)
		return;

	size_t room = MOST_VALUES / Max(lines * subject->count, 1);
	int firsts[MAX_POINTS + 1] = {0};

	choose_points(points, firsts, subject, (int) Max(Min(room, MAX_POINTS), 1));
	for (PageTally *tally = figures->tallies; tally < figures->tallies + subject->count; tally++)
	{
		tally->used_over_time = new_array(double, lines * points->count);
		if (tally->resource->has_history)
			read_history(figures, tally);
		else
			measure_timeline(figures, tally, firsts);
		if (subject_shows_previous(subject))
			read_previous(figures, tally);
	}
}

Series
series_of(const Figures *figures, const PageTally *tally, int line)
{
	size_t first = (size_t) figures->points.count * line;
	Series series = {.previous_points = figures->previous_points};

	for (int i = 0; i < series.previous_points; i++)
		series.previous[i] = tally->previous_over_time[first + i];
	for (int i = 0; i < figures->points.count; i++)
	{
		series.used[i] = tally->used_over_time[first + i];
		if (tally->pledged_over_time)
			series.pledged[i] = tally->pledged_over_time[first + i];
		else
			series.pledged[i] = ledger_pledge(figures->ledger, line, tally->whole_over_time[i]);
	}
	return series;
}
