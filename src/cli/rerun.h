/* Finished jobs, and the state from which they are run again, for replay and tune. */
#ifndef FAIRSHARE_CLI_RERUN_H
#define FAIRSHARE_CLI_RERUN_H

#include "inputs.h"

/* End the command unless the jobs tell their submissions and runtimes. */
extern void rerun_check_columns(void);

/* A run that was suspended runs again in one piece: as its first row, which has the time of them all. */
extern void rerun_join_resumed(void);

/* An expression over jobs.query. */
extern const char *rerun_runtime(void);

/* Bind $during; and do that and narrow jobs.query to the jobs that were submitted then. */
extern void rerun_bind_period(void);
extern void rerun_keep_to_period(void);

/* Open the shares, and the jobs with their resources. */
extern void rerun_open(void);

/*
 * Once $pool and $options are bound: bind $jobs, their $count, and their $first and $last
 * submission, and take $options back to that time. Unless `on_nodes`, jobs ask for cpus alone.
 */
extern void rerun_bind_jobs(bool on_nodes);

/* Whether all those jobs have their real starts. One that has none is given its submission. */
extern bool rerun_knows_starts(void);

/* Of the jobs that never start, so many are explained. */
#define EXPLAINED "3"

/* Warn of `count` such jobs, and say what stops those whose ids are in $unstarted. */
extern void rerun_warn_of_unstarted(const char *count, const char *consequence);

#endif
