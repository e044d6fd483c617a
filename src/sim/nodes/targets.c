#include "sim/nodes/targets.h"

static void
read_targets(const Targets *targets, const ShareUsage *given)
{
	for (UsageCursor cursor = usage_cursor(given); usage_next_share(&cursor);)
	{
		int share = share_require(targets->tree, cursor.share);
		double target = 0;

		while (usage_next_status(&cursor))
			target += exact_round(&cursor.amount);
		if (targets->tree->nodes[share].inherit)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("share %s inherits, and has no weight to tune", quoted(cursor.share)));
		if (!(target >= 0 && target <= 100))
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("the target of share %s is %s, which is no percent",
						   quoted(cursor.share), float_text(target)));
		targets->shares[share].target = target;
	}
}

static void
check_targets_below(const Targets *targets, int share)
{
	double sum = targets->fixed[share], target = target_of(targets, share);
	const char *place = "";

	if (isnan(target) || sum <= target + TOLERANCE)
		return;
	if (share != NO_SHARE)
		place = psprintf(" below %s", quoted(span_of(share_name(targets->tree, share))));
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("the targets%s add up to %.4g, which is more than %.4g", place, sum, target));
}

Targets
targets_read(const ShareTree *tree, const ShareUsage *given)
{
	Targets targets = {tree, new_array(TunedShare, tree->count),
					   new_array(double, tree->count + 1) + 1,
					   new_array(bool, tree->count + 1) + 1};

	for (int share = 0; share < tree->count; share++)
		targets.shares[share] = (TunedShare){tree->nodes[share].weight, NAN, NAN, NAN, NAN, NAN};
	read_targets(&targets, given);
	for (int share = tree->count - 1; share >= 0; share--)
	{
		int parent = tree->nodes[share].parent;
		double target = target_of(&targets, share);

		check_targets_below(&targets, share);
		targets.is_tuned[share] |= !isnan(target);
		targets.is_tuned[parent] |= targets.is_tuned[share];
		targets.fixed[parent] += isnan(target) ? targets.fixed[share] : target;
	}
	check_targets_below(&targets, NO_SHARE);
	return targets;
}

/* What the topmost targets below a share with a target, or below the whole, leave to the other shares there. */
typedef struct Rest
{
	int above; /* of any share: the nearest that has a target */
	int targets;
	int others; /* leaves with no target */
	double submitted;
} Rest;

static Rest *
find_rests(const Targets *targets, const double *submitted)
{
	const ShareTree *tree = targets->tree;
	Rest *rests = new_array(Rest, tree->count + 1) + 1;

	rests[NO_SHARE].submitted = submitted[NO_SHARE];
	for (int share = 0; share < tree->count; share++)
	{
		int parent = tree->nodes[share].parent;
		int above = isnan(target_of(targets, parent)) ? rests[parent].above : parent;

		rests[share] = (Rest){above, .submitted = submitted[share]};
		if (isnan(target_of(targets, share)))
		{
			rests[above].others += share_is_leaf(tree, share);
			continue;
		}
		rests[above].targets++;
		rests[above].submitted = fmax(rests[above].submitted - submitted[share], 0);
	}
	return rests;
}

static const char *
others_in_words(const Targets *targets, int share, int above, const Rest *rest, const char *whole)
{
	const char *below =
		above == NO_SHARE ? "" : psprintf(" below %s", share_name(targets->tree, above));
	double left = target_of(targets, above) - targets->fixed[above];

	if (rest->others == 0)
		return psprintf("Every share%s has a target, and they leave %.4g%% to nobody.", below,
						left);
	if (above == NO_SHARE && rest->targets == 1)
		return psprintf("The others submitted only %.1f%% of %s, so %s gets the rest.",
						rest->submitted, whole, share_name(targets->tree, share));
	return psprintf(
		"The shares%s that have no target submitted only %.1f%% of %s, and the targets leave them %.4g%%.",
		below, rest->submitted, whole, left);
}

bool
targets_set_against(const Targets *targets, const double *submitted, double leeway,
					double tolerance)
{
	const ShareTree *tree = targets->tree;
	Rest *rests = find_rests(targets, submitted);
	const char *whole = leeway > 1 && !all_is_done(submitted)
							? "the work that is likely to get done"
							: "the work that was done";
	bool is_beyond = false;

	for (int share = 0; share < tree->count; share++)
	{
		TunedShare *tuned = &targets->shares[share];
		int above = rests[share].above;
		double left = target_of(targets, above) - targets->fixed[above] -
					  tolerance * (rests[above].targets + (above != NO_SHARE));

		tuned->submitted = submitted[share];
		tuned->at_most = fmin(submitted[share] * leeway, 100);
		tuned->at_least = fmax(100 - (submitted[NO_SHARE] - submitted[share]) * leeway, 0);
		tuned->at_least = fmin(tuned->at_least, tuned->at_most);
		tuned->limited_by = tuned->detail = NULL;
		if (tuned->at_most < tuned->target - tolerance)
		{
			tuned->limited_by = "demand";
			tuned->detail =
				psprintf("%s submitted only %.1f%% of %s, so no weights give it %.4g%%.",
						 share_name(tree, share), submitted[share], whole, tuned->target);
		}
		else if (!isnan(tuned->target) && rests[above].submitted * leeway < left)
		{
			tuned->limited_by = "others";
			tuned->detail = others_in_words(targets, share, above, &rests[above], whole);
		}
		is_beyond |= tuned->limited_by != NULL;
	}
	pfree(rests - 1);
	return is_beyond;
}
