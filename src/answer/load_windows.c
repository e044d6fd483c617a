/* What time a load's jobs are of, and where that lies among the windows that the table has. */
#include "answer/load.h"

#include "access/xact.h"

#include "answer/input/loaded_site.h"
#include "job/charge.h"
#include "job/stage.h"
#include "job/steps.h"
#include "time/period.h"

/* An export's window reaches beyond its first end and its last start by this many of its mean lulls, at most. */
#define LULLS_BEYOND 10

JobWindows
kept_windows(const UserTable *jobs)
{
	const UserTable *table = user_table_beside(jobs, SITE_SUFFIX);
	TextFile file = table ? loaded_site_file(table, FILE_WINDOW) : (TextFile){0};

	return windows_read(&file);
}

/* A start that is only expected, or a slip in a date, must not put all later loads before a gap. */
static void
note_runs(PackedJobs *rows, void *state)
{
	RunsExtent *extent = state;

	for (int i = 0; i < rows->count; i++)
	{
		if (is_packed_step(rows->items[i]))
			continue;

		JobRecord job = job_unpack(rows->items[i]);

		CHECK_FOR_INTERRUPTS();
		if (job.started > GetCurrentTransactionStartTimestamp() || job_has_only_estimates(&job) ||
			never_started(job.started, job.ended))
			continue;
		if (job_ends_after(&job, job.started, NULL))
			job = job_so_far(&job, job.started);

		TimestampTz seen = job.ended != NO_TIME ? job.ended : job.started + Max(job.elapsed, 0);

		*extent = (RunsExtent){extent->runs + 1, Min(extent->first_start, job.started),
							   Max(extent->last_start, job.started), Min(extent->first_end, seen),
							   Max(extent->last_end, seen)};
	}
}

/* An export has the jobs that ran in its window, and long ones reach far out of that. Returns false if none ran. */
static bool
guess_window(Pile *pile, JobWindow *window)
{
	RunsExtent extent = {0, DT_NOEND, DT_NOBEGIN, DT_NOEND, DT_NOBEGIN};

	pile_visit(pile, note_runs, &extent);
	if (extent.runs == 0)
		return false;

	int64 beyond = LULLS_BEYOND * ((extent.last_end - extent.first_start) / extent.runs);
	TimestampTz start = Min(extent.first_end, extent.last_start) - beyond;
	TimestampTz end = Max(extent.first_end, extent.last_start) + beyond;

	*window = (JobWindow){{Max(start, extent.first_start), .is_guess = true},
						  {Min(end, extent.last_end), .is_guess = true}};
	return true;
}

static TimestampTz
extreme_end(const UserTable *jobs, const char *aggregate)
{
	return store_time(psprintf("SELECT pg_catalog.%s(" JOB_UNTIL ") FROM %s t WHERE " JOB_UNTIL
							   " OPERATOR(pg_catalog.<) 'infinity'",
							   aggregate, jobs->sql));
}

/* Of the jobs that a table had before its first window, from any scheduler. */
static JobWindows
guess_table_windows(const Question *question, const UserTable *jobs)
{
	TimestampTz first_end = extreme_end(jobs, "min");
	TimestampTz latest = Max(extreme_end(jobs, "max"), jobs_reach(question, jobs).latest);
	JobWindows windows = {0};

	if (!TIMESTAMP_NOT_FINITE(first_end))
		*vector_push(windows) =
			(JobWindow){{first_end, .is_guess = true}, {latest, .is_guess = true}};
	return windows;
}

/* With a caveat if it begins a moment after the last window, which it then joins. */
static bool
leaves_seam(Question *question, const UserTable *jobs, JobWindows before, WindowEdge start)
{
	if (before.count == 0)
		return false;

	WindowEdge end = before.items[before.count - 1].end;

	if (end.is_guess || start.time <= end.time)
		return false;
	caveat(
		question,
		"%s lacks the jobs from %s to %s, which is too short to count as a gap. Let snapshots overlap.",
		jobs->name, pstrdup(timestamptz_to_str(end.time)), pstrdup(timestamptz_to_str(start.time)));
	return true;
}

LoadedTime
find_loaded_time(Question *question, const UserTable *jobs, Period wanted)
{
	JobWindows own = windows_read(file_of(question, FILE_WINDOW));
	LoadedTime loaded = {kept_windows(jobs)};
	JobWindow added;
	TimestampTz latest;

	if (own.count > 0)
		added = own.items[own.count - 1];
	else if (loaded.windows.count == 0 || !guess_window(question->files->pile, &added))
		return loaded;
	if (own.count > 0 && past_stops_early(question, &latest))
		added.end = (WindowEdge){Max(latest, added.start.time), .is_guess = true};
	added.start.time = Max(added.start.time, wanted.start);
	added.end.time = Min(added.end.time, wanted.end);
	if (added.start.time > added.end.time)
		return loaded;

	JobWindows before =
		loaded.windows.count > 0 ? loaded.windows : guess_table_windows(question, jobs);

	loaded.windows = windows_with(before, added);

	JobWindow last = loaded.windows.items[loaded.windows.count - 1];
	bool stands_apart = loaded.windows.count > Max(before.count, 1);

	loaded.is_before_gap = added.end.time < last.start.time;
	loaded.is_after_gap = own.count > 0 && !loaded.is_before_gap &&
						  (stands_apart || leaves_seam(question, jobs, before, added.start));
	if (stands_apart || loaded.is_before_gap)
		caveat(question, "the jobs of %s have a gap: %s. Load them to close it.", jobs->name,
			   gap_between(loaded.windows,
						   (Period){loaded.is_before_gap ? added.end.time : added.start.time - 1,
									DT_NOEND}));
	return loaded;
}
