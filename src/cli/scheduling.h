/* The nodes, jobs, usage and settings, as the extension's schedule_ functions take them. */
#ifndef FAIRSHARE_CLI_SCHEDULING_H
#define FAIRSHARE_CLI_SCHEDULING_H

#include "inputs.h"

/* Those of schedule_plan and its kin. */
#define MOMENT "$pool, $jobs, $now, $tree, $usage, $options"

#define JOBS_AGGREGATE                                                                             \
	"schedule_jobs_agg(job_id, share, owner, submitted, started, ended, time_limit, request, details)"

/* What a table has in columns, and a reader in details. */
#define JOB_DETAILS                                                                                                           \
	"jsonb_strip_nulls(jsonb_build_object('partitions', string_to_array(nullif(partition, ''), ','), 'qos', nullif(qos, '')," \
	"                                     'eligible', CASE WHEN isfinite(eligible) THEN eligible END)) || coalesce(details, '{}')"

/*
 * Open all inputs, and bind $pool, $tree, $usage and $options. The tree and the usage may be NULL.
 * jobs.query may then be narrowed.
 */
extern void scheduling_open(JobsWanted wanted);

/* The part of that which follows inputs_open. */
extern void scheduling_open_nodes(void);

/* Bind $jobs to those of jobs.query. Whatever is left out or assumed gets a warning. */
extern void scheduling_bind_jobs(void);

/*
 * For a scan: jobs.query with the arguments of schedule_jobs_agg under their names, and status, id
 * and line. `stage` is waiting, started, suspended or finished; NULL if the status does not tell.
 */
extern const char *scheduling_rows(void);

#endif
