/* A comparison of policies on a count of processors. */
#include "page/schedule_pages.h"

#include "page/table.h"
#include "page/words.h"

/* Waits are counted in bands, which end at these seconds. */
#define BANDS 5

/* A change of less than this is none. */
#define SAME_WAIT 0.005

static const int64 band_ends[BANDS] = {60, SECS_PER_HOUR, 6 * SECS_PER_HOUR, SECS_PER_DAY, NEVER};
static const char *const band_names[BANDS] = {"up to a minute", "up to an hour", "up to 6 hours",
											  "up to a day", "longer"};

typedef struct PolicyResult
{
	const char *name;
	ScheduleSummary summary;
	double bands[BANDS]; /* fractions of the jobs that started */
} PolicyResult;

typedef struct Comparison
{
	PolicyResult *results;
	int count;
	const PolicyResult *base; /* easy, or else the first */
	const PolicyResult *best;
	double longest; /* of the mean waits */
} Comparison;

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

static Comparison
compare(const Workload *workload, int64 cpus, Strings policies, const ShareTree *tree)
{
	PolicyResult *results = new_array(PolicyResult, policies.count + 1);
	Comparison comparison = {results, policies.count, results, results};

	for (int i = 0; i < policies.count; i++)
	{
		results[i] = measure(workload, cpus, policies.items[i], tree);
		if (strcmp(results[i].name, "easy") == 0)
			comparison.base = &results[i];
		if (results[i].summary.mean_wait < comparison.best->summary.mean_wait)
			comparison.best = &results[i];
		comparison.longest = fmax(comparison.longest, results[i].summary.mean_wait);
	}
	return comparison;
}

bool
is_shorter(double wait, double base)
{
	return base - wait > SAME_WAIT * base;
}

const char *
change_words(double wait, double base)
{
	if (isnan(wait) || isnan(base))
		return "";
	if (fabs(wait - base) <= SAME_WAIT * base)
		return "the same";
	if (base == 0)
		return "longer";
	return psprintf("%s %s", percent_words(fabs(wait / base - 1)),
					wait > base ? "longer" : "shorter");
}

Gauge
wait_gauge(double wait, double base, double longest)
{
	Gauge gauge = {change_words(wait, base), NULL, "c2", longest > 0 ? wait / longest : 0};

	if (fabs(wait - base) > SAME_WAIT * base)
		gauge.colour = wait > base ? "c4" : "c0";
	return gauge;
}

static void
say_best(const Comparison *comparison, Sentences *summary)
{
	const PolicyResult *base = comparison->base, *best = comparison->best;

	say(summary, "Under %s the mean wait is %s.", base->name,
		seconds_words(base->summary.mean_wait));
	if (is_shorter(best->summary.mean_wait, base->summary.mean_wait))
		say(summary, "It is shortest under %s: %s, which is %s.", best->name,
			seconds_words(best->summary.mean_wait),
			change_words(best->summary.mean_wait, base->summary.mean_wait));
	else if (comparison->count > 1)
		say(summary, "No other policy makes it shorter.");
}

static void
write_figures(StringInfo out, const Comparison *comparison)
{
	Table *table = table_new(NULL);
	double base = comparison->base->summary.mean_wait;

	html_heading(
		out, NULL, "Waits",
		"Slowdown is a job's wait and runtime over its runtime. Busy is the part of the processors in use.");
	for (const PolicyResult *each = comparison->results;
		 each < comparison->results + comparison->count; each++)
	{
		Gauge gauge = wait_gauge(each->summary.mean_wait, base, comparison->longest);

		if (each == comparison->base)
			gauge.text = "the baseline";
		table_row(table, NULL);
		table_name(table, "Policy", each->name, 0, NULL, NULL);
		table_seconds(table, "Mean", each->summary.mean_wait);
		table_seconds(table, "95% within", each->summary.p95_wait);
		table_seconds(table, "Longest", each->summary.max_wait);
		table_figure(table, "Slowdown", number_words(each->summary.bounded_slowdown));
		table_figure(table, "Busy", percent_words(each->summary.utilization));
		table_gauge(table, psprintf("Mean against %s", comparison->base->name), gauge);
	}
	table_write(out, table);
}

static void
write_bands(StringInfo out, const Comparison *comparison)
{
	Table *table = table_new(NULL);

	html_heading(out, NULL, "How long jobs wait", NULL);
	html_key(out, band_names, BANDS);
	for (const PolicyResult *each = comparison->results;
		 each < comparison->results + comparison->count; each++)
	{
		table_row(table, "leaf");
		table_name(table, "Policy", each->name, 0, NULL, NULL);
		table_figure(table, "Within a minute", percent_words(each->bands[0]));
		table_figure(table, "Over a day", percent_words(each->bands[BANDS - 1]));
		table_bands(table, "Jobs by their wait", each->bands, band_names, BANDS);
	}
	table_write(out, table);
}

void
replay_page_write(StringInfo out, const Frame *frame, const Workload *workload, int64 cpus,
				  Strings policies, const ShareTree *tree)
{
	Comparison comparison = compare(workload, cpus, policies, tree);
	int64 unstarted = comparison.results[0].summary.unstarted;
	bool has_waits = comparison.count > 0 && unstarted < workload->count;
	Sentences summary = {0}, origin = {0};

	say(&summary, "This is a replay of %s on %s%s.", count_words(workload->count, "job"),
		count_words((double) cpus, "processor"), tree ? ", in fair-share order" : "");
	if (unstarted > 0)
		say(&summary, "Too wide to start: %s.", count_words((double) unstarted, "job"));
	if (has_waits)
		say_best(&comparison, &summary);
	if (workload->count > 0)
		frame_say_submitted(frame,
							(Period){workload->jobs[0].submitted * USECS_PER_SEC,
									 workload->jobs[workload->count - 1].submitted * USECS_PER_SEC},
							&origin);
	frame_say_origin(frame, &origin);
	page_begin(out, frame, &summary, &origin);
	if (has_waits)
	{
		write_figures(out, &comparison);
		write_bands(out, &comparison);
	}
	page_end(out, frame);
}
