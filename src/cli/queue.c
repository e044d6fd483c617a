/* fairshare queue */
#include "plan.h"

#include "output.h"
#include "pages.h"
#include "print.h"
#include "selection.h"

/*
 * Under a share, a sentence is shown only if it is of a kind that tells nothing of the others: not
 * whose job is ahead or awaited, nor what is used of a limit that others count towards.
 */
#define PRIVATE_DETAIL                                                                                                  \
	"CASE WHEN reason = 'priority'"                                                                                     \
	"     THEN concat_ws(' ', 'It is behind other jobs.', substring(detail FROM '.*[.] (There is .*)'))"                \
	"     WHEN reason = 'dependency' THEN 'It waits for other jobs, or is not eligible yet.'"                           \
	"     WHEN reason <> 'limit' OR substring(detail FROM '^The limit \\S+ of (.*?) is ') = ANY ($members) THEN detail" \
	"     WHEN reason = 'limit' THEN 'It is stopped by a limit of a QOS, or of a share further up.' END"

/* The plan has neither a job's QOS nor its other partitions. A task has those of its array. */
#define CHOSEN_IDS                                                                                                                        \
	"SELECT regexp_replace(job_id, '_\\[.*', '') || CASE WHEN job_id ~ '_\\[' OR (details ->> 'tasks')::bigint > 1 THEN '_*' ELSE '' END" \
	" FROM schedule_jobs_rows($jobs) WHERE (least(started, ended) <= $now) IS NOT TRUE"                                                   \
	" AND ($partition IS NULL OR details -> 'partitions' ?| $partition OR NOT coalesce(details, '{}') ? 'partitions')"                    \
	" AND ($qos IS NULL OR lower(details ->> 'qos') = ANY (lower($qos::text)::text[]))"

static bool
is_filtered(void)
{
	return option_given(OPTION_PARTITION) || option_given(OPTION_QOS);
}

/* Narrow $plan to the rows that are shown. */
static void
choose_rows(void)
{
	if (is_filtered())
		bind_query("plan", "json",
				   "WITH chosen AS MATERIALIZED (" CHOSEN_IDS ") "
				   "SELECT coalesce(json_agg(p), '[]') FROM " PLAN " "
				   "WHERE (job_id IN (TABLE chosen) OR " ARRAY_ID " || '_*' IN (TABLE chosen))"
				   "  AND ($partition IS NULL OR partition IS NOT NULL)");
	if (option_given(OPTION_UNDER))
		bind_query("plan", "json",
				   "SELECT coalesce(json_agg(to_jsonb(p)"
				   "    || jsonb_build_object('detail', " PRIVATE_DETAIL ")), '[]') "
				   "FROM " PLAN " WHERE share = ANY ($members)");
}

static void
print_summary(void)
{
	print_lines(
		"SELECT format('At %s, %s %s%s.', to_char($now, " ZONED "), count(*),"
		"              CASE count(*) WHEN 1 THEN 'job waits' ELSE 'jobs wait' END,"
		"              CASE WHEN count(*) > 0 THEN format(', of which %s can start now', count(*) FILTER (WHERE starts_now)) END) "
		"FROM " PLAN);
	print_lines(
		"SELECT 'Reasons: ' || string_agg(reason || ' ' || jobs, ', ' ORDER BY jobs DESC, reason COLLATE \"C\") || '.' "
		"FROM (SELECT reason, count(*) AS jobs FROM " PLAN
		"      WHERE reason IS NOT NULL GROUP BY 1) r HAVING count(*) > 0");
	print_lines(
		"SELECT 'A planned start holds if all jobs run to their time limits.', CASE WHEN bool_or(basis = 'history')"
		"       THEN 'The forecast is learned from past jobs: 8 in 10 should start between p10 and p90.'"
		"       ELSE 'There are too few past jobs to learn from, so the forecast is only that of the limits.' END "
		"FROM " PLAN " WHERE NOT starts_now HAVING count(planned_start) + count(p50) > 0");
}

