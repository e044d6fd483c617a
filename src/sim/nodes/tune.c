#include "sim/nodes/tune.h"

#include "sim/nodes/rerun.h"

#define MAX_REPLAYS 40
#define REPLAYS_WITHOUT_GAIN 10

/* In points: a search ends this near, takes no other weights for less, and has missed beyond the last. */
#define NEAR_ENOUGH 0.1
#define LEAST_GAIN 0.02
#define TOLERANCE 1.0

/* Weights that still miss are worth a change only if they gain this much. */
#define LEAST_GAIN_OF_A_MISS 0.25

/* A weight changes by at most this factor in a step, and in all. */
#define LARGEST_STEP 4.0
#define LARGEST_CHANGE 1e4

/* Steps shrink when a target is passed, and grow while it is not. */
#define ZEAL_AFTER_OVERSHOOT 0.5
#define ZEAL_OTHERWISE 1.3

/* One share in the search. Amounts are percents, with all below it. */
typedef struct Dial
{
	bool is_tuned; /* it has a target, or one below it has */
	double fixed;  /* the sum of the topmost targets below it */
	double free;   /* what is delivered to it outside those */
	double wanted;
	double delivered;
	double submitted; /* the most that it could have got */
	double zeal;	  /* the power to which its correction is taken */
	double last_error;
} Dial;

typedef struct Tuner
{
	Site *site;
	const ShareTree *original;
	ShareTree *tree;
	int64 from;
	int64 until;
	TunedShare *shares;
	Dial *dials; /* by share, and NO_SHARE for the whole */
} Tuner;

static double
target_of(const Tuner *tuner, int share)
{
	return share == NO_SHARE ? 100 : tuner->shares[share].target;
}

static void
read_targets(Tuner *tuner, const ShareUsage *targets)
{
	for (UsageCursor cursor = usage_cursor(targets); usage_next_share(&cursor);)
	{
		int share = share_require(tuner->tree, cursor.share);
		double target = 0;

		while (usage_next_status(&cursor))
			target += exact_round(&cursor.amount);
		if (tuner->tree->nodes[share].inherit)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("share %s inherits, and has no weight to tune", quoted(cursor.share)));
		if (!(target >= 0 && target <= 100))
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("the target of share %s is %s, which is no percent",
						   quoted(cursor.share), float_text(target)));
		tuner->shares[share].target = target;
	}
}

static void
check_targets_below(const Tuner *tuner, int share)
{
	double sum = tuner->dials[share].fixed, target = target_of(tuner, share);
	const char *place = "";

	if (isnan(target) || sum <= target + TOLERANCE)
		return;
	if (share != NO_SHARE)
		place = psprintf(" below %s", quoted(span_of(share_name(tuner->tree, share))));
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("the targets%s add up to %.4g, which is more than %.4g", place, sum, target));
}

static void
set_dials(Tuner *tuner)
{
	for (int share = tuner->tree->count - 1; share >= 0; share--)
	{
		Dial *dial = &tuner->dials[share], *above = &tuner->dials[tuner->tree->nodes[share].parent];
		double target = target_of(tuner, share);

		check_targets_below(tuner, share);
		dial->is_tuned |= !isnan(target);
		dial->zeal = 1;
		above->is_tuned |= dial->is_tuned;
		above->fixed += isnan(target) ? dial->fixed : target;
	}
	check_targets_below(tuner, NO_SHARE);
}

static double
seconds_within(const Tuner *tuner, int64 start, int64 end)
{
	return fmax((double) Min(end, tuner->until) - (double) Max(start, tuner->from), 0);
}

