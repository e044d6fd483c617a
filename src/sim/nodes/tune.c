#include "sim/nodes/tune.h"

#include "common/progress.h"
#include "sim/nodes/submitted.h"
#include "sim/nodes/targets.h"

#define MAX_REPLAYS 12
#define REPLAYS_WITHOUT_GAIN 6

/* In points: a search ends this near, and takes no other weights for less. */
#define NEAR_ENOUGH 0.1
#define LEAST_GAIN 0.02

/* Weights that still miss are worth a change only if they gain this much. */
#define LEAST_GAIN_OF_A_MISS 0.25

/* A weight changes by at most this factor in a step, and in all. */
#define LARGEST_STEP 10.0
#define LARGEST_CHANGE 1e4

/* A weight's zeal follows what its last step did, but grows by at most this factor. */
#define MOST_GROWTH 4.0

/* One share in the search. Amounts are percents, with all below it. */
typedef struct Dial
{
	double free; /* what is delivered to it outside the targets below it */
	double wanted;
	double delivered;
	double zeal; /* the power to which its correction is taken */
	double last_error;
	double last_step; /* the logarithm of its factor */
} Dial;

typedef struct Tuner
{
	Site *site;
	Targets targets; /* with the tree as it is */
	ShareTree *tree;
	Window period;
	Dial *dials;	   /* these two are by share, and NO_SHARE for the whole */
	double *submitted; /* the most that it could have got */
	Tuning result;
} Tuner;

static void
book_job(Tuner *tuner, const NodeJob *job)
{
	Site *site = tuner->site;
	int share = site_share(site, job->stored)->place;
	MemoryContext caller = MemoryContextSwitchTo(site->scratch);
	Resources held = node_job_held(site, job, job->start == NEVER ? NULL : job->allotments);
	double amount = (double) resources_get(&held, site->settings.resource);

	if (job->start != NEVER)
		tuner->dials[share].delivered +=
			amount * seconds_in_window(tuner->period, job->start, job->start + job->job.runtime);
	if (job->stage != STAGE_LEFT_OUT &&
		(job->start == NEVER || job->start + job->job.runtime > tuner->period.start))
		tuner->submitted[share] +=
			amount *
			fmin(seconds_in_window(tuner->period, job->not_before, NEVER), job->job.runtime);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(site->scratch);
}

/* Add each share's amount to those above it, as percents of the total. */
static void
sum_up(const ShareTree *tree, double *amounts, double total)
{
	for (int share = tree->count - 1; share >= 0; share--)
		amounts[tree->nodes[share].parent] += amounts[share];
	for (int share = NO_SHARE; share < tree->count; share++)
		amounts[share] = 100 * amounts[share] / total;
}

