/* Which of the options gives the jobs, and of what time. */
#ifndef FAIRSHARE_CLI_SOURCES_H
#define FAIRSHARE_CLI_SOURCES_H

#include "site.h"

/* How far back a live Slurm or a table is read without --period. */
#define DEFAULT_PERIOD "30d"

/* Which jobs a site is asked for. Users' files have what they have. */
typedef enum JobsWanted
{
	PRESENT_JOBS = 1 << 0,
	PAST_JOBS = 1 << 1,
} JobsWanted;

/* Check that the files can be read, before anything slow is done. */
extern void sources_check(void);

/* Have sacct asked from this time on, if the period begins later. */
extern void sources_reach_back(int64 epoch);

/* Once the session is open. Returns the number of files. */
extern int sources_choose(JobsWanted wanted);
extern Input *source_open(int number);

/* That of --period; or else all of files and snapshots, and DEFAULT_PERIOD of the rest. */
extern const char *period_wanted(void);

/* What a period means, in whole seconds. That of all jobs lasts until the site's present. */
extern Window period_window(const char *period);

/* Bind $covered to the time of which all jobs were asked for. Returns false if that is not known. */
extern bool bind_covered(void);

/* After that: warn if $during reaches beyond it. */
extern void warn_if_not_covered(const char *period);

/* Bind $period and $during, with that warning. All jobs are those of the time that is covered. */
extern void bind_known_period(const char *period);

#endif
