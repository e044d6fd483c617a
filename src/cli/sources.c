#include "sources.h"

#include "grants.h"
#include "options.h"
#include "query.h"

static SimpleStringList paths;
static const char **path_array;
static SiteFile site_files[2];
static int64 earliest = PG_INT64_MAX;

void
sources_reach_back(int64 epoch)
{
	earliest = epoch;
}

void
sources_check(void)
{
	paths = job_paths();
	if (option_given(OPTION_SITE))
		site_time();
}

const char *
period_wanted(void)
{
	if (option_given(OPTION_PERIOD))
		return option(OPTION_PERIOD);
	if (option_given(OPTION_JOBS) || (site_gives_jobs() && option_given(OPTION_SITE)))
		return "all";
	return DEFAULT_PERIOD;
}

Window
period_window(const char *period)
{
	bind_text("period", "text", period);

	PGresult *ends = query(
		"SELECT coalesce(floor(extract(epoch FROM lower(whole))), 0), ceil(extract(epoch FROM upper(whole))) "
		"FROM usage_period_whole($period, $now) whole");
	Window window = {strtoll(PQgetvalue(ends, 0, 0), NULL, 10), site_time()};

	if (!PQgetisnull(ends, 0, 1))
		window.to = strtoll(PQgetvalue(ends, 0, 1), NULL, 10);
	PQclear(ends);
	return window;
}

static int
choose_paths(void)
{
	int count = 0;

	for (const SimpleStringListCell *path = paths.head; path; path = path->next)
		count++;
	path_array = pg_malloc(count * sizeof(char *));
	count = 0;
	for (const SimpleStringListCell *path = paths.head; path; path = path->next)
		path_array[count++] = path->val;
	return count;
}

/* An answer that reads both the past and the present can do without the other. */
static JobsWanted
jobs_asked_about(void)
{
	if ((command->id & PLANNERS) || (command->id == REPORT && !option_given(OPTION_PERIOD)))
		return PRESENT_JOBS;
	return PAST_JOBS;
}

/* Only the controller knows of held jobs. Its rows come last, as they are the newer. */
int
sources_choose(JobsWanted wanted)
{
	int count = 0;

	if (!site_gives_jobs())
		return choose_paths();

	JobsWanted needed = wanted == (PAST_JOBS | PRESENT_JOBS) ? jobs_asked_about() : wanted;

	if ((wanted & PAST_JOBS) && (site_has(SITE_SACCT) || needed == PAST_JOBS))
	{
		Window window = grants_window(period_window(period_wanted()));

		site_ask_for((Window){Min(window.from, earliest), window.to});
		site_files[count++] = SITE_SACCT;
	}
	if ((wanted & PRESENT_JOBS) && (site_has(SITE_JOBS) || needed == PRESENT_JOBS))
		site_files[count++] = SITE_JOBS;
	return count;
}

Input *
source_open(int number)
{
	return site_gives_jobs() ? site_open(site_files[number]) : input_open(path_array[number]);
}

bool
bind_covered(void)
{
	Window window;

	if (!site_gives_jobs() || !site_covers(&window))
		return false;
	bind_bigint("from", window.from);
	bind_bigint("to", window.to);
	bind_query("covered", "tstzrange",
			   "SELECT tstzrange(to_timestamp($from), to_timestamp($to), '[]')");
	return true;
}

/* Running jobs are counted a moment past the present, until Slurm answered. That is no gap. */
void
warn_if_not_covered(const char *period)
{
	const char *gap =
		query_value("SELECT CASE WHEN lower($during) > $now THEN 'it has not begun'"
					"            WHEN greatest(lower($during), 'epoch') < lower($covered)"
					"            THEN 'they are known only from ' || lower($covered)"
					"            WHEN least(upper($during), $now) > upper($covered)"
					"            THEN 'they are known only until ' || upper($covered) END");

	if (gap)
		pg_log_warning("the jobs do not cover the period %s: %s", period, gap);
}

/* sacct adds the earlier jobs that lasted into its window, but not the others of their time. */
void
bind_known_period(const char *period)
{
	bind_text("period", "text", period);
	bind_query("during", "tstzrange", "SELECT usage_period_whole($period, $now)");
	if (bind_covered())
	{
		if (pg_strcasecmp(period, "all") == 0)
			bind_query("during", "tstzrange", "SELECT $covered");
		warn_if_not_covered(period);
	}
}