/* The first runs to the end, to tell which jobs never start. */
static void
replay(Tuner *tuner)
{
	const ShareTree *tree = tuner->tree;
	Dial *dials = tuner->dials;
	bool is_first = tuner->result.replays++ == 0;
	int64 end = is_first ? site_second_before(tuner->site, END_OF_REPLAY) : tuner->period.end;
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);

	progress_stage("tuning, replay %d of at most %d", tuner->result.replays, MAX_REPLAYS);

	Rerun rerun = rerun_jobs(tuner->site, end);

	for (int share = NO_SHARE; share < tree->count; share++)
		dials[share].delivered = tuner->submitted[share] = 0;
	for (const NodeJob *job = rerun.jobs; job < rerun.jobs + rerun.count; job++)
	{
		CHECK_FOR_INTERRUPTS();
		if (is_first && job->start == NEVER && job->job.submitted < tuner->period.end)
			unstarted_add(&tuner->result.unstarted, job);
		for (const NodeJob *run = job; run; run = run->next_run)
			book_job(tuner, run);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);

	for (int share = tree->count - 1; share >= 0; share--)
		dials[tree->nodes[share].parent].delivered += dials[share].delivered;

	double total = dials[NO_SHARE].delivered;

	if (total == 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("in the replay, no finished job holds any %s during the period",
					   tuner->site->settings.resource));
	for (int share = NO_SHARE; share < tree->count; share++)
		dials[share].delivered *= 100 / total;
	sum_up(tree, tuner->submitted, total);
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
	{
		double passed_up = isnan(target_of(&tuner->targets, share)) ? dials[share].free : 0;

		dials[tree->nodes[share].parent].free -= dials[share].delivered - passed_up;
	}
	for (int share = NO_SHARE; share < tree->count; share++)
	{
		Dial *dial = &dials[share];
		double target = target_of(&tuner->targets, share);

		if (isnan(target))
			scales[share] = scales[tree->nodes[share].parent];
		else
			scales[share] =
				dial->free > 1e-9 ? fmax(target - tuner->targets.fixed[share], 0) / dial->free : 0;
		dial->wanted =
			isnan(target) ? tuner->targets.fixed[share] + scales[share] * dial->free : target;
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
		   original = tuner->targets.tree->nodes[share].weight;
	double error = log((dial->wanted + least) / (dial->delivered + least)) -
				   log((others_wanted + least) / (others_delivered + least));

	if (dial->last_step == 0)
		dial->zeal = dial->zeal == 0 ? 1 : dial->zeal * MOST_GROWTH;
	else if ((dial->last_error - error) * dial->last_step > 0)
		dial->zeal = fmin(dial->last_step / (dial->last_error - error), dial->zeal * MOST_GROWTH);
	else
		dial->zeal *= 2;
	dial->last_error = error;
	if (original == 0)
		original = 1;
	if (*weight == 0)
		*weight = original;

	double factor = fmin(fmax(exp(error * dial->zeal), 1 / LARGEST_STEP), LARGEST_STEP);
	double lowest = original / LARGEST_CHANGE, highest = fmin(original * LARGEST_CHANGE, 1e300);

	double next = to_three_digits(fmin(fmax(*weight * factor, lowest), highest));

	dial->last_step = log(next / *weight);
	*weight = next;
}

/* A share with no rival keeps its weight. */
static void
turn_dials(Tuner *tuner)
{
	const ShareTree *tree = tuner->tree;
	const bool *is_tuned = tuner->targets.is_tuned;
	Dial *dials = tuner->dials, *others = new_array(Dial, tree->count + 1) + 1;
	int *rivals = new_array(int, tree->count + 1) + 1;

	find_wanted(tuner);
	for (int share = 0; share < tree->count; share++)
	{
		rivals[tree->nodes[share].host] += !tree->nodes[share].inherit;
		if (!is_tuned[share] && !tree->nodes[share].inherit)
		{
			others[tree->nodes[share].host].wanted += dials[share].wanted;
			others[tree->nodes[share].host].delivered += dials[share].delivered;
		}
	}
	for (int share = 0; share < tree->count; share++)
	{
		int host = tree->nodes[share].host;
		const Dial *against = others[host].delivered > 0 ? &others[host] : &dials[host];

		if (is_tuned[share] && !tree->nodes[share].inherit &&
			(rivals[host] > 1 || tree->nodes[share].weight == 0))
			turn_dial(tuner, share, against->wanted, against->delivered);
	}
	pfree(others - 1);
	pfree(rivals - 1);
}

static bool
weights_matter(const Site *site)
{
	return !site->settings.priority.given || site->settings.priority.weights[TERM_FAIRSHARE] > 0;
}

