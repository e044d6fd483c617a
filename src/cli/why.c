/* fairshare why JOB */
#include "plan.h"

#include "output.h"
#include "print.h"
#include "scan.h"

#define FOUND                                                                                      \
	"json_to_recordset($found) f (job_id text, share text, status text, stage text,"               \
	"                             submitted timestamptz, started timestamptz, ended timestamptz)"

#define IS_MEANT "$job IN (job_id, " ARRAY_ID ")"
#define THE_JOB PLAN " WHERE job_id = $job"

/* Bind $found to the input's rows for $job. Slurm's own number for a task stands for that task. */
static void
find_rows(void)
{
	Scan scan = {psprintf("%s j WHERE " IS_MEANT " OR id::text = $job", scheduling_rows())};

	scan_add(
		&scan, "found", "json",
		"coalesce(json_agg(json_build_object('job_id', job_id, 'share', share, 'status', status, 'stage', stage,"
		"    'submitted', submitted, 'started', started, 'ended', ended)), '[]')",
		"coalesce(json_agg(job), '[]')")
		->joined = "json_array_elements(part) job";
	scan_run(&scan);
	bind_query("job", "text",
			   "SELECT CASE WHEN bool_or(" IS_MEANT
			   ") IS FALSE THEN min(job_id) ELSE regexp_replace($job, '_\\[.*', '') END "
			   "FROM " FOUND);
}

static void
tell_of_job_not_waiting(void)
{
	const char *sentence = query_value(
		"SELECT CASE WHEN job_id <> $job THEN format('No task of array %%s waits. ', $job) ELSE '' END || 'Job ' || job_id || CASE"
		"    WHEN submitted > $now"
		"    THEN ' was not submitted until ' || to_char(submitted, " ZONED ")"
		"    WHEN stage IS NULL THEN format(' has the status %%s, which is not known to mean that it waits', status)"
		"    WHEN stage = 'suspended' THEN ' does not wait to start: it is suspended'"
		"    WHEN stage = 'started' OR ended > $now"
		"    THEN ' does not wait: it has been running since ' || to_char(started, " ZONED ")"
		"    ELSE concat(' does not wait: it ended', ' at ' || to_char(ended, " ZONED "),"
		"                ' (' || status || ')') END || '.' "
		"FROM " FOUND " "
		"ORDER BY submitted > $now, stage = 'finished', submitted DESC, ended DESC, job_id LIMIT 1");

	if (sentence == NULL)
		pg_fatal("there is no job \"%s\". For a user, add --versus OTHER.", why_subject);
	print_sentence(sentence);
}

/* Of an array, $job becomes the first task that cannot start now. Returns false if nothing waits. */
static bool
choose_task(void)
{
	const char *task = query_value("SELECT job_id FROM " PLAN " WHERE " IS_MEANT
								   " ORDER BY job_id <> $job, starts_now, ordinal LIMIT 1");

	if (task == NULL)
		return false;
	print_lines(
		"SELECT format('Array %s has %s waiting task%s, of which %s can start now.', $job, count(*),"
		"              CASE WHEN count(*) > 1 THEN 's' END, count(*) FILTER (WHERE starts_now)) "
		"FROM " PLAN " WHERE " IS_MEANT " HAVING NOT bool_or(job_id = $job)");
	bind_text("job", "text", task);
	return true;
}

