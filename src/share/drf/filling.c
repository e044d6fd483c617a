/*
 * Filling is piecewise linear, so it jumps from event to event: a part completes, a bound is
 * reached, a dominant resource changes, or a sibling is caught up.
 *
 * Each vessel has rates, and a step for which they hold. Only the top makes progress by itself; any
 * other is brought up to date when its event is due. So an event touches one path of the tree. A bound
 * changes which parts may grow, and rebuilds its subtree: at most three times for each resource.
 */
#include "share/drf/vessels.h"

#include "port/pg_bitutils.h"

/* Levels are scaled by this, so that the rates lie well inside the window of an exact sum. */
#define LEVEL_SCALE 0x1p-30

/* Keeps every rate finite. */
#define LEAST_SLOPE 1e-150

/* The part of a capacity by which rounding may exceed it. */
#define GREATEST_EXCESS 1e-6

static void
stop_part(const Filling *filling, Growth *part, ResourceSet causes)
{
	part->filled->bottleneck = pg_rightmost_one_pos64(causes);
	part->filled->stopped_at = filling->clock;
}

/*
 * Whether the part may grow now, as far as the guarantees of `deepest` and its ancestors say. One that
 * can never grow again is stopped.
 */
static bool
is_admitted(const Filling *filling, Growth *part, int deepest)
{
	ResourceSet covered = 0, blocked = 0, unweighted = 0;
	bool admitted = true;

	if (part->filled->fraction == 1 || part->filled->bottleneck >= 0)
		return false;
	for (int share = part->host;; share = filling->vessels[share].host)
	{
		const Vessel *vessel = &filling->vessels[share];

		covered |= vessel->covered;
		blocked |= part->needs & vessel->full & ~covered;
		if (share == NO_SHARE)
			break;

		ResourceSet beyond = part->needs & ~(vessel->short_of | covered);
		ResourceSet contested = beyond & filling->vessels[vessel->host].family_mins;

		if (beyond != part->needs && contested == 0)
			continue;
		if (vessel->weight == 0 && unweighted == 0)
			unweighted = contested != 0 ? contested : beyond;
		if (vessel->within && share <= deepest)
			admitted = false;
	}
	if ((blocked | unweighted) == 0)
		return admitted;
	stop_part(filling, part, blocked != 0 ? blocked : unweighted);
	return false;
}

static bool
has_reached(double amount, double bound)
{
	return amount >= bound * (1 - NEARLY);
}

/* Returns whether a bound was reached that bears on which parts grow. */
static bool
note_bounds(const Filling *filling, Vessel *vessel)
{
	const Vessel before = *vessel;

	for (int resource = 0; resource < filling->count; resource++)
	{
		const Gauge *gauge = &vessel->gauges[resource];

		if (has_reached(gauge->held, gauge->max))
			vessel->full |= RESOURCE_BIT(resource);
		if (has_reached(gauge->held, gauge->kept))
			vessel->covered &= ~RESOURCE_BIT(resource);
		if (has_reached(gauge->given, gauge->guarantee))
			vessel->short_of &= ~RESOURCE_BIT(resource);
	}
	return vessel->full != before.full || vessel->covered != before.covered ||
		   (vessel->within && vessel->short_of != before.short_of);
}

static void
advance(const Filling *filling, Vessel *vessel, double progress)
{
	for (Gauge *gauge = vessel->gauges; gauge < vessel->gauges + filling->count; gauge++)
	{
		gauge->given += gauge->given_rate * progress;
		gauge->held += gauge->held_rate * progress;
	}
	if (!vessel->own_turn)
	{
		vessel->rivals->rising.level.height += progress / vessel->pace;
		return;
	}
	for (Growth *part = filling->parts + vessel->first_part;
		 part < filling->parts + vessel[1].first_part; part++)
		if (part->growing)
		{
			part->filled->fraction += progress / vessel->pace;
			if (has_reached(part->filled->fraction, 1))
				part->filled->fraction = 1;
		}
}

/* Executing parts go first, and among them those that lag. Returns how far they grow; -1 if none does. */
static double
choose_own_parts(const Filling *filling, Vessel *vessel, int share)
{
	Growth *first = filling->parts + vessel->first_part,
		   *end = filling->parts + vessel[1].first_part;
	const Growth *lowest = NULL;
	double next = 1;

	for (Growth *part = first; part < end; part++)
	{
		CHECK_FOR_INTERRUPTS();
		part->growing = is_admitted(filling, part, share);
		if (part->growing &&
			(lowest == NULL || part->queued < lowest->queued ||
			 (part->queued == lowest->queued && part->filled->fraction < lowest->filled->fraction)))
			lowest = part;
	}
	if (lowest == NULL)
		return -1;
	for (Growth *part = first; part < end; part++)
	{
		part->growing &= part->queued == lowest->queued;
		if (part->growing && !has_reached(lowest->filled->fraction, part->filled->fraction))
		{
			part->growing = false;
			next = fmin(next, part->filled->fraction);
		}
		for (int resource = 0; part->growing && resource < filling->count; resource++)
			if (part->needs & RESOURCE_BIT(resource))
				vessel->gauges[resource].given_rate +=
					part->amounts[resource] / filling->dimensions[resource].capacity;
	}
	for (Gauge *gauge = vessel->gauges; gauge < vessel->gauges + filling->count; gauge++)
		gauge->held_rate = gauge->given_rate;
	return next - lowest->filled->fraction;
}

