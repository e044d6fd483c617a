#include "answer/gains.h"

#include "common/progress.h"

#define MOST_ROUNDS 7

/* These are logarithms. The search ends within 3% of the observed mean, or between sizes that are as good as equal. */
#define NEAR_ENOUGH 0.03
#define NARROWEST 0.004
#define FIRST_STEP 0.1
#define SMALLEST (-3.0)
#define LARGEST 1.4

/* A probe between two others keeps this part of their distance from each. */
#define MARGIN 0.15

/* One beyond the last is so many times as far from the true size. */
#define LEAST_GROWTH 1.1
#define MOST_GROWTH 2.5

/* Logarithms again: of a size, and of the mean wait at that size over the observed one. */
typedef struct Probe
{
	double size;
	double error;
} Probe;

/* The search for the size of some partitions. */
typedef struct SizeSearch
{
	Likenesses parts;
	Probe near; /* the last on the baseline's side of the observed mean, and the one before */
	Probe nearer;
	Probe far; /* the last on the other side, if `has_passed` */
	bool has_passed;
	Probe best;
	double next;
	bool is_settled;
} SizeSearch;

typedef VECTOR(SizeSearch) SizeSearches;

/* A second is added, since a mean may be 0. */
static double
error_of(const SizeSearch *search, const double *means)
{
	double jobs = 0, replayed = 0, observed = 0;

	for (int i = 0; i < search->parts.count; i++)
	{
		const Likeness *part = &search->parts.items[i];

		if (isnan(means[part->number] + part->observed))
			continue;
		jobs += part->jobs;
		replayed += part->jobs * means[part->number];
		observed += part->jobs * part->observed;
	}
	return jobs > 0 ? log((replayed + jobs) / (observed + jobs)) : 0;
}

/* Where the line through the two has no error. */
static double
crossing(Probe a, Probe b)
{
	return a.size + (b.size - a.size) * a.error / (a.error - b.error);
}

/* Waits leap once a machine is too small, and such a replay is slow. So the steps grow from small ones. */
static void
choose_next(SizeSearch *search)
{
	Probe near = search->near, far = search->far;

	if (search->has_passed)
	{
		double part = fmin(fmax(near.error / (near.error - far.error), MARGIN), 1 - MARGIN);

		search->next = near.size + part * (far.size - near.size);
		search->is_settled = fabs(far.size - near.size) < NARROWEST;
	}
	else if (near.size == 0)
		search->next = near.error > 0 ? FIRST_STEP : -FIRST_STEP;
	else
	{
		bool comes_nearer = fabs(near.error) < fabs(search->nearer.error);
		double growth = comes_nearer ? crossing(search->nearer, near) / near.size : INFINITY;

		growth = fmin(fmax(growth, LEAST_GROWTH), MOST_GROWTH);
		search->next = fmin(fmax(near.size * growth, SMALLEST), LARGEST);
		search->is_settled = search->next == near.size;
	}
	search->is_settled |= fabs(search->best.error) < NEAR_ENOUGH;
}

static void
take_probe(SizeSearch *search, const double *means)
{
	Probe probe = {search->next, error_of(search, means)};

	if (fabs(probe.error) < fabs(search->best.error))
		search->best = probe;
	if (probe.error * search->near.error > 0)
	{
		search->nearer = search->near;
		search->near = probe;
	}
	else
	{
		search->far = probe;
		search->has_passed = true;
	}
	choose_next(search);
}

static bool
needs_ranges(const ReplayGroup *group)
{
	bool has_rivals = false;

	for_each_replayed(each, group)
		has_rivals |= replayed_is_comparable(each, group);
	return has_rivals && group->baseline->observed.mean > 0 && replay_group_is_off(group);
}

/* A partition that is replayed well enough keeps its size. */
static SizeSearches
searches_of(ReplayGroups groups, const Resizable *machine)
{
	SizeSearches searches = {0};

	for_each_replay_group(group, groups)
		for (int i = 0; i < group->baseline->likenesses.count; i++)
		{
			const Likeness *part = &group->baseline->likenesses.items[i];

			if (!machine->is_one && !(likenesses_are_off(part, 1) && needs_ranges(group)))
				continue;
			if (!machine->is_one || searches.count == 0)
				*vector_push(searches) = (SizeSearch){0};
			*vector_push(searches.items[searches.count - 1].parts) = *part;
		}
	for (SizeSearch *search = searches.items; search < searches.items + searches.count; search++)
	{
		search->near.error = error_of(search, groups.items->baseline->means);
		search->best = search->near;
		choose_next(search);
	}
	return searches;
}