/* The job ahead is the one that the plan's sentence names. */
static void
tell_priority(void)
{
	print_lines(
		"WITH own AS (SELECT * FROM " THE_JOB "),"
		"     ahead AS (SELECT p.job_id FROM " PLAN ", own"
		"               WHERE starts_with(own.detail, 'It is behind job ' || p.job_id || ' ')"
		"                  OR starts_with(own.detail, 'It is behind job ' || p.job_id || '. ')),"
		"     pair AS (SELECT DISTINCT ON (p.job_id) p.*, p.job_id = own.job_id AS is_own"
		"              FROM schedule_priorities(" MOMENT ") p, own"
		"              WHERE (p.job_id = own.job_id OR p.job_id IN (TABLE ahead)) AND p.priority IS NOT NULL AND own.reason <> 'held'"
		"              ORDER BY p.job_id, p.partition IS DISTINCT FROM own.partition, p.priority DESC),"
		"     terms AS (SELECT term, max(round(points)) FILTER (WHERE is_own) AS ours, max(round(points)) FILTER (WHERE NOT is_own) AS theirs"
		"               FROM pair, LATERAL (VALUES ('age', age_term), ('fair share', fairshare_term), ('size', size_term),"
		"                                          ('partition', partition_term), ('QOS', qos_term), ('association', association_term),"
		"                                          ('nice', CASE WHEN age_term IS NOT NULL THEN -nice END)"
		"                                   UNION ALL SELECT key, value::float8 FROM jsonb_each_text(tres_terms)) t (term, points)"
		"               GROUP BY term HAVING bool_or(round(points) <> 0)) "
		"SELECT concat('Its priority is ', priority, (SELECT format(', against %s for job %s', priority, job_id) FROM pair WHERE NOT is_own),"
		"              (SELECT ': ' || string_agg(concat(term, ' ', ours::bigint, ' against ' || theirs::bigint), ', ' ORDER BY ours DESC, term) FROM terms), '.',"
		"              (SELECT format(' It loses most by %s.', term) FROM terms WHERE theirs > ours ORDER BY ours - theirs, term LIMIT 1)) "
		"FROM pair WHERE is_own");
}

static void
tell_start(void)
{
	print_lines(
		"SELECT CASE WHEN planned_start IS NULL THEN 'It has no planned start.'"
		"            ELSE format('If all jobs run to their time limits, it starts at %s on %s.',"
		"                        to_char(planned_start, " ZONED "),"
		"                        array_to_string(nodes, ',')) END"
		"    || CASE WHEN basis = 'history' AND p50 IS NOT NULL"
		"            THEN format(' Going by past jobs, it will start around %s, and %s.',"
		"                        to_char(p50, " MINUTE "),"
		"                        coalesce('8 times in 10 between ' || to_char(p10, " MINUTE ")"
		"                                     || ' and ' || to_char(p90, " ZONED "),"
		"                                 '9 times in 10 after ' || to_char(p10, " ZONED ")))"
		"            WHEN basis = 'limits' AND planned_start IS NOT NULL THEN ' There are too few past jobs for a better forecast.' ELSE '' END "
		"FROM " THE_JOB);
}

/* What a job asks for has no bearing on a hold, a dependency, a begin time or a throttle. */
static void
tell_remedy(void)
{
	print_lines(
		"SELECT coalesce((SELECT detail FROM schedule_remedies($pool, $jobs, $now, $job, $tree, $usage, $options) LIMIT 1),"
		"                'No shorter time limit, smaller request or other partition would start it now.') "
		"FROM " THE_JOB " AND reason NOT IN ('held', 'dependency', 'begin_time', 'array_limit')");
}

static void
tell_of_waiting_job(void)
{
	print_lines(
		"SELECT concat('Job ', job_id, ' of ' || share, CASE WHEN starts_now"
		"    THEN format(' can start now on %s, at the scheduler''s next pass.', array_to_string(nodes, ','))"
		"    ELSE ' is waiting. ' || detail END) FROM " THE_JOB);
	if (*query_value("SELECT starts_now FROM " THE_JOB) == 't')
		return;
	tell_priority();
	plan_add_forecast();
	tell_start();
	tell_remedy();
}

int
run_why(void)
{
	if (option_given(OPTION_VERSUS))
		return run_versus();
	scheduling_open(PRESENT_JOBS | PAST_JOBS);
	scheduling_bind_jobs();
	bind_text("job", "text", why_subject);
	find_rows();
	plan_bind();
	if (choose_task())
		tell_of_waiting_job();
	else
		tell_of_job_not_waiting();
	output_deliver();
	return 0;
}
