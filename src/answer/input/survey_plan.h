/*
 * What a table's survey is asked, as JSON. A shard knows nothing else of the question or of the table, so
 * the plan has the table's columns and the session's settings too, and no OID.
 */
#ifndef FAIRSHARE_ANSWER_SURVEY_PLAN_H
#define FAIRSHARE_ANSWER_SURVEY_PLAN_H

#include "answer/input/survey.h"

/* The settings by which a time is read that does not say it all. */
typedef struct TimeSettings
{
	pg_tz *zone;
	int date_order;
} TimeSettings;

typedef struct TablePlan
{
	Question *question;
	SurveyPlan survey;
	UserTable table; /* only its name and its columns */
	TimeSettings times;
} TablePlan;

extern const char *table_plan_text(const Jobs *jobs, const SurveyPlan *plan);

/* Anyone may send one, so it is checked like any input. `schema` is the extension's. */
extern TablePlan table_plan_read(const char *text, Oid schema);

#endif
