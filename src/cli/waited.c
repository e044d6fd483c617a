/*
 * The waits of the jobs in hand. A batch gives only a share and a number for each job, since a
 * schedule_jobs would take many times as long to merge.
 */
#include "waits.h"

#include "inputs.h"
#include "moves.h"
#include "scan.h"
#include "selection.h"
#include "shares.h"

#define SINCE "coalesce(lower($waited), '-infinity')"
#define UNTIL "coalesce(upper($waited), 'infinity')"
#define IS_QUEUED "(lower(status) = ANY ($queued_words) OR job_status_stage(status) = 'waiting')"

/* Whether a share of the branch $under was in another during the period. */
static bool has_movers;

bool
waits_are_known(void)
{
	return jobs_have("submitted") && jobs_have("started");
}

/* Without --now the statuses are of the present, even of a job that started while Slurm was being asked. */
static void
bind_waited(void)
{
	bind_query(
		"waited", "tstzrange",
		"SELECT CASE WHEN lower($period) = 'all' OR upper($during) = $now THEN tstzrange(lower($during), NULL) ELSE $during END");
	if (option_given(OPTION_NOW))
		bind_query("waited", "tstzrange", "SELECT $waited * tstzrange(NULL, $now)");
}

/* A table may hold many years. Its earlier runs matter only if they are of a submission that does. */
static const char *
recent_jobs(void)
{
	if (jobs.from_files)
		return jobs.whole;
	return psprintf("(SELECT * FROM %s j WHERE submitted IS NULL OR submitted >="
					"    (SELECT min(submitted) FROM %s j WHERE coalesce(started, ended) < " SINCE
					" IS NOT TRUE OR " IS_QUEUED "))",
					jobs.whole, jobs.whole);
}

/*
 * The status decides, and without one the times; but nothing waits in an SWF log. A scheduler's
 * estimates of a start or an end are dropped. A job that is over, and does not say since when, waits no more.
 */
static const char *
timed_jobs(void)
{
	return psprintf(
		"(SELECT *, CASE WHEN stage <> 'waiting' THEN started END AS began,"
		"        CASE stage WHEN 'waiting' THEN NULL ELSE coalesce(ended, CASE WHEN started IS NULL THEN submitted END) END AS ceased"
		" FROM (SELECT *, coalesce(job_id, id::text) COLLATE \"C\" AS known_as, %s AS is_selected,"
		"              CASE WHEN " IS_QUEUED " THEN 'waiting'"
		"                   ELSE coalesce(job_status_stage(status),"
		"                       CASE WHEN ended IS NOT NULL OR %s THEN 'finished' WHEN started IS NOT NULL THEN 'started'"
		"                            WHEN nullif(status, '') IS NULL THEN 'waiting' ELSE 'unknown' END) END AS stage"
		"       FROM %s j OFFSET 0) j)",
		selection_condition(),
		jobs_of_format((const char *[]){"swf", NULL}, true) ? "true" : "false", recent_jobs());
}

/*
 * As in schedule_waits, a further run joins the queue when the one before ends. That may not be selected.
 * A job that was resized or suspended goes on in a new row, without having waited again.
 */
static const char *
queued_jobs(void)
{
	const char *with_earlier = "NULL::timestamptz AS earlier_end, false AS goes_on";

	if (jobs_have("job_id") || jobs_have("id"))
		with_earlier =
			"CASE WHEN lag(submitted) OVER runs = submitted THEN lag(CASE WHEN began IS NOT NULL THEN ceased END) OVER runs END AS earlier_end,"
			" lag(CASE WHEN upper(status) = 'RESIZING' THEN ceased END) OVER runs = began OR details -> 'run' ? 'continues' AS goes_on";
	return psprintf(
		"(SELECT *, CASE WHEN known_as IS NOT NULL AND earlier_end > submitted AND earlier_end > began IS NOT TRUE"
		"                THEN earlier_end ELSE submitted END AS queued"
		" FROM (SELECT *, %s FROM %s j WINDOW runs AS (PARTITION BY known_as, cluster ORDER BY submitted, began, ceased)) j"
		" WHERE is_selected AND goes_on IS NOT TRUE AND %s)",
		with_earlier, timed_jobs(), jobs.shown ? jobs.shown : "true");
}

/*
 * What becomes of each job; NULL if it is of another time. An SWF log may not know a job's wait.
 * From PostgreSQL 17 on, the planner takes even NULL to be within a constant range without bounds.
 */
static const char *
judged_jobs(void)
{
	return psprintf(
		"(SELECT *, CASE WHEN wait IS NOT NULL THEN 'started'"
		"                WHEN began IS NOT NULL AND began <@ $waited OR submitted IS NULL AND stage = 'waiting' THEN 'undated'"
		"                WHEN NOT lacks_start AND job_was_waiting(queued, began, ceased, $waited) THEN 'waiting'"
		"                WHEN began IS NOT NULL OR submitted >= " UNTIL " OR isempty($waited)"
		"                     OR stage = 'finished' AND ceased < " SINCE " THEN NULL"
		"                WHEN lacks_start THEN 'lacks start'"
		"                WHEN stage = 'unknown' THEN 'odd status'"
		"                WHEN stage = 'finished' AND ceased < " UNTIL
		" THEN 'withdrawn' END AS fate"
		" FROM (SELECT *, CASE WHEN details -> 'wait' IS NULL THEN job_wait(queued,"
		"                     coalesce(eligible, (details ->> 'eligible')::timestamptz, (details ->> 'not_before')::timestamptz),"
		"                     began, $waited) END AS wait,"
		"              began IS NULL AND (stage = 'started' OR stage = 'finished'"
		"                  AND (coalesce(runtime, elapsed) > '0' OR upper(status) = 'COMPLETED') IS TRUE) AS lacks_start"
		"       FROM %s j OFFSET 0) j OFFSET 0)",
		queued_jobs());
}

