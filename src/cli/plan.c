#include "plan.h"

void
plan_bind(void)
{
	/* With a subject, no warning names another share's job. */
	query_speak_of(option_given(OPTION_UNDER) ? "the queue" : NULL);
	bind_query("plan", "json",
			   "SELECT coalesce(json_agg(p), '[]') FROM schedule_plan(" MOMENT ") p");
	query_speak_of(NULL);
	execute("SET client_min_messages = error");
}

void
plan_add_forecast(void)
{
	bind_query(
		"plan", "json",
		"SELECT coalesce(json_agg(r), '[]') FROM ("
		"    SELECT job_id, share, partition, ordinal, priority, starts_now, planned_start, planned_end, nodes,"
		"           reason, detail, f.p10, f.p50, f.p90, f.basis"
		"    FROM " PLAN " LEFT JOIN (SELECT DISTINCT ON (job_id) * FROM schedule_forecast(" MOMENT
		")) f USING (job_id)) r");
}