static double
choose_children(const Filling *filling, Vessel *vessel)
{
	double rise = vessel->rivals ? rivals_regroup(vessel->rivals) : -1;

	for (int resource = 0; rise >= 0 && resource < filling->count; resource++)
	{
		vessel->gauges[resource].given_rate =
			exact_round(&vessel->rivals->rising.rates[2 * resource]);
		vessel->gauges[resource].held_rate =
			exact_round(&vessel->rivals->rising.rates[2 * resource + 1]);
	}
	return rise;
}

static void
stop_at(Vessel *vessel, double distance, double rate)
{
	if (rate > 0)
		vessel->step = fmin(vessel->step, fmax(distance / rate, 0));
}

/* Set the rates, the greatest of which is 1, and the step. */
static void
aim(const Filling *filling, int share)
{
	Vessel *vessel = &filling->vessels[share];
	Gauge *gauges = vessel->gauges;

	for (int resource = 0; resource < filling->count; resource++)
		gauges[resource].given_rate = 0;
	vessel->step = choose_own_parts(filling, vessel, share);
	vessel->own_turn = vessel->step >= 0;
	if (!vessel->own_turn)
		vessel->step = choose_children(filling, vessel);
	if (vessel->step < 0)
		return;

	vessel->pace = 0;
	for (int resource = 0; resource < filling->count; resource++)
		vessel->pace = Max(vessel->pace, gauges[resource].given_rate);
	vessel->step *= vessel->pace;
	for (int resource = 0; resource < filling->count; resource++)
	{
		Gauge *gauge = &gauges[resource];

		gauge->given_rate /= vessel->pace;
		gauge->held_rate /= vessel->pace;
		if (!(vessel->full & RESOURCE_BIT(resource)))
			stop_at(vessel, gauge->max - gauge->held, gauge->held_rate);
		if (vessel->covered & RESOURCE_BIT(resource))
			stop_at(vessel, gauge->kept - gauge->held, gauge->held_rate);
		if (vessel->within && (vessel->short_of & RESOURCE_BIT(resource)))
			stop_at(vessel, gauge->guarantee - gauge->given, gauge->given_rate);
	}
}

/* How one resource would place a vessel among its siblings. One that does not count has no slope. */
typedef struct Ratio
{
	double height;
	double slope;
	double noise;
} Ratio;

static Ratio
ratio_of(const Filling *filling, const Vessel *vessel, int resource)
{
	const Gauge *gauge = &vessel->gauges[resource];

	if (vessel->within)
	{
		double scale = gauge->guarantee > 0 ? LEVEL_SCALE / gauge->guarantee : 0;

		return (Ratio){gauge->given * scale, gauge->given_rate * scale,
					   NEARLY * gauge->given * scale};
	}

	double scale = vessel->covered & RESOURCE_BIT(resource) ? 0 : LEVEL_SCALE / vessel->weight;
	double base = filling->additive ? gauge->guarantee : 0;

	return (Ratio){(gauge->held - base) * scale, gauge->held_rate * scale,
				   NEARLY * (gauge->held + base) * scale};
}

/* Its level is the greatest ratio among the resources that it takes next, until another overtakes that. */
static void
offer(const Filling *filling, Vessel *vessel)
{
	Ratio ratios[MAX_CAPACITY_RESOURCES], top = {0};

	for (int resource = 0; resource < filling->count; resource++)
	{
		Ratio ratio = ratios[resource] = ratio_of(filling, vessel, resource);
		bool tied = fabs(ratio.height - top.height) <= ratio.noise + top.noise;

		if (ratio.slope > 0 &&
			(top.slope == 0 || (tied ? ratio.slope > top.slope : ratio.height > top.height)))
			top = ratio;
	}
	vessel->slope = Max(top.slope, LEAST_SLOPE);
	for (int resource = 0; resource < filling->count; resource++)
	{
		const Gauge *gauge = &vessel->gauges[resource];
		bool covered = vessel->covered & RESOURCE_BIT(resource);

		if (top.height - ratios[resource].height > ratios[resource].noise + top.noise)
			stop_at(vessel, top.height - ratios[resource].height,
					ratios[resource].slope - top.slope);
		vessel->rival.rates[2 * resource] = gauge->given_rate / vessel->slope;
		vessel->rival.rates[2 * resource + 1] = covered ? 0 : gauge->held_rate / vessel->slope;
	}
	vessel->rival.level =
		(Level){!vessel->within, vessel->within ? 0 : vessel->priority, top.height};
	vessel->rival.rise = vessel->step * vessel->slope;
	rivals_offer(filling->vessels[vessel->host].rivals, &vessel->rival);
}