/* It has the cause that the demand gives, if any. */
static void
explain_miss(const Tuner *tuner, int share)
{
	TunedShare *tuned = &tuner->targets.shares[share];
	bool is_short = tuned->delivered < tuned->target;

	if (!(fabs(tuned->delivered - tuned->target) > TOLERANCE))
	{
		tuned->limited_by = tuned->detail = NULL;
		return;
	}

	/* Demand is the cause only if it explains most of the miss. */
	bool lacks_demand = tuned->target - tuned->at_most > tuned->at_most - tuned->delivered;

	bool is_by_demand = tuned->limited_by && strcmp(tuned->limited_by, "demand") == 0;
	bool is_by_others = tuned->limited_by && !is_by_demand;

	if ((is_by_demand && is_short && lacks_demand) || (is_by_others && !is_short))
		return;
	tuned->limited_by = "scheduler";
	tuned->detail = "The site's priority has no term for fair share, so no weights change that.";
	if (weights_matter(tuner->site))
		tuned->detail = psprintf(
			"No weights were found that bring %s nearer than %.1f%%: limits, the sizes and times of jobs, or other terms of the priority decide the rest.",
			share_name(tuner->tree, share), tuned->delivered);
}

static void
keep_weights(Tuner *tuner)
{
	targets_set_against(&tuner->targets, tuner->submitted, 1, 0);
	for (int share = 0; share < tuner->tree->count; share++)
	{
		tuner->targets.shares[share].weight = tuner->tree->nodes[share].weight;
		tuner->targets.shares[share].delivered = tuner->dials[share].delivered;
		explain_miss(tuner, share);
	}
}

/* The root of the sum of squares. */
static double
distance_from_targets(const Tuner *tuner)
{
	double sum = 0;

	for (int share = 0; share < tuner->tree->count; share++)
		if (!isnan(target_of(&tuner->targets, share)))
			sum += pow(target_of(&tuner->targets, share) - tuner->dials[share].delivered, 2);
	return sqrt(sum);
}

/* Where just about all that was submitted is done, the demand also tells what each share gets. */
static bool
demand_rules_out(Tuner *tuner, const Submitted *work)
{
	const double *submitted = work->most;

	if (work->least_total <= 0)
		return false;
	sum_up(tuner->tree, work->most, work->likely_total);
	if (!targets_set_against(&tuner->targets, submitted,
							 fmax(work->likely_total / work->least_total, 1), TOLERANCE))
		return false;
	for (int share = 0; share < tuner->tree->count && all_is_done(submitted); share++)
		tuner->targets.shares[share].delivered = 100 * submitted[share] / submitted[NO_SHARE];
	return true;
}

static void
search(Tuner *tuner, int most_replays)
{
	double best = INFINITY;

	tuner->site->tree = tuner->tree;
	for (int round = 0, best_round = 0;
		 round < most_replays && round <= best_round + REPLAYS_WITHOUT_GAIN && best > NEAR_ENOUGH;
		 round++)
	{
		replay(tuner);

		double distance = distance_from_targets(tuner);

		if (distance < best - (distance > TOLERANCE ? LEAST_GAIN_OF_A_MISS : LEAST_GAIN))
		{
			best = distance;
			best_round = round;
			keep_weights(tuner);
		}
		turn_dials(tuner);
	}
	tuner->site->tree = tuner->targets.tree;
}

Tuning
tune_weights(Site *site, const ShareUsage *targets, Period during, int flags)
{
	const ShareTree *tree = site->tree;
	Tuner tuner = {.site = site,
				   .targets = targets_read(tree, targets),
				   .tree = memcpy(palloc(VARSIZE(tree)), tree, VARSIZE(tree)),
				   .period = {site_second_after(site, Max(during.start, EARLIEST_TIME)),
							  site_second_after(site, Min(during.end, END_OF_REPLAY))},
				   .dials = new_array(Dial, tree->count + 1) + 1,
				   .submitted = new_array(double, tree->count + 1) + 1};
	Submitted work = submitted_work(site, tuner.period, flags & STARTS_ARE_REAL);
	bool is_ruled_out = demand_rules_out(&tuner, &work);

	tuner.result.shares = tuner.targets.shares;
	if (is_ruled_out && !(flags & ALWAYS_REPLAY))
	{
		tuner.result.unstarted = work.unstarted;
		site_warn(site);
	}
	else
		search(&tuner, is_ruled_out || !weights_matter(site) ? 1 : MAX_REPLAYS);
	return tuner.result;
}
