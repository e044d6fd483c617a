/* Silence and zeroes mean that all is well, so they must not come of having understood nothing. */
#include "answer/caveats.h"

#include "job/stage.h"
#include "share/status.h"

static bool
is_understood(Span status)
{
	return stage_of_state(status) == STAGE_FINISHED ||
		   span_is(status_counted_as(status), "SUSPENDED") || span_is(status, "BLOCKED") ||
		   job_obstacle(&(JobRecord){.state = status}) == OBSTACLE_HOLD;
}

static const char *
least(const char *first, Span other)
{
	const char *name = other.data ? other.data : "";

	return first && strcmp(first, name) <= 0 ? first : name;
}

bool
check_understood(const Study *study, const ShareUsage *usage)
{
	Question *question = study->question;
	JobStates states = question_states(question);
	const char *under = option(question, OPTION_UNDER), *status = NULL, *stray = NULL;
	Shown shown = shown_under(study->tree, study->tree, under);
	bool knows_status = false, knows_share = false;

	for (UsageCursor entry = usage_cursor(usage); usage_next_share(&entry);)
		while (usage_next_status(&entry))
		{
			Span own = entry.statuses[entry.status];
			bool is_active =
				job_class(own, &states) != JOBS_OTHER && exact_round(&entry.amount) > 0;

			knows_status |= job_class(own, &states) != JOBS_OTHER || span_is(own, BLOCKED_STATUS);
			if (!is_understood(own) && share_is_shown(&shown, entry.share))
				status = least(status, own);
			if (is_active && share_find(study->tree, entry.share) == NO_SHARE)
				stray = least(stray, entry.share);
			else
				knows_share |= is_active;
		}
	if (status && !knows_status)
		caveat(
			question,
			"no job counts as executing or queued, though some have the status \"%s\". Name it with %s or %s.",
			status, option_name(question, OPTION_EXECUTING), option_name(question, OPTION_QUEUED));
	if (stray && !knows_share && !under && asks_for(question, CHECK))
		caveat(question,
			   "no job that is executing or queued has a share of the tree; one has \"%s\"", stray);
	return (knows_status || status == NULL) && (knows_share || stray == NULL);
}

/* A tree with dates does go by it. At a time before the site's jobs came, all that wait would seem deferred. */
void
check_now(const Study *study)
{
	Question *question = study->question;
	TimestampTz taken;

	if (site_gives_jobs(question) && input_time_known(question, &taken) &&
		question->now + USECS_PER_HOUR < Min(taken, study->present->facts.last_news) &&
		(study->shares->dated->fixed || asks_for(question, CHECK)))
		refuse(
			"the site tells only what ran and waited at %s, and %s is earlier. For the past, ask about a period.",
			timestamptz_to_str(taken), option_name(question, OPTION_NOW));
	if (option_given(question, OPTION_NOW) && study->shares->dated->fixed)
		caveat(question,
			   "%s only tells which jobs are still deferred: the statuses are those of the input",
			   option_name(question, OPTION_NOW));
}