static void
book_job(Tuner *tuner, const NodeJob *job)
{
	Site *site = tuner->site;
	Dial *dial = &tuner->dials[site_share(site, job->stored)->place];
	MemoryContext caller = MemoryContextSwitchTo(site->scratch);
	Resources held = node_job_held(site, job, job->start == NEVER ? NULL : job->grants);
	double amount = (double) resources_get(&held, site->settings.resource);

	if (job->start != NEVER)
		dial->delivered +=
			amount * seconds_within(tuner, job->start, job->start + job->job.runtime);
	if (job->stage != STAGE_LEFT_OUT &&
		(job->start == NEVER || job->start + job->job.runtime > tuner->from))
		dial->submitted +=
			amount * fmin(seconds_within(tuner, job->not_before, NEVER), job->job.runtime);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(site->scratch);
}

static void
replay(Tuner *tuner)
{
	const ShareTree *tree = tuner->tree;
	Dial *dials = tuner->dials;
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	Rerun rerun = rerun_jobs(tuner->site, tuner->until);

	for (int share = NO_SHARE; share < tree->count; share++)
		dials[share].delivered = dials[share].submitted = 0;
	for (int i = 0; i < rerun.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		for (const NodeJob *run = &rerun.jobs[i]; run; run = run->next_run)
			book_job(tuner, run);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);

	for (int share = tree->count - 1; share >= 0; share--)
	{
		dials[tree->nodes[share].parent].delivered += dials[share].delivered;
		dials[tree->nodes[share].parent].submitted += dials[share].submitted;
	}

	double total = dials[NO_SHARE].delivered;

	if (total == 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("in the replay, no finished job holds any %s during the period",
					   tuner->site->settings.resource));
	for (int share = NO_SHARE; share < tree->count; share++)
	{
		dials[share].delivered *= 100 / total;
		dials[share].submitted *= 100 / total;
	}
}

/* What has no target shares the rest of the target above it, in the proportions that it has now. */
static void
find_wanted(Tuner *tuner)
{
	const ShareTree *tree = tuner->tree;
	Dial *dials = tuner->dials;
	double *scales = new_array(double, tree->count + 1) + 1;

	for (int share = NO_SHARE; share < tree->count; share++)
		dials[share].free = dials[share].delivered;
	for (int share = tree->count - 1; share >= 0; share--)
		dials[tree->nodes[share].parent].free -=
			dials[share].delivered - (isnan(target_of(tuner, share)) ? dials[share].free : 0);
	for (int share = NO_SHARE; share < tree->count; share++)
	{
		Dial *dial = &dials[share];
		double target = target_of(tuner, share);

		if (isnan(target))
			scales[share] = scales[tree->nodes[share].parent];
		else
			scales[share] = dial->free > 1e-9 ? fmax(target - dial->fixed, 0) / dial->free : 0;
		dial->wanted = isnan(target) ? dial->fixed + scales[share] * dial->free : target;
	}
	pfree(scales - 1);
}

static double
to_three_digits(double weight)
{
	return strtod(psprintf("%.3g", weight), NULL);
}

/* Its correction against that of its untuned siblings or, if they get nothing, of its whole family. */
static void
turn_dial(Tuner *tuner, int share, double others_wanted, double others_delivered)
{
	const double least = 1e-3;
	Dial *dial = &tuner->dials[share];
	double *weight = &tuner->tree->nodes[share].weight,
		   original = tuner->original->nodes[share].weight;
	double error = log((dial->wanted + least) / (dial->delivered + least)) -
				   log((others_wanted + least) / (others_delivered + least));

	if (error * dial->last_error < 0)
		dial->zeal *= ZEAL_AFTER_OVERSHOOT;
	else if (dial->last_error != 0)
		dial->zeal *= ZEAL_OTHERWISE;
	dial->last_error = error;
	if (original == 0)
		original = 1;
	if (*weight == 0)
		*weight = original;

	double factor = fmin(fmax(exp(error * dial->zeal), 1 / LARGEST_STEP), LARGEST_STEP);
	double lowest = original / LARGEST_CHANGE, highest = fmin(original * LARGEST_CHANGE, 1e300);

	*weight = to_three_digits(fmin(fmax(*weight * factor, lowest), highest));
}

