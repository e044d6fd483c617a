/*
 * A table of stored timelines, in place of jobs.
 *
 * It has one column of the type. It may have `during`, by which the rows of a period are found, and `resource`
 * and `unit`, which say what each row counts. Without those, its amounts are of no known unit.
 */
#ifndef FAIRSHARE_ANSWER_TIMELINES_H
#define FAIRSHARE_ANSWER_TIMELINES_H

#include "answer/input/node_events.h"
#include "answer/input/survey.h"

typedef struct TimelineRow
{
	Period period;
	Interval width;
	const void *value; /* as the table has it, and so mostly not fetched yet; NULL if it is idle */
	const char *resource;
	const char *unit; /* of the rates; NULL if that is not known */
} TimelineRow;

static inline bool
row_is_in(const TimelineRow *row, Period period)
{
	return !period_is_empty(period_overlap(row->period, period));
}

/* In the order of time. */
typedef VECTOR(TimelineRow) TimelineRows;

typedef struct TimelineTable
{
	const char *column;
	bool has_during;
	bool has_resource;
	bool has_unit;
	TimelineRows rows; /* of the question's period */
} TimelineTable;

/* The column that makes a table one of timelines, or NULL. */
extern const char *column_of_timelines(const Question *question, const UserTable *table);

/* Set the jobs' `timelines`. Returns the roles that they stand for. */
extern Roles timelines_open(Jobs *jobs, const char *column);

/* The rows that have some time in a period. */
extern TimelineRows timelines_within(const Jobs *jobs, Period period);

/* As counting_open, in the units that are stored. */
extern Counting *timelines_counting(const Jobs *jobs, Strings names);

/* The period that an answer is of. An error if a resource lacks a timeline for any of it. */
extern Period timelines_period(const Jobs *jobs, const Counting *counting, Period named);

/* As events_cut, but only where the timelines have an edge. */
extern void timelines_cut(const Jobs *jobs, const NodeEvents *events, Buckets *buckets);

/* The widest bucket of the question's rows. */
extern const Interval *timelines_bucket(const Jobs *jobs);

/* Where the table's last timeline ends, or DT_NOBEGIN. */
extern TimestampTz timelines_end(const Jobs *jobs);

/* The shares that an answer tells apart: those of a branch, in a tree that has all of the period. */
typedef struct Focus
{
	const ShareTree *all;
	const ShareTree *branch; /* NULL for all */
} Focus;

/* As survey_jobs. What is charged outside the focus may all come under one key (timeline_survey.c). */
extern Survey *survey_timelines(const Jobs *jobs, const SurveyPlan *plan, Focus focus);

/* From the first bucket that has any use to the last. Timelines do not count runs, so all are as one. */
extern RunsExtent timelines_extent(TimelineRows rows);

#endif
