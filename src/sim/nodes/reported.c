#include "sim/nodes/reported.h"

#include "sim/nodes/decay.h"
#include "sim/nodes/priority.h"

/* Seconds that may lie between two commands of a snapshot. */
#define BETWEEN_COMMANDS 120

struct Checked
{
	Decay *decay;			/* at the origin; NULL if factors have no weight */
	PriorityCheck **checks; /* by job of the set */
};

static struct Checked *
checked_of(Site *site)
{
	if (site->checked)
		return site->checked;
	site->checked = palloc0(sizeof(struct Checked));
	site->checked->checks = new_array(PriorityCheck *, site->set->stored->count);
	if (site->tree && site->settings.priority.weights[TERM_FAIRSHARE] > 0)
		site->checked->decay = decay_new(site, 0, true);
	return site->checked;
}

/* The largest power of ten with a multiple in the range, over the range's width: how unlikely that is by chance. */
static double
roundness(int64 low, int64 high)
{
	int64 least = Min(llabs(low), llabs(high)), most = Max(llabs(low), llabs(high)), power = 1;

	while (least > 0 && most / (power * 10) * (power * 10) >= least)
		power *= 10;
	return (double) power / (double) (most - least + 1);
}

/* Our priority of a choice when the scheduler was asked, and the range that its last calculation may be in. */
typedef struct Reckoning
{
	int64 sum; /* may be out of a priority's range */
	int64 low;
	int64 high;
} Reckoning;

static Reckoning
reckon(const Site *site, const NodeJob *job, PartitionChoice *choice, double factor)
{
	TimestampTz since = job->stored->own.accruing;
	double age =
		since == NO_TIME ? -INFINITY : seconds_between(since, site->settings.priority.reported_at);
	double lag = (double) site->settings.recalculate + BETWEEN_COMMANDS;

	return (Reckoning){priority_sum(site, job, choice, age, factor),
					   priority_sum(site, job, choice, age - lag, factor),
					   priority_sum(site, job, choice, age + BETWEEN_COMMANDS, factor)};
}

static bool
has_weights(const PrioritySettings *priority)
{
	for (int term = 0; term < TERMS; term++)
		if (priority->weights[term] > 0)
			return true;
	return priority->tres.count > 0;
}

/* Slurm prints neither a site factor nor that a priority was set, but people choose round numbers. */
static PriorityCause
find_cause(const PrioritySettings *priority, int64 reported, Reckoning ours)
{
	if (!has_weights(priority) || (reported >= priority_in_range(ours.low - 1) &&
								   reported <= priority_in_range(ours.high + 1)))
		return CAUSE_NONE;

	double of_figure = roundness(reported, reported);
	double of_rest = roundness(reported - ours.high, reported - ours.low);
	bool may_have_fallen = priority->increase_only && reported > ours.sum;

	if (of_figure >= 1000 && of_figure > of_rest)
		return CAUSE_BY_HAND;
	if (of_rest >= (may_have_fallen ? 1000 : 100))
		return CAUSE_SITE_FACTOR;
	return may_have_fallen ? CAUSE_INCR_ONLY : CAUSE_UNKNOWN;
}

/* The one figure of a job with several partitions or QOS may be that of any. */
static bool
fits_better(const PriorityCheck *check, const PriorityCheck *best)
{
	static const int doubts[] = {[CAUSE_NONE] = 0,
								 [CAUSE_SITE_FACTOR] = 1,
								 [CAUSE_BY_HAND] = 2,
								 [CAUSE_INCR_ONLY] = 3,
								 [CAUSE_UNKNOWN] = 3};

	if (doubts[check->cause] != doubts[best->cause])
		return doubts[check->cause] < doubts[best->cause];
	return llabs(check->rest) < llabs(best->rest);
}

static PriorityCheck
compare(Site *site, NodeJob job, const Decay *decay)
{
	double factor = decay ? decay_factor(decay, &job) : NAN;
	double own_factor = decay ? decay_own_factor(decay, &job) : NAN;
	int64 reported = job.stored->own.priority;
	PriorityCheck best = {0};
	bool was_quiet = site->is_quiet;

	site->is_quiet = true;
	choices_make(site, &job, TO_WAIT);
	site->is_quiet = was_quiet;
	for (int i = 0; i < job.choice_count; i++)
	{
		Reckoning ours = reckon(site, &job, &job.choices[i], isnan(factor) ? 0 : factor);
		PriorityCheck check = {priority_in_range(ours.sum), reported, .choice = i};

		check.rest = check.ours == reported ? 0 : reported - ours.sum;
		check.cause = find_cause(&site->settings.priority, reported, ours);
		if (i == 0 || fits_better(&check, &best))
			best = check;
	}
	choices_free(&job);
	best.our_factor = factors_differ(own_factor, factor) ? own_factor : NAN;
	best.reported_factor = factors_differ(own_factor, factor) ? factor : NAN;
	return best;
}

/* Only the controller tells since when a job's age counts. The accounting database's priorities are stale. */
const PriorityCheck *
priority_check(Site *site, const NodeJob *job)
{
	const PrioritySettings *priority = &site->settings.priority;
	const OwnDetails *own = &job->stored->own;

	if (!priority->given || priority->reported_at == NO_TIME || own->priority == NO_PRIORITY ||
		own->accruing == UNTOLD || job->details->held)
		return NULL;

	MemoryContext caller = MemoryContextSwitchTo(site->context);
	struct Checked *checked = checked_of(site);
	PriorityCheck **check = &checked->checks[job->stored - site->set->stored->jobs];

	if (*check == NULL)
	{
		*check = palloc(sizeof(PriorityCheck));
		**check = compare(site, *job, checked->decay);
	}
	MemoryContextSwitchTo(caller);
	return *check;
}
