/* What several answers make of the options in the same way. */
#ifndef FAIRSHARE_ANSWER_ASKED_H
#define FAIRSHARE_ANSWER_ASKED_H

#include "answer/input/jobs.h"
#include "answer/input/windows.h"

/* That of the option; or else all of files and snapshots, and 30 days of Slurm or a table. */
extern const char *period_wanted(const Question *question);

/* The time that this name stands for. */
extern Period window_wanted(const Question *question);

/* The option `bucket`. Without it the first is NULL, and the second a day. */
extern const Interval *bucket_asked(const Question *question);
extern Interval bucket_or_day(const Question *question);

/* For words about the input that have no option to go by. Otherwise option_name spells it for the caller. */
static inline const char *
spelt_for(const Question *question, const char *command, const char *sql)
{
	return question->options.by_command ? command : sql;
}

/* An error if both are given. */
extern void refuse_both(const Question *question, OptionId one, OptionId other);

/* For an answer about a period: an error if it names the statuses that execute or are queued, unless it is a page. */
extern void refuse_statuses(const Question *question);

/* An error unless the jobs say whose they are. */
extern void require_shares_of_jobs(const Jobs *jobs);

/* A copy that has no caveats yet, and gives no warnings. */
extern Question *quiet_question(const Question *question);

#endif
