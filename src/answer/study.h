/* A question's jobs and shares, and the surveys of them: at present, or over a period. The answers about use begin here. */
#ifndef FAIRSHARE_ANSWER_STUDY_H
#define FAIRSHARE_ANSWER_STUDY_H

#include "answer/input/node_events.h"
#include "answer/input/shares.h"
#include "answer/shown.h"

/* How an answer's study differs from a report's. */
typedef struct StudySettings
{
	Strings (*resources)(const Jobs *jobs); /* what to count; NULL for the option `resource` */

	/*
	 * An account that the tree lacks has figures of its own, and `under` may name it. Without a tree, each
	 * user is below their account.
	 */
	bool keeps_strays;
	bool has_no_charts; /* so its page needs no buckets */
} StudySettings;

typedef struct Study
{
	Question *question;
	StudySettings settings;
	const Jobs *jobs;
	const Counting *counting;
	const Machines *machines; /* or NULL */
	const NodeEvents *events; /* likewise, once there is a survey */
	const Shares *shares;	  /* if none are given, a survey makes them up */
	JobGroups groups;		  /* once there is a survey */

	/* After study_present */
	const Survey *present;
	const ShareTree *tree;

	/* After study_period; and but for the first, after study_span */
	const Survey *past;
	Period during;
	Period wanted;	 /* that, before it was cut to the time of which the jobs are known */
	Buckets buckets; /* those that rows and charts show. The survey has further edges */
	Period of_trees; /* the part of it whose trees count */
	const ShareTree *past_tree;
	bool tree_changes;
	Shown shown;
	const struct Study *previous; /* of the period that it is compared with, if that is known */

	const Survey *whole; /* one that has looked at every job, if there is any yet */
} Study;

typedef enum StudyTime
{
	STUDY_PAST,
	STUDY_PRESENT,
	STUDY_BOTH,
} StudyTime;

/* Fill the question's needs for such a study. */
extern void study_needs(Question *question, StudyTime time);

/* Open the shares, the jobs and the nodes, and settle what is counted. */
extern Study *study_open(Question *question);
extern Study *study_open_with(Question *question, StudySettings settings);

/* The caveat for shares that are made up from the jobs. */
extern void tell_of_no_tree(Question *question);

/*
 * Survey the jobs, and give the caveats that are due. `bucket` is NULL for one that is all the period. Only the
 * time counts of which the jobs are known. If there is none, rows of use have no groups, and all else is refused.
 */
extern void study_present(Study *study);
extern void study_period(Study *study, const char *period, const Interval *bucket);

/* The survey of the latter alone, with no word on whether the jobs cover it. */
extern void study_during(Study *study, Period named, const Interval *bucket);

/* The same for just these buckets, of the period with that name. */
extern void study_buckets(Study *study, const char *period, Buckets buckets);

/* The times at which a period's timelines are cut, for its trees and its capacity. */
extern Cuts study_cuts(const Study *study, Period period);

/* Find the groups of another survey, by the study's `tree`, and give its caveats. */
extern void study_conclude(Study *study, const Survey *survey);

/* Take a period as it is named, for an answer that adds up no use. */
extern void study_span(Study *study, const char *period);

/* An earlier survey if one has looked at every job, and else a new one that adds nothing up. */
extern const Survey *study_whole(Study *study);

#endif