/* A page says nothing of jobs that were withdrawn, which every site has. */
static void
add_warnings(Scan *scan)
{
	scan_warn(scan, "fate = 'undated'",
			  "left out of the waits, for lack of a submission or a wait");
	scan_warn(scan, "fate = 'lacks start'", "left out of the waits: ran, but with no start");
	if (command->id != WAITS)
		return;
	scan_warn(scan, "fate = 'withdrawn'", "left out: cancelled or ended before starting");
	scan_warn(
		scan, "fate = 'odd status'",
		"left out for a status that is not known. If it means waiting, name it with --queued.");
	scan_warn(scan, "fate = 'started' AND began < submitted",
			  "with a start before the submission, and taken not to have waited");
}

/* The two lists are merged alike, and so stay in step. */
static void
add_list(Scan *scan, const char *name, const char *type, const char *column)
{
	scan_add(scan, name, type,
			 psprintf("coalesce(array_agg(%s) FILTER (WHERE wait IS NOT NULL), '{}')", column),
			 psprintf("coalesce((array_agg(item))[:%d], '{}')", MAX_WAITS))
		->joined = "unnest(part) item";
}

/* A job is of the branch that its share was in when it started, or else at the end of the period. */
static const char *
was_within(void)
{
	return psprintf(
		"(CASE fate WHEN 'started' THEN began ELSE least(upper($during), $now) - interval '1 us' END"
		" <@ ($away ->> %s)::tstzmultirange) IS NOT TRUE",
		charged_share());
}

static bool
scan_waits(bool with_warnings)
{
	has_movers = bound_length("under") > 0 && bind_away();

	/* One more than the limit shows that there are too many. */
	Scan scan = {psprintf("(SELECT * FROM %s j WHERE fate IS NOT NULL AND %s LIMIT %d) j",
						  judged_jobs(), has_movers ? was_within() : "true", MAX_WAITS + 1)};
	const Measure *count = scan_add(&scan, "wait_count", "bigint", "count(*)", "sum(part)");

	bind_waited();
	bind_query("queued_words", "text[]", "SELECT lower($queued::text)");
	add_list(&scan, "wait_shares", "text[]", charged_share());
	add_list(&scan, "wait_lengths", "bigint[]", "wait");
	scan_add(
		&scan, "waiting", our_type("share_usage"),
		psprintf(
			"share_usage_agg(%s, CASE WHEN began IS NULL THEN job_waiting_tasks(known_as, tasks) ELSE 1 END) FILTER (WHERE fate = 'waiting')",
			charged_share()),
		"sum(part)");
	if (with_warnings)
		add_warnings(&scan);
	scan_run(&scan);
	return strtoll(count->result, NULL, 10) <= MAX_WAITS;
}

bool
measure_waits(void)
{
	return scan_waits(true);
}

const char *
waits_query(void)
{
	return psprintf(
		"SELECT name, " SHOWN_PARENT
		" AS parent, depth, jobs, date_part('epoch', mean_wait) AS mean_wait,"
		"       date_part('epoch', median_wait) AS median_wait, date_part('epoch', p95_wait) AS p95_wait,"
		"       date_part('epoch', max_wait) AS max_wait, waiting "
		"FROM schedule_waits_of(%s, $wait_shares, $wait_lengths, $waiting) WHERE depth = 0 OR " IS_SHOWN,
		has_movers ? "share_tree_over($shares, $during, $under)" : "$tree");
}

/* The shares' rows and the total, as a page takes them. */
static PGresult *
waits_for_page(void)
{
	return query(
		"SELECT coalesce(jsonb_agg(object) FILTER (WHERE depth > 0 AND jobs + waiting > 0), '[]'),"
		"       jsonb_agg(object) FILTER (WHERE depth = 0) -> 0 "
		"FROM (SELECT depth, jobs, waiting, to_jsonb(r) - 'parent' - 'depth' AS object FROM (%s) r) r",
		waits_query());
}

void
bind_branch_waits(void)
{
	bind_text("branch_waits", "jsonb", NULL);
	if (bound_length("waits") == 0 || !bind_away())
		return;
	bind_query("members", "text[]", MEMBERS_OF("share_tree_over($shares, $during, $under)"));
	if (scan_waits(false))
		bind_text("branch_waits", "jsonb", first_value(waits_for_page()));
}

void
bind_waits(void)
{
	bind_text("branch_waits", "jsonb", NULL);
	bind_text("waits", "jsonb", NULL);
	bind_text("all_waits", "jsonb", NULL);
	if (!waits_are_known())
		return;
	if (!measure_waits())
	{
		pg_log_warning("the waits are not shown, since " TOO_MANY_WAITS);
		return;
	}

	PGresult *both = waits_for_page();

	bind_text("waits", "jsonb", field_copy(both, 0, 0));
	bind_text("all_waits", "jsonb", field_copy(both, 0, 1));
	PQclear(both);
}