/* Returns whether any is another than it was. */
static bool
set_sizes(double *sizes, SizeSearches searches, const Resizable *machine, bool is_last)
{
	bool is_new = false;

	for (const SizeSearch *search = searches.items; search < searches.items + searches.count;
		 search++)
	{
		double size = exp(search->is_settled || is_last ? search->best.size : search->next);
		int first = machine->is_one ? 0 : search->parts.items->number;

		is_new |= sizes[first] != size;
		for (int number = first; number < (machine->is_one ? machine->partitions : first + 1);
			 number++)
			sizes[number] = size;
	}
	return is_new;
}

/* Find the sizes at which the baseline comes nearest to the observed means, and return its means there. */
static const double *
fit_sizes(double *sizes, ReplayGroups groups, const Resizable *machine)
{
	const Replayed *baseline = groups.items->baseline;
	SizeSearches searches = searches_of(groups, machine);
	const double *means = baseline->means;

	for (int number = 0; number < machine->partitions; number++)
		sizes[number] = 1;
	for (int round = 0; set_sizes(sizes, searches, machine, round >= MOST_ROUNDS); round++)
	{
		progress_stage("fitting the machine to the real waits, round %d", round + 1);
		means = machine->replay(machine->state, baseline, sizes);
		for (int i = 0; i < searches.count && round < MOST_ROUNDS; i++)
			if (!searches.items[i].is_settled)
				take_probe(&searches.items[i], means);
	}
	return means;
}

/* With `in_proportion`, a partition's real mean falls by the same part as its replayed one. None falls below 0. */
static double
gain_of(const Replayed *baseline, const double *before, const double *after, bool in_proportion)
{
	double saved = 0, observed = 0;

	for (int i = 0; i < baseline->likenesses.count; i++)
	{
		const Likeness *part = &baseline->likenesses.items[i];
		double change = before[part->number] - after[part->number];
		double scale = before[part->number] > 0 ? part->observed / before[part->number] : 1;

		if (isnan(part->observed))
			continue;
		if (in_proportion)
			change *= change > 0 ? scale : fmin(scale, 1);
		if (!isnan(change))
			saved += part->jobs * fmin(change, part->observed);
		observed += part->jobs * part->observed;
	}
	return saved / observed;
}

static void
find_ranges(ReplayGroups groups, const Resizable *machine, int replays)
{
	double *sizes = new_array(double, machine->partitions);
	const double *fitted = fit_sizes(sizes, groups, machine);
	const double **resized = new_array(const double *, replays);

	for_each_replay_group(group, groups)
	{
		const Replayed *baseline = group->baseline;

		if (!needs_ranges(group))
			continue;
		for_each_replayed(each, group)
		{
			if (!replayed_is_comparable(each, group))
				continue;
			progress_stage("replay %d of %d, on the fitted machine", each->number + 1, replays);
			if (resized[each->number] == NULL)
				resized[each->number] = machine->replay(machine->state, each, sizes);

			double if_delay = gain_of(baseline, baseline->means, each->means, false);
			double if_capacity = gain_of(baseline, fitted, resized[each->number], true);

			each->least_gain = fmin(if_delay, if_capacity);
			each->most_gain = fmax(if_delay, if_capacity);
		}
	}
}

void
gains_find(Replays replays, const Resizable *machine)
{
	ReplayGroups groups = replay_groups(replays);
	bool has_ranges = false;
	int count = 0;

	for (int i = 0; i < replays.count; i++)
		count = Max(count, replays.items[i].number + 1);
	for_each_replay_group(group, groups)
		has_ranges |= needs_ranges(group);
	if (has_ranges)
		find_ranges(groups, machine, count);
	for_each_replay_group(group, groups)
		replay_group_judge(group);
}