/* A time of today needs no date. */
static const char *
short_time(const char *time)
{
	return psprintf(
		"to_char(%1$s, CASE WHEN %1$s::date = $now::date THEN 'HH24:MI'"
		"    WHEN %1$s < $now + '300 days' THEN 'Mon DD HH24:MI' ELSE 'YYYY-MM-DD' END)",
		time);
}

/* Without past jobs to learn from, they would repeat the planned start. */
static const char *
forecast_columns(void)
{
	if (!query_value("SELECT 1 FROM " PLAN " WHERE basis = 'history' LIMIT 1"))
		return "";
	return psprintf("CASE WHEN NOT starts_now THEN %s END AS p10,"
					"CASE WHEN NOT starts_now THEN %s END AS p50,"
					"CASE WHEN NOT starts_now THEN %s END AS p90,",
					short_time("p10"), short_time("p50"), short_time("p90"));
}

static void
print_text(void)
{
	const char *caption = selection_caption();

	if (caption)
		print_sentence(psprintf("Only %s.", caption));
	print_summary();
	if (*query_value("SELECT json_array_length($plan)") == '0')
		return;
	fprintf(output_stream(), "\n");
	print_table(
		NULL,
		psprintf(
			"SELECT job_id AS job, share, partition, priority, reason,"
			"       CASE WHEN starts_now THEN 'now' ELSE %s END AS planned, %s"
			"       array_to_string(nodes[:3], ',') || coalesce(' +' || nullif(greatest(cardinality(nodes) - 3, 0), 0), '') AS nodes "
			"FROM " PLAN " ORDER BY ordinal",
			short_time("planned_start"), forecast_columns()));
	fprintf(output_stream(), "fairshare why JOB tells more of one job.\n");
}

/* The sums come without labels, so that there is a series when nothing waits. */
static void
print_gauges(void)
{
	static const Described none[] = {{NULL}};
	static const Described sums[] = {{"jobs", "Waiting jobs and array tasks."},
									 {"starting_jobs", "Those of them that can start now."},
									 {NULL}};
	static const Described labels[] = {{"reason", "reason"}, {"partition", "partition"}, {NULL}};
	static const Described gauges[] = {
		{"waiting_jobs", "Waiting jobs by their reason, which is none if they can start now."},
		{NULL}};

	print_rows(
		"SELECT count(*) AS jobs, count(*) FILTER (WHERE starts_now) AS starting_jobs FROM " PLAN,
		&(Metrics){"fairshare_queue_", none, sums});
	print_rows(
		"SELECT coalesce(reason, 'none') AS reason, coalesce(partition, '') AS partition, count(*) AS waiting_jobs "
		"FROM " PLAN " GROUP BY 1, 2 ORDER BY 1, 2",
		&(Metrics){"fairshare_queue_", labels, gauges});
}

int
run_queue(void)
{
	if (option_given(OPTION_BACKTEST))
		return run_backtest();
	scheduling_open(PRESENT_JOBS | PAST_JOBS);
	selection_check();
	scheduling_bind_jobs();
	plan_bind();
	if (*query_value("SELECT json_array_length($plan)") == '0')
		jobs_refuse_log("so no job is known to wait");
	if (!format_is("prometheus"))
		plan_add_forecast();
	choose_rows();

	if (format_is("text"))
		print_text();
	else if (format_is("html"))
	{
		bind_frame("Waiting jobs");
		print_lines("SELECT schedule_plan_page(jsonb_agg(p ORDER BY ordinal), $frame) FROM " PLAN);
	}
	else if (format_is("prometheus"))
		print_gauges();
	else
		print_rows(
			psprintf(
				"SELECT job_id, share, partition, priority, starts_now%s, array_to_string(nodes, ',') AS nodes, reason, detail,"
				"       planned_start, p10, p50, p90, basis, planned_end FROM " PLAN
				" ORDER BY ordinal",
				format_is("csv") ? "::text" : ""),
			NULL);
	output_deliver();
	return 0;
}
