#include "sim/nodes/arrivals.h"

#include "sim/nodes/chance.h"

#define WEEK (7 * SECS_PER_DAY)
#define WEEKS_COPIED 8

/* So that two draws from one week differ. */
#define MOST_JITTER (2 * SECS_PER_HOUR)

/* So that a draw costs no more on a busy site than on a quiet one. */
#define MOST_ARRIVALS 1000

TimestampTz
known_past_begins(const ScheduleJobs *set, TimestampTz now)
{
	TimestampTz first_end = now;

	for (int i = 0; i < set->count && set->jobs[i].submitted < first_end; i++)
		if (set->jobs[i].started != NO_TIME)
			first_end = Min(first_end, Max(set->jobs[i].ended, set->jobs[i].submitted));
	return first_end;
}

/* Whole weeks keep the weekday, and whole days the hour. A shorter past is copied as it is. */
static int64
draw_lag(const Site *site, uint64 key)
{
	int64 past = -site_second_after(site, known_past_begins(site->set->stored, site->origin));
	int64 unit = past >= WEEK ? WEEK : SECS_PER_DAY, units = Min(past / unit, WEEKS_COPIED);

	if (units == 0)
		return past;
	return unit * (1 + (int64) (chance(key, 1) * (double) units)) +
		   (int64) ((2 * chance(key, 2) - 1) * MOST_JITTER);
}

/* Those that have started, and those that wait and are not held. */
static bool
is_worth_copying(const Site *site, const StoredJob *job)
{
	if (job->started <= site->origin)
		return true;
	return stored_is_waiting(site->set, job, site->origin) && !stored_details(site->set, job)->held;
}

int64
arrivals_submit(Run *run, const Runtimes *runtimes, int number, uint64 key)
{
	const Site *site = run->site;
	const ScheduleJobs *set = site->set->stored;
	int64 lag = draw_lag(site, key);
	int end = stored_count_until(set, site->origin), last_number = number + MOST_ARRIVALS;

	for (int i = stored_count_until(set, site_time(site, -lag)); i < end && !run->engine.stopped;
		 i++)
	{
		const StoredJob *past = &set->jobs[i];
		int64 submitted = site_second_after(site, past->submitted) + lag;

		if (number == last_number)
			return submitted;
		if (!is_worth_copying(site, past))
			continue;

		NodeJob *job = palloc(sizeof(NodeJob));

		*job = node_job_new(site, past, number++, submitted);
		job->id = "";
		if (past->ended <= site->origin)
			job->job.runtime = stored_runtime(past);
		else
			job->job.runtime = runtimes_draw(runtimes, job, 0, key);
		engine_submit(&run->engine, &job->job);
	}
	return lag;
}
