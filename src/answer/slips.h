/* Names in the options and the prices that no job has, and which may be misspelt. */
#ifndef FAIRSHARE_ANSWER_SLIPS_H
#define FAIRSHARE_ANSWER_SLIPS_H

#include "answer/study.h"

/* Whether the answer is silent when all is well. A misspelt name would then pass for good news. */
static inline bool
asks_for_alerts(const Question *question)
{
	return asks_for(question, CHECK) || option_given(question, OPTION_BEFORE);
}

/* For such an answer: an error if a filter's value that no job has is not that of an idle partition or QOS. */
extern void require_known_filters(const Study *study, const Sought *sought);

/* An error or a caveat for a resource that no job and no node has. `is_accounted` is site_accounts_for. */
extern void check_absent_resource(const Study *study, const Survey *survey, const Counted *resource,
								  bool is_accounted);

/* The line of the resource's first price and a colon, to go before a message; or nothing. */
extern const char *place_of_resource(const Question *question, const Counted *resource);

#endif