/* Bring every vessel below this one up to date. */
static void
catch_up(const Filling *filling, int top)
{
	for (int share = top + 1; share < filling->vessels[top].end; share++)
	{
		Vessel *vessel = &filling->vessels[share];

		CHECK_FOR_INTERRUPTS();
		if (vessel->gauges == NULL)
			continue;
		if (vessel->rival.joined_at != 0)
			advance(filling, vessel,
					rivals_risen(filling->vessels[vessel->host].rivals, &vessel->rival) /
						vessel->slope);
		vessel->rival.joined_at = 0;
		note_bounds(filling, vessel);
	}
}

/* Its ancestors have made their choice. */
static void
choose_guarantee(const Filling *filling, int share)
{
	Vessel *vessel = &filling->vessels[share];

	vessel->within = vessel->short_of != 0 || vessel->keeps;
	for (int i = vessel->first_part; vessel->within && i < filling->vessels[vessel->end].first_part;
		 i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (is_admitted(filling, &filling->parts[i], share))
			return;
	}
	vessel->within = false;
}

static void
rebuild(const Filling *filling, int top)
{
	int end = filling->vessels[top].end;

	catch_up(filling, top);
	for (int share = top; share < end; share++)
	{
		if (filling->vessels[share].rivals)
			rivals_reset(filling->vessels[share].rivals);
		if (filling->vessels[share].gauges)
			choose_guarantee(filling, share);
	}
	for (int share = end - 1; share > top; share--)
	{
		Vessel *vessel = &filling->vessels[share];

		CHECK_FOR_INTERRUPTS();
		if (vessel->gauges == NULL)
			continue;
		aim(filling, share);
		if (vessel->step >= 0)
			offer(filling, vessel);
	}
	aim(filling, top);
}

/* Make the vessel's whole step, and settle what happens at its end. */
static void
take_step(const Filling *filling, int share)
{
	Vessel *vessel = &filling->vessels[share];

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	advance(filling, vessel, vessel->step);
	if (note_bounds(filling, vessel))
		return rebuild(filling, share);

	for (Vessel *child;
		 !vessel->own_turn && (child = (Vessel *) rivals_take_due(vessel->rivals)) != NULL;)
	{
		take_step(filling, (int) (child - filling->vessels));
		if (child->step >= 0)
			offer(filling, child);
	}
	aim(filling, share);

	/* What is not within its guarantee may be left. */
	if (vessel->step < 0 && vessel->within)
		rebuild(filling, share);
}

/* A part that lacks no more than rounding is complete. */
static void
round_up(const Filling *filling, const Growth *part)
{
	for (int resource = 0; resource < filling->count; resource++)
		if ((1 - part->filled->fraction) * part->amounts[resource] >
			ROUNDING * filling->dimensions[resource].capacity)
			return;
	if (part->filled->fraction > 0)
		*part->filled = (Filled){.fraction = 1, .bottleneck = -1};
}

/* Beside a far heavier sibling, a share's whole step can be lost in the rounding of their level. */
static void
check_within_capacity(const Filling *filling, int parts, int resource)
{
	const Dimension *dimension = &filling->dimensions[resource];
	double given = 0;

	for (const Growth *part = filling->parts; part < filling->parts + parts; part++)
		given += part->filled->fraction * part->amounts[resource];
	if (given > dimension->capacity * (1 + GREATEST_EXCESS))
		ereport(
			ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
			errmsg("the weights of siblings are too far apart to divide \"%s\"", dimension->name),
			errhint("To put one share before another, give it a higher \"priority\"."));
}

Filled *
fill_together(const ShareTree *tree, const Dimension *dimensions, int count, Parts parts,
			  bool additive)
{
	Filled *filled = new_array(Filled, parts.count);
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	Filling filling = vessels_set_up(tree, dimensions, count, parts, filled);

	filling.additive = additive;
	note_bounds(&filling, &filling.vessels[NO_SHARE]);
	rebuild(&filling, NO_SHARE);
	while (filling.vessels[NO_SHARE].step >= 0)
	{
		filling.clock++;
		take_step(&filling, NO_SHARE);
	}
	for (int resource = 0; resource < count; resource++)
		check_within_capacity(&filling, parts.count, resource);
	for (int i = 0; i < parts.count; i++)
		round_up(&filling, &filling.parts[i]);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return filled;
}
