/* The plan and the forecast for the waiting jobs, which queue and why both tell. */
#ifndef FAIRSHARE_CLI_PLAN_H
#define FAIRSHARE_CLI_PLAN_H

#include "scheduling.h"

/* After scheduling_bind_jobs. Later warnings of the server's would be repeats, and are not shown. */
extern void plan_bind(void);

/* After that. It runs the scheduler many times, and until then its columns are NULL. */
extern void plan_add_forecast(void);

/* For FROM: the columns of schedule_plan and of schedule_forecast. */
#define PLAN                                                                                       \
	"json_to_recordset($plan) p (job_id text, share text, partition text, ordinal bigint,"         \
	"    priority bigint, starts_now boolean, planned_start timestamptz, planned_end timestamptz," \
	"    nodes text[], reason text, detail text, p10 timestamptz, p50 timestamptz,"                \
	"    p90 timestamptz, basis text)"

/* Of a job_id that names a task, or a list of tasks: the id of their array. */
#define ARRAY_ID "regexp_replace(job_id, '_(\\d+|\\[.*)$', '')"

/* For to_char: a time for people, without the session's zone and with it. */
#define MINUTE "'YYYY-MM-DD HH24:MI'"
#define ZONED "'YYYY-MM-DD HH24:MI TZ'"

#endif
