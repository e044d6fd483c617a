/* The jobs of a question against its shares: at present, or over a period. The answers about use begin here. */
#ifndef FAIRSHARE_ANSWER_STUDY_H
#define FAIRSHARE_ANSWER_STUDY_H

#include "answer/input/capacity.h"
#include "answer/input/shares.h"
#include "answer/input/survey.h"
#include "time/slices.h"

/* The shares that the option `under` shows, by the tree that jobs are charged in. With no option, all. */
typedef struct Shown
{
	const ShareTree *charged_in;
	const ShareTree *tree; /* NULL if all are */
	int top;
} Shown;

typedef struct Study
{
	Question *question;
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
	Period of_trees; /* the part of it whose trees count */
	const ShareTree *past_tree;
	bool tree_changes;
	Shown shown;
	const struct Study *previous; /* of the period that it is compared with, if that is known */

	const Survey *whole; /* one that has looked at every job, if there is any yet */
} Study;

/* That of the option; or else all of files and snapshots, and 30 days of Slurm or a table. */
extern const char *period_wanted(const Question *question);

/* Fill the question's needs for such a study of the past, of the present, or of both. */
extern void study_needs(Question *question, bool of_past, bool of_present);

extern Study *study_open(Question *question);

/* The caveat for shares that are made up from the jobs. */
extern void tell_of_no_tree(Question *question);

/* Survey the jobs, and give the caveats that are due. `bucket` is NULL for one that is all the period. */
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

/* A branch for each of these shares if the tree changes, and else one for the whole tree. */
extern Branches study_branches(const Study *study, Strings tops);

/* An earlier survey if one has looked at every job, and else a new one that adds nothing up. */
extern const Survey *study_whole(Study *study);

/* A group's present jobs, each charged to a share of the tree. */
extern const ShareUsage *study_usage(const Study *study, JobGroup group, int resource);
extern const ShareResources *study_held(const Study *study, JobGroup group);

/* A walk through a group's period, stretch by stretch and, with `by_bucket`, bucket by bucket. */
extern Slices *study_slices(const Study *study, JobGroup group, int resource, bool by_bucket);

extern Capacities study_capacities(const Study *study, const JobGroup *group);

/* On the session's clock, to the second. */
extern const char *wall_clock(TimestampTz time);

/* A line that says what the figures are of. */
extern const char *study_caption(const Study *study, JobGroup group, const Capacities *capacities);

/* The seconds since the latest that is known of the jobs, or NaN. */
extern double study_data_age(Study *study);

extern bool share_is_shown(const Shown *shown, Span name);
extern bool key_is_shown(const Shown *shown, Span key);

/* What the survey leaves out, and the slips in the options that it shows (caveats.c). */
extern void check_survey(Study *study, const Survey *survey, const Shown *shown);

/* False, with a caveat, if none of the present jobs can be placed by its status and share (understood.c). */
extern bool check_understood(const Study *study, const ShareUsage *usage);

/* False for a generic resource of which a site's past jobs cannot tell. */
extern bool site_accounts_for(Question *question, const Counted *resource);

#define NOT_ACCOUNTED                                                                              \
	"AccountingStorageTRES lacks \"%s\", so sacct does not show what past jobs had of it"

/* Whether the runs of the past are all there and have their ends. check_period includes this. */
extern void check_runs(Study *study, bool is_named);

/* The first of those alone. */
extern void check_left_out(const Study *study, const Survey *survey, const Shown *shown);

/* Whether the time that a site's jobs were asked for covers the period. Returns false if that time is not known. */
extern bool check_window(const Study *study, const char *period);

/* Whether the jobs cover the period, which `is_named` if the user chose it. */
extern void check_period(Study *study, const char *period, bool is_named);

/* Whether the jobs' names that the tree lacks look like a slip (strays.c). */
extern void check_present_strays(const Study *study, JobGroup group, const ShareUsage *usage);
extern void check_past_strays(const Study *study, JobGroup group);

/* Whether any share is valid in the period. check_past_strays includes this. */
extern void check_past_tree(const Study *study);
extern void check_budget_strays(const Study *study);

#endif