static void
turn_dials(Tuner *tuner)
{
	const ShareTree *tree = tuner->tree;
	Dial *dials = tuner->dials, *others = new_array(Dial, tree->count + 1) + 1;

	find_wanted(tuner);
	for (int share = 0; share < tree->count; share++)
		if (!dials[share].is_tuned && !tree->nodes[share].inherit)
		{
			others[tree->nodes[share].host].wanted += dials[share].wanted;
			others[tree->nodes[share].host].delivered += dials[share].delivered;
		}
	for (int share = 0; share < tree->count; share++)
	{
		int host = tree->nodes[share].host;
		const Dial *against = others[host].delivered > 0 ? &others[host] : &dials[host];

		if (dials[share].is_tuned && !tree->nodes[share].inherit)
			turn_dial(tuner, share, against->wanted, against->delivered);
	}
	pfree(others - 1);
}

static void
explain_miss(const Tuner *tuner, int share)
{
	TunedShare *tuned = &tuner->shares[share];
	const Dial *dial = &tuner->dials[share];
	const char *name = share_name(tuner->tree, share);
	double others = tuner->dials[NO_SHARE].submitted - dial->submitted;

	tuned->limited_by = tuned->detail = NULL;
	if (!(fabs(tuned->delivered - tuned->target) > TOLERANCE))
		return;
	if (tuned->delivered < tuned->target && dial->submitted < tuned->target)
	{
		tuned->limited_by = "demand";
		tuned->detail = psprintf(
			"%s submitted only %.1f%% of the work that was done, so no weights give it %.4g%%.",
			name, dial->submitted, tuned->target);
	}
	else if (tuned->delivered > tuned->target && others < 100 - tuned->target)
	{
		tuned->limited_by = "others";
		tuned->detail = psprintf(
			"The others submitted only %.1f%% of the work that was done, so %s gets the rest.",
			others, name);
	}
	else
	{
		tuned->limited_by = "scheduler";
		tuned->detail = psprintf(
			"No weights were found that bring %s nearer than %.1f%%: limits, the sizes and times of jobs, or other terms of the priority decide the rest.",
			name, tuned->delivered);
	}
}

static void
keep_weights(Tuner *tuner)
{
	for (int share = 0; share < tuner->tree->count; share++)
	{
		tuner->shares[share].weight = tuner->tree->nodes[share].weight;
		tuner->shares[share].delivered = tuner->dials[share].delivered;
		explain_miss(tuner, share);
	}
}

/* The root of the sum of squares. */
static double
distance_from_targets(const Tuner *tuner)
{
	double sum = 0;

	for (int share = 0; share < tuner->tree->count; share++)
		if (!isnan(tuner->shares[share].target))
			sum += pow(tuner->shares[share].target - tuner->dials[share].delivered, 2);
	return sqrt(sum);
}

TunedShare *
tune_weights(Site *site, const ShareUsage *targets, Period during)
{
	const ShareTree *tree = site->tree;
	Tuner tuner = {site,
				   tree,
				   memcpy(palloc(VARSIZE(tree)), tree, VARSIZE(tree)),
				   site_second_after(site, Max(during.start, EARLIEST_TIME)),
				   site_second_after(site, Min(during.end, LATEST_TIME)),
				   new_array(TunedShare, tree->count),
				   new_array(Dial, tree->count + 1) + 1};
	double best = INFINITY;

	for (int share = 0; share < tree->count; share++)
		tuner.shares[share].target = NAN;
	read_targets(&tuner, targets);
	set_dials(&tuner);
	site->tree = tuner.tree;
	for (int round = 0, best_round = 0;
		 round < MAX_REPLAYS && round <= best_round + REPLAYS_WITHOUT_GAIN && best > NEAR_ENOUGH;
		 round++)
	{
		replay(&tuner);

		double distance = distance_from_targets(&tuner);

		if (distance < best - (distance > TOLERANCE ? LEAST_GAIN_OF_A_MISS : LEAST_GAIN))
		{
			best = distance;
			best_round = round;
			keep_weights(&tuner);
		}
		turn_dials(&tuner);
	}
	site->tree = tree;
	return tuner.shares;
}
