#include "page/replays.h"

/* A baseline is near enough between these times the observed mean. */
#define LOWEST_RATIO 0.8
#define HIGHEST_RATIO 1.25

#define FEW_JOBS 0.01 /* of all */

Replayed
replayed_new(const char *scenario, const char *policy, const char *partition)
{
	return (Replayed){.scenario = scenario,
					  .policy = policy,
					  .partition = partition,
					  .nodes = NAN,
					  .jobs = NAN,
					  .unstarted = NAN,
					  .waits = NO_WAITS,
					  .observed = NO_WAITS,
					  .bounded_slowdown = NAN,
					  .makespan = NAN,
					  .least_gain = NAN,
					  .most_gain = NAN};
}

void
replayed_count_wait(Replayed *replayed, int64 wait)
{
	static const int longest[WAIT_BANDS - 1] = {SECS_PER_MINUTE, SECS_PER_HOUR, 6 * SECS_PER_HOUR,
												SECS_PER_DAY};
	int band = 0;

	while (band < WAIT_BANDS - 1 && wait > longest[band])
		band++;
	replayed->bands[band]++;
}

double
replayed_utilization(const Replayed *replayed, const char *resource)
{
	for (int i = 0; i < replayed->utilization.count; i++)
		if (strcmp(replayed->utilization.items[i].name, resource) == 0)
			return replayed->utilization.items[i].weight;
	return NAN;
}

static bool
have_one_partition(const Replayed *a, const Replayed *b)
{
	if (a->partition && b->partition)
		return strcmp(a->partition, b->partition) == 0;
	return a->partition == b->partition;
}

ReplayGroups
replay_groups(Replays replays)
{
	ReplayGroups groups = {0};

	for (int i = 0; i < replays.count; i++)
	{
		Replayed *each = &replays.items[i];

		if (i == 0 || !have_one_partition(each - 1, each))
			*vector_push(groups) = (ReplayGroup){each, each, each};
		groups.items[groups.count - 1].end++;
		if (each->is_baseline)
			groups.items[groups.count - 1].baseline = each;
	}
	return groups;
}

Likeness
likeness_of_sums(const char *partition, int number, Likeness sums, double replayed, bool is_known)
{
	Likeness likeness = {partition, number,			 sums.jobs,
						 replayed,	.observed = NAN, .beside_free_room = NAN};

	if (is_known && sums.timed > 0)
		likeness.observed = sums.observed / sums.timed;
	if (sums.observed > 0)
		likeness.beside_free_room = fmin(sums.beside_free_room / sums.observed, 1);
	return likeness;
}

Likeness
likeness_of(const Replayed *baseline)
{
	double waited = 0, beside = 0;

	for (int i = 0; i < baseline->likenesses.count; i++)
	{
		const Likeness *part = &baseline->likenesses.items[i];

		if (part->observed > 0)
		{
			waited += part->jobs * part->observed;
			beside += part->jobs * part->observed * part->beside_free_room;
		}
	}
	return (Likeness){baseline->partition, .jobs = baseline->jobs, .replayed = baseline->waits.mean,
					  .observed = baseline->observed.mean,
					  .beside_free_room = waited > 0 ? beside / waited : NAN};
}

double
likeness_ratio(const Likeness *likeness)
{
	if (likeness->observed == 0)
		return likeness->replayed == 0 ? 1 : NAN;
	return likeness->replayed / likeness->observed;
}

/* A partition that waits too little does not make up for one that waits too long. */
bool
likenesses_are_off(const Likeness *items, int count)
{
	const double rounding = 1e-12;
	double observed = 0, lacking = 0, excess = 0;

	for (const Likeness *part = items; part < items + count; part++)
	{
		if (isnan(part->replayed + part->observed))
			continue;
		observed += part->jobs * part->observed;
		lacking += part->jobs * fmax(part->observed - part->replayed, 0);
		excess += part->jobs * fmax(part->replayed - part->observed, 0);
	}
	return lacking > (1 - LOWEST_RATIO + rounding) * observed ||
		   excess > (HIGHEST_RATIO - 1 + rounding) * observed;
}

/* Most real months have a job of a partition that is gone. No policy starts such jobs, however many they are. */
void
replays_mark_losers(Replays replays)
{
	double fewest = INFINITY;

	for (int i = 0; i < replays.count; i++)
		fewest = fmin(fewest, replays.items[i].all_unstarted);
	for (Replayed *each = replays.items; each < replays.items + replays.count; each++)
	{
		bool are_excused = each->scenario == NULL || fewest <= FEW_JOBS * each->all_jobs;

		each->loses_jobs = each->all_unstarted > (are_excused ? fewest : 0);
	}
}

static bool
may_be_best(const Replayed *each)
{
	return !each->loses_jobs && !isnan(each->least_gain);
}

static bool
gains_more_surely(const Replayed *a, const Replayed *b)
{
	if (a->least_gain != b->least_gain)
		return a->least_gain > b->least_gain;
	return a->most_gain > b->most_gain;
}

const Replayed *
replay_group_leader(const ReplayGroup *group)
{
	const Replayed *leader = NULL;

	for_each_replayed(each, group)
		if (may_be_best(each) && (leader == NULL || gains_more_surely(each, leader)))
			leader = each;
	return leader;
}

const Replayed *
replay_group_rival(const ReplayGroup *group, const Replayed *leader)
{
	const Replayed *rival = NULL;

	for_each_replayed(each, group)
		if (each != leader && may_be_best(each) &&
			(rival == NULL || each->most_gain > rival->most_gain))
			rival = each;
	return rival;
}

static double
plain_gain(double wait, double base)
{
	if (base == 0)
		return wait == 0 ? 0 : NAN;
	return 1 - wait / base;
}

/* Replays that are just as good are all best. Ranges must part. */
void
replay_group_judge(const ReplayGroup *group)
{
	bool is_off = replay_group_is_off(group);

	for_each_replayed(each, group)
	{
		if (!replayed_is_comparable(each, group))
			each->least_gain = each->most_gain = NAN;
		else if (!is_off)
			each->least_gain = each->most_gain =
				plain_gain(each->waits.mean, group->baseline->waits.mean);
	}

	const Replayed *leader = replay_group_leader(group);
	const Replayed *rival = replay_group_rival(group, leader);

	if (leader == NULL || leader->least_gain <= SAME_WAIT ||
		(is_off && rival && rival->most_gain >= leader->least_gain))
		return;
	for_each_replayed(each, group)
		each->is_best = !each->loses_jobs && each->least_gain == leader->least_gain;
}
