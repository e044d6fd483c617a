/* What the jobs have spent of the grants. Each pays for what was at or below its share at the time. */
#ifndef FAIRSHARE_ANSWER_SPENDING_H
#define FAIRSHARE_ANSWER_SPENDING_H

#include "answer/input/grants.h"
#include "answer/study.h"

/* The one survey of all the study's resources. `lookback` is the start of the time that gives the rate. */
extern SurveyPlan spending_plan(const Study *study, TimestampTz lookback);

/*
 * The budget of each resource, from the study's `past`, which had that plan, and its `tree`. Nothing was used
 * before its `during`. If a grant is used up, it goes over the jobs once more to find when.
 */
extern Budget *spending_settle(const Study *study, const SurveyPlan *plan, TimestampTz lookback);

#endif
