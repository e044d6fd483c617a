/* Replays side by side: whether their baseline gives the real waits, which is best, and all that in sentences. */
#ifndef FAIRSHARE_PAGE_REPLAYS_H
#define FAIRSHARE_PAGE_REPLAYS_H

#include "page/html.h"
#include "page/words.h"
#include "sim/nodes/settings.h"

/* Waits are counted in bands, from up to a minute to over a day. */
#define WAIT_BANDS 5

/* In seconds; NaN if there are none. */
typedef struct WaitFigures
{
	double mean;
	double median;
	double p95;
	double longest;
} WaitFigures;

#define NO_WAITS ((WaitFigures){NAN, NAN, NAN, NAN})

/* The baseline's mean wait beside the real one, for the jobs of one partition or of several. */
typedef struct Likeness
{
	const char *partition; /* or NULL */
	int number;			   /* among the partitions of all jobs */
	double jobs;
	double replayed;
	double observed;
	double beside_free_room; /* a part of the real waiting */
	double timed;			 /* the jobs whose real start is known */
} Likeness;

typedef VECTOR(Likeness) Likenesses;

/* What a replay comes to, for one group of its jobs. What is not known is NaN or NULL. */
typedef struct Replayed
{
	const char *scenario; /* NULL where only policies are compared */
	const char *meaning;  /* of the scenario, such as "2 more nodes with 32 cpus each" */
	const char *policy;
	const char *partition; /* NULL for all jobs or, among partitions, for those in none */
	int number;			   /* of the replay, which its groups have alike */
	bool is_baseline;
	bool is_unasked; /* a baseline that is none of the rows */
	bool loses_jobs; /* so it cannot be the best */
	double all_jobs; /* these two are of all its groups, shown or not */
	double all_unstarted;
	double nodes;
	double jobs;
	double unstarted;
	WaitFigures waits;
	WaitFigures observed;
	double bounded_slowdown;
	double makespan;
	double bands[WAIT_BANDS]; /* counts of jobs */
	NamedWeights utilization; /* by resource, in order of name */
	const double *means;	  /* the waits of all partitions, by their numbers */
	Likenesses likenesses;	  /* of a baseline: those of the group's partitions */

	/* The part of the mean wait that it saves. This is a range only where the baseline is off. */
	double least_gain;
	double most_gain;
	bool is_best;
} Replayed;

/* Those of one partition follow each other. */
typedef VECTOR(Replayed) Replays;

/* The replays of one partition, or of all jobs. */
typedef struct ReplayGroup
{
	Replayed *first;
	Replayed *end;
	Replayed *baseline;
} ReplayGroup;

typedef VECTOR(ReplayGroup) ReplayGroups;

#define for_each_replayed(each, group)                                                             \
	for (Replayed * (each) = (group)->first; (each) < (group)->end; (each)++)

#define for_each_replay_group(group, groups)                                                       \
	for (const ReplayGroup *(group) = (groups).items; (group) < (groups).items + (groups).count;   \
		 (group)++)

/* With no figures. */
extern Replayed replayed_new(const char *scenario, const char *policy, const char *partition);
extern void replayed_count_wait(Replayed *replayed, int64 wait);

/* NaN if it has none of that resource. */
extern double replayed_utilization(const Replayed *replayed, const char *resource);

/* Where none is marked, a group's first is its baseline. */
extern ReplayGroups replay_groups(Replays replays);

/* From one that has sums of seconds for `observed` and `beside_free_room`. */
extern Likeness likeness_of_sums(const char *partition, int number, Likeness sums, double replayed,
								 bool is_known);

/* Of all a baseline's partitions together. */
extern Likeness likeness_of(const Replayed *baseline);

/* Replayed over observed. It is NaN if only the replay has waits. */
extern double likeness_ratio(const Likeness *likeness);

/* Whether they are too far from the real waits for a gain to be one figure. Unknown waits are not. */
extern bool likenesses_are_off(const Likeness *items, int count);

static inline bool
replay_group_is_off(const ReplayGroup *group)
{
	return likenesses_are_off(group->baseline->likenesses.items, group->baseline->likenesses.count);
}

/* Whether its mean can be set against the baseline's. */
static inline bool
replayed_is_comparable(const Replayed *each, const ReplayGroup *group)
{
	return each != group->baseline && !(each->unstarted > group->baseline->unstarted) &&
		   !isnan(each->waits.mean + group->baseline->waits.mean);
}

/* Mark those in which jobs never start, but for a few that start in no replay. */
extern void replays_mark_losers(Replays replays);

/* A change of less than this is none. */
#define SAME_WAIT 0.005

/* Give the gains, unless the baseline is off and they must be there already; and mark the best. */
extern void replay_group_judge(const ReplayGroup *group);

/* Of those that may be best: the one whose least gain is greatest, and of the others the one that may gain most. Or NULL. */
extern const Replayed *replay_group_leader(const ReplayGroup *group);
extern const Replayed *replay_group_rival(const ReplayGroup *group, const Replayed *leader);

/* The rest is replay_words.c's. The unit of a group's waits, in its sentences and its table: */
extern TimeUnit replay_group_unit(const ReplayGroup *group);

/* Its scenario, its policy, or both if both vary. */
extern const char *replayed_name(const Replayed *each, const ReplayGroup *group);

/* "12% shorter", "19% to 52% shorter" or "the same"; empty if that is not known. */
extern const char *gain_words(const Replayed *each, const ReplayGroup *group);

/* How well a group's baseline gives the real waits; and the same of one of its partitions. */
extern void say_likeness(Sentences *sentences, const ReplayGroup *group, bool is_by_partition);
extern void say_part(Sentences *sentences, const Likeness *part);

/* Why gains are ranges, if any are. */
extern void say_ranges(Sentences *sentences, ReplayGroups groups);

/* Which jobs never start, and which replay is best. */
extern void say_best(Sentences *sentences, const ReplayGroup *group, bool is_by_partition);

#endif
