/* The plan and the forecast for the waiting jobs, which queue and why both tell. */
#ifndef FAIRSHARE_CLI_PLAN_H
#define FAIRSHARE_CLI_PLAN_H

#include "scheduling.h"

/* After scheduling_bind_jobs. Later warnings of the server's would be repeats, and are not shown. */
extern void plan_bind(void);

/* For FROM, with an alias: the columns of schedule_plan and of schedule_forecast. */
#define PLAN(alias)                                                                                   \
	"json_to_recordset($plan) " alias                                                                 \
	" (job_id text, share text, partition text, ordinal bigint, priority bigint, starts_now boolean," \
	"  planned_start timestamptz, planned_end timestamptz, nodes text[], reason text, detail text,"   \
	"  p10 timestamptz, p50 timestamptz, p90 timestamptz, basis text)"

/* The id of the array that a task, or a list of tasks, is of. */
#define ARRAY_OF(id) "regexp_replace(" id ", '_(\\d+|\\[.*)$', '')"

/* A time for people, in the session's zone: without the zone, and with it. */
#define MINUTE(time) "to_char(" time ", 'YYYY-MM-DD HH24:MI')"
#define ZONED(time) "to_char(" time ", 'YYYY-MM-DD HH24:MI TZ')"

#endif
