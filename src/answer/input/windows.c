#include "answer/input/windows.h"

#include "answer/input/jobs.h"
#include "read/lines.h"

#define GUESS_MARK "~"

/* No job may start or end for so long where one export follows another. */
#define LONGEST_LULL (3 * USECS_PER_DAY)

/* Snapshots of a day each lie seconds apart, since cron is not punctual. That must not cut a month into days. */
#define LONGEST_SEAM (5 * USECS_PER_MINUTE)

/* With fewer jobs than this, a cluster may well be idle for long. */
#define MANY_JOBS 100

static bool
take_edge(Span *rest, WindowEdge *edge)
{
	Span word = take_word(rest);
	int64 epoch;

	edge->is_guess = span_skip(&word, GUESS_MARK);
	return span_to_integer(word, &epoch) && time_from_epoch((double) epoch, &edge->time);
}

JobWindows
windows_read(const TextFile *file)
{
	JobWindows windows = {0};
	TimestampTz before = DT_NOBEGIN;

	if (file == NULL || file->name == NULL)
		return windows;

	Span rest = {file->content.data, file->content.len};

	do
	{
		JobWindow *window = vector_push(windows);

		CHECK_FOR_INTERRUPTS();
		if (!take_edge(&rest, &window->start) || !take_edge(&rest, &window->end) ||
			window->start.time < before || window->end.time < window->start.time)
			refuse(
				"%s: it should hold a start and an end in seconds since 1970, as date +%%s prints them",
				file->name);
		before = window->end.time;
	} while (span_trim(rest).length > 0);
	return windows;
}

static const char *
edge_text(WindowEdge edge)
{
	return psprintf("%s" INT64_FORMAT, edge.is_guess ? GUESS_MARK : "",
					(int64) timestamptz_to_time_t(edge.time));
}

Span
windows_text(JobWindows windows)
{
	StringInfoData text;

	initStringInfo(&text);
	for (int i = 0; i < windows.count; i++)
		appendStringInfo(&text, "%s %s\n", edge_text(windows.items[i].start),
						 edge_text(windows.items[i].end));
	return (Span){text.data, text.len};
}

static bool
lies_apart_before(JobWindow earlier, JobWindow later)
{
	bool has_guess = earlier.end.is_guess || later.start.is_guess;

	return earlier.end.time + (has_guess ? LONGEST_LULL : LONGEST_SEAM) < later.start.time;
}

/* Of two edges at one time, the sure one holds. */
static JobWindow
joined(JobWindow a, JobWindow b)
{
	if (b.start.time < a.start.time || (b.start.time == a.start.time && a.start.is_guess))
		a.start = b.start;
	if (b.end.time > a.end.time || (b.end.time == a.end.time && a.end.is_guess))
		a.end = b.end;
	return a;
}

JobWindows
windows_with(JobWindows windows, JobWindow added)
{
	JobWindows result = {0};
	int next = 0;

	for (; next < windows.count && lies_apart_before(windows.items[next], added); next++)
		*vector_push(result) = windows.items[next];
	for (; next < windows.count && !lies_apart_before(added, windows.items[next]); next++)
		added = joined(added, windows.items[next]);
	*vector_push(result) = added;
	for (; next < windows.count; next++)
		*vector_push(result) = windows.items[next];
	return result;
}

/* For a window outside the period it is negative: the time between them. */
static double
seconds_shared(JobWindow window, Period period)
{
	return seconds_between(Max(window.start.time, period.start), Min(window.end.time, period.end));
}

Period
window_known(const Question *question, Period period)
{
	JobWindows windows = windows_read(file_of(question, FILE_WINDOW));
	int best = 0;

	if (windows.count == 0)
		return ALL_TIME;
	for (int i = 1; i < windows.count; i++)
		if (seconds_shared(windows.items[i], period) >= seconds_shared(windows.items[best], period))
			best = i;

	JobWindow window = windows.items[best];

	return (Period){best == 0 && window.start.is_guess ? DT_NOBEGIN : window.start.time,
					best == windows.count - 1 && window.end.is_guess ? DT_NOEND : window.end.time};
}

const char *
gap_between(JobWindows windows, Period period)
{
	for (int i = 1; i < windows.count; i++)
	{
		Period gap = {windows.items[i - 1].end.time, windows.items[i].start.time};

		if (!period_is_empty(period_overlap(gap, period)))
			return psprintf("those from %s to %s are missing",
							pstrdup(timestamptz_to_str(gap.start)),
							pstrdup(timestamptz_to_str(gap.end)));
	}
	return NULL;
}

/* Running jobs are counted a moment past the present, until Slurm answered. That is no gap. */
const char *
window_gap(const Question *question, Period period)
{
	JobWindows windows = windows_read(file_of(question, FILE_WINDOW));

	if (windows.count == 0)
		return NULL;

	WindowEdge first = windows.items[0].start, last = windows.items[windows.count - 1].end;
	const char *between = gap_between(windows, period);

	if (between)
		return between;
	if (!first.is_guess && Max(period.start, SetEpochTimestamp()) < first.time)
		return psprintf("they are known only from %s", timestamptz_to_str(first.time));
	if (!last.is_guess && Min(period.end, question->now) > last.time)
		return psprintf("they are known only until %s", timestamptz_to_str(last.time));
	return NULL;
}

/* A snapshot's sacct.psv, if it has been read; or NULL. */
static const JobInput *
snapshot_past(const Question *question)
{
	if (!option_given(question, OPTION_SITE) || !(question->files->asked & FILE_BIT(FILE_PAST)))
		return NULL;
	return pile_inputs(question->files->pile).items;
}

bool
past_stops_early(const Question *question, TimestampTz *latest)
{
	const JobInput *past = snapshot_past(question);

	if (past == NULL || past->jobs < MANY_JOBS)
		return false;
	*latest = Max(past->signs.latest, past->signs.ended_runs.end);
	return *latest + LONG_SILENCE <
		   Min(window_known(question, ALL_TIME).end, question->needs.window.end);
}

/* sacct ends every line. */
void
check_past_is_whole(Question *question)
{
	const JobInput *past = snapshot_past(question);
	TimestampTz latest;

	if (past == NULL)
		return;
	if (question->files->past_stops_in_line)
		refuse("%s is cut short, since its last line has no end", past->name);
	if (past_stops_early(question, &latest))
		caveat(question, "%s tells of no job after %s. Is it cut short?", past->name,
			   timestamptz_to_str(latest));
}
