/*
 * The time of which a site has all jobs. Slurm and a snapshot have one window. A loaded table has several if its
 * loads left gaps, and then an answer about a period counts only one of them.
 */
#ifndef FAIRSHARE_ANSWER_WINDOWS_H
#define FAIRSHARE_ANSWER_WINDOWS_H

#include "answer/input/files.h"

/* After so long without a start or an end, the input is probably old, or cut short. */
#define LONG_SILENCE (7 * USECS_PER_DAY)

/* Where nothing says what time an export is of, its jobs give a guess. */
typedef struct WindowEdge
{
	TimestampTz time;
	bool is_guess;
} WindowEdge;

typedef struct JobWindow
{
	WindowEdge start;
	WindowEdge end;
} JobWindow;

/* In order of time, with a gap after each but the last. */
typedef VECTOR(JobWindow) JobWindows;

/* A line has a start and an end in seconds since 1970, each after a ~ if it is a guess. No file has no windows. */
extern JobWindows windows_read(const TextFile *file);
extern Span windows_text(JobWindows windows);

/* With one more, which joins those that it meets, or nearly. */
extern JobWindows windows_with(JobWindows windows, JobWindow added);

/*
 * The window that has the most of a period, or else the nearest. The first start and the last end are infinite
 * if they are guesses, and so are both if nothing tells.
 */
extern Period window_known(const Question *question, Period period);

/* If not, only the jobs can hint at what they cover. */
static inline bool
window_is_sure(Period window)
{
	return window.start != DT_NOBEGIN && window.end != DT_NOEND;
}

/* A clause on the first jobs of a period that are known to be missing; or NULL. */
extern const char *window_gap(const Question *question, Period period);

/* The same, but only of those between two windows. */
extern const char *gap_between(JobWindows windows, Period period);

/* Whether the `latest` that a snapshot's sacct.psv tells of is long before the end of its window. */
extern bool past_stops_early(const Question *question, TimestampTz *latest);

/* Once a snapshot's window has come: it must not vouch for a copy of sacct.psv that has lost its end. */
extern void check_past_is_whole(Question *question);

#endif
