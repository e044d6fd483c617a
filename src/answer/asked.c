#include "answer/asked.h"

#include "time/period.h"

/* How far back a live Slurm or a table is read without a period. */
#define DEFAULT_PERIOD "30d"

const char *
period_wanted(const Question *question)
{
	if (option_given(question, OPTION_PERIOD))
		return option(question, OPTION_PERIOD);
	if (option_given(question, OPTION_JOBS) ||
		(site_gives_jobs(question) && site_is_snapshot(question)))
		return "all";
	return DEFAULT_PERIOD;
}

Period
window_wanted(const Question *question)
{
	return period_named(period_wanted(question), question->now, session_timezone);
}

const Interval *
bucket_asked(const Question *question)
{
	if (!option_given(question, OPTION_BUCKET))
		return NULL;

	Interval *bucket = palloc(sizeof(Interval));

	*bucket = option_length(question, OPTION_BUCKET);
	return bucket;
}

Interval
bucket_or_day(const Question *question)
{
	const Interval *bucket = bucket_asked(question);

	return bucket ? *bucket : (Interval){.day = 1};
}

void
refuse_both(const Question *question, OptionId one, OptionId other)
{
	if (option_given(question, one) && option_given(question, other))
		refuse("give %s or %s, not both", option_name(question, one), option_name(question, other));
}

void
refuse_statuses(const Question *question)
{
	const char *form =
		"the present, or a page: over a period, every run counts whatever its status";

	if (option_is(question, OPTION_FORMAT, "html"))
		return;
	option_only_for(question, OPTION_EXECUTING, form);
	option_only_for(question, OPTION_QUEUED, form);
}

void
require_shares_of_jobs(const Jobs *jobs)
{
	if (!some_jobs_have(jobs, ROLE_ACCOUNT) && !some_jobs_have(jobs, ROLE_OWNER))
		jobs_require(jobs, ROLE_SHARE, "Account and User");
}

Question *
quiet_question(const Question *question)
{
	Question *copy = palloc(sizeof(Question));

	*copy = *question;
	copy->is_quiet = true;
	copy->caveats = copy->common_caveats = (Sentences){0};
	return copy;
}
