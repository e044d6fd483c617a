/* Whether the jobs cover the period that is asked about. */
#include "answer/caveats.h"

#include "answer/asked.h"

Period
covered_part(const Question *question, Period period)
{
	Period part = period_overlap(period, window_known(question, period));

	return period_is_empty(part) ? period : part;
}

Buckets
covered_buckets(TimestampTz origin, Period during, Interval width)
{
	Buckets buckets =
		buckets_make((Period){origin, during.end}, width, name_of_zone(session_timezone));
	Cuts edges = {0};

	if (origin == during.start)
		return buckets;
	*vector_push(edges) = during.start;
	for (int k = bucket_at(&buckets, during.start) + 1; k <= buckets.count; k++)
		*vector_push(edges) = bucket_edge(&buckets, k);
	buckets.period = during;
	buckets.count = edges.count - 1;
	buckets.edges = edges.items;
	return buckets;
}

static const char *
gap_in_windows(const Question *question, Period during)
{
	if (file_of(question, FILE_WINDOW) && during.start > question->now)
		return "it has not begun";
	return window_gap(question, during);
}

/* With a caveat if so. The option `now` may lie before runs that are over, and those count. */
static bool
has_not_begun(Study *study, const char *period)
{
	if (study->during.start <= study->question->now)
		return false;

	const RunsExtent *extent = &study_whole(study)->facts.extent;

	if (extent->runs > 0 && extent->last_end >= study->during.start)
		return false;
	caveat(study->question, "the jobs do not cover the period %s: it has not begun", period);
	return true;
}

/* A page of the present has its figures all the same. And if no job has run, that is known of `all`. */
void
withhold_if_unknown(Study *study, const char *period)
{
	const Question *question = study->question;
	Period during = study->during;
	const char *gap = gap_in_windows(question, during);

	if (pg_strcasecmp(period, "all") == 0 ||
		(!period_is_empty(period_overlap(during, window_known(question, during))) &&
		 !has_not_begun(study, period)))
		return;
	if (study->present)
		study->past = NULL;
	else if (asks_for(question, REPORT | HISTORY | WAITS) &&
			 !option_is(question, OPTION_FORMAT, "html"))
		study->groups.count = 0;
	else
		refuse("the jobs of the period %s are not known: %s", period,
			   gap ? gap : "it has not begun");
}

/* For a site, `all` is one of its windows. */
bool
check_window(Question *question, Period during, const char *period)
{
	const char *gap = pg_strcasecmp(period, "all") == 0
						  ? gap_between(windows_read(file_of(question, FILE_WINDOW)), ALL_TIME)
						  : gap_in_windows(question, during);

	if (gap)
		caveat(question, "the jobs do not cover the period %s: %s", period, gap);
	return gap || window_is_sure(window_known(question, during));
}

/* The period of all jobs begins before the first only to fill a bucket. */
static const char *
gap_in_jobs(const Study *study, const Survey *survey, bool is_all)
{
	const RunsExtent *extent = &survey->facts.extent;
	Period during = study->during;

	if (is_all && extent->runs > 0)
		during.start = extent->first_start;
	return period_gap(during, extent, session_timezone);
}

/* A run without an end lasts until now, which is right only if that is when the input was made. */
static const char *
doubt_of_open_runs(const Study *study, const Survey *survey)
{
	const Question *question = study->question;
	const SurveyFacts *facts = &survey->facts;
	TimestampTz last = Min(study->during.end, facts->extent.last_end);

	if (facts->open_runs == 0)
		return NULL;
	if (last > question->now + USECS_PER_HOUR)
		return psprintf(
			", but others until %s. End the period now, or give %s the time of the input.",
			timestamptz_to_str(last), option_name(question, OPTION_NOW));
	if (!option_given(question, OPTION_NOW) && study->during.end > facts->last_event + LONG_SILENCE)
		return psprintf(
			", though no job has started or ended since %s. If the input is old, give its time with %s.",
			timestamptz_to_str(facts->last_event), option_name(question, OPTION_NOW));
	return NULL;
}

/* What the jobs of the period leave in doubt, all the jobs settle. */
void
check_runs(Study *study, bool is_named)
{
	const char *queue = jobs_only_of_queue(study->jobs);
	const char *doubt = doubt_of_open_runs(study, study->past);

	if (doubt)
		doubt = doubt_of_open_runs(study, study_whole(study));
	if (queue && is_named && file_of(study->question, FILE_WINDOW) == NULL)
		caveat(
			study->question,
			"%s shows only the queue: jobs that had ended are missing, and one that ran may count until now. For a period, use sacct.",
			queue);
	if (doubt)
		caveat(study->question, "jobs that have no end are counted until now%s", doubt);
}

void
check_period(Study *study, const char *period, bool is_named)
{
	Question *question = study->question;
	bool is_all = pg_strcasecmp(period, "all") == 0;
	const char *gap = NULL;

	if (!check_window(question, study->wanted, period) && !has_not_begun(study, period) &&
		is_named && gap_in_jobs(study, study->past, is_all))
		gap = gap_in_jobs(study, study_whole(study), is_all);
	if (gap)
		caveat(question, "the jobs do not seem to cover the period %s: %s", period, gap);
	check_runs(study, is_named);
}
