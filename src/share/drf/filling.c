/*
 * Filling is piecewise linear, so it jumps from event to event: a part completes, a bound is
 * reached, a dominant resource changes, or a sibling is caught up.
 *
 * Each recipient has rates, and a step for which they hold. Only the top makes progress by itself; any
 * other is brought up to date when its event is due. So an event touches one path of the tree. A bound
 * changes which parts may grow, and rebuilds its subtree: at most three times for each resource.
 */
#include "share/drf/recipients.h"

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
	for (int share = part->host;; share = filling->recipients[share].host)
	{
		const Recipient *recipient = &filling->recipients[share];

		covered |= recipient->covered;
		blocked |= part->needs & recipient->full & ~covered;
		if (share == NO_SHARE)
			break;

		ResourceSet beyond = part->needs & ~(recipient->short_of | covered);
		ResourceSet contested = beyond & filling->recipients[recipient->host].family_mins;

		if (beyond != part->needs && contested == 0)
			continue;
		if (recipient->weight == 0 && unweighted == 0)
			unweighted = contested != 0 ? contested : beyond;
		if (recipient->within && share <= deepest)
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
note_bounds(const Filling *filling, Recipient *recipient)
{
	const Recipient before = *recipient;

	for (int resource = 0; resource < filling->count; resource++)
	{
		const ResourceGauge *gauge = &recipient->gauges[resource];

		if (has_reached(gauge->held, gauge->max))
			recipient->full |= RESOURCE_BIT(resource);
		if (has_reached(gauge->held, gauge->kept))
			recipient->covered &= ~RESOURCE_BIT(resource);
		if (has_reached(gauge->given, gauge->guarantee))
			recipient->short_of &= ~RESOURCE_BIT(resource);
	}
	return recipient->full != before.full || recipient->covered != before.covered ||
		   (recipient->within && recipient->short_of != before.short_of);
}

static void
advance(const Filling *filling, Recipient *recipient, double progress)
{
	for (ResourceGauge *gauge = recipient->gauges; gauge < recipient->gauges + filling->count;
		 gauge++)
	{
		gauge->given += gauge->given_rate * progress;
		gauge->held += gauge->held_rate * progress;
	}
	if (!recipient->own_turn)
	{
		recipient->siblings->rising.level.height += progress / recipient->pace;
		return;
	}
	for (Growth *part = filling->parts + recipient->first_part;
		 part < filling->parts + recipient[1].first_part; part++)
		if (part->growing)
		{
			part->filled->fraction += progress / recipient->pace;
			if (has_reached(part->filled->fraction, 1))
				part->filled->fraction = 1;
		}
}

/* Executing parts go first, and among them those that lag. Returns how far they grow; -1 if none does. */
static double
choose_own_parts(const Filling *filling, Recipient *recipient, int share)
{
	Growth *first = filling->parts + recipient->first_part,
		   *end = filling->parts + recipient[1].first_part;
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
				recipient->gauges[resource].given_rate +=
					part->amounts[resource] / filling->dimensions[resource].capacity;
	}
	for (ResourceGauge *gauge = recipient->gauges; gauge < recipient->gauges + filling->count;
		 gauge++)
		gauge->held_rate = gauge->given_rate;
	return next - lowest->filled->fraction;
}

static double
choose_children(const Filling *filling, Recipient *recipient)
{
	double rise = recipient->siblings ? siblings_regroup(recipient->siblings) : -1;

	for (int resource = 0; rise >= 0 && resource < filling->count; resource++)
	{
		recipient->gauges[resource].given_rate =
			exact_round(&recipient->siblings->rising.rates[2 * resource]);
		recipient->gauges[resource].held_rate =
			exact_round(&recipient->siblings->rising.rates[2 * resource + 1]);
	}
	return rise;
}

static void
stop_at(Recipient *recipient, double distance, double rate)
{
	if (rate > 0)
		recipient->step = fmin(recipient->step, fmax(distance / rate, 0));
}

/* Set the rates, the greatest of which is 1, and the step. */
static void
aim(const Filling *filling, int share)
{
	Recipient *recipient = &filling->recipients[share];
	ResourceGauge *gauges = recipient->gauges;

	for (int resource = 0; resource < filling->count; resource++)
		gauges[resource].given_rate = 0;
	recipient->step = choose_own_parts(filling, recipient, share);
	recipient->own_turn = recipient->step >= 0;
	if (!recipient->own_turn)
		recipient->step = choose_children(filling, recipient);
	if (recipient->step < 0)
		return;

	recipient->pace = 0;
	for (int resource = 0; resource < filling->count; resource++)
		recipient->pace = Max(recipient->pace, gauges[resource].given_rate);
	recipient->step *= recipient->pace;
	for (int resource = 0; resource < filling->count; resource++)
	{
		ResourceGauge *gauge = &gauges[resource];

		gauge->given_rate /= recipient->pace;
		gauge->held_rate /= recipient->pace;
		if (!(recipient->full & RESOURCE_BIT(resource)))
			stop_at(recipient, gauge->max - gauge->held, gauge->held_rate);
		if (recipient->covered & RESOURCE_BIT(resource))
			stop_at(recipient, gauge->kept - gauge->held, gauge->held_rate);
		if (recipient->within && (recipient->short_of & RESOURCE_BIT(resource)))
			stop_at(recipient, gauge->guarantee - gauge->given, gauge->given_rate);
	}
}

/* How one resource would place a recipient among its siblings. One that does not count has no slope. */
typedef struct Ratio
{
	double height;
	double slope;
	double noise;
} Ratio;

static Ratio
ratio_of(const Filling *filling, const Recipient *recipient, int resource)
{
	const ResourceGauge *gauge = &recipient->gauges[resource];

	if (recipient->within)
	{
		double scale = gauge->guarantee > 0 ? LEVEL_SCALE / gauge->guarantee : 0;

		return (Ratio){gauge->given * scale, gauge->given_rate * scale,
					   NEARLY * gauge->given * scale};
	}

	double scale =
		recipient->covered & RESOURCE_BIT(resource) ? 0 : LEVEL_SCALE / recipient->weight;
	double base = filling->additive ? gauge->guarantee : 0;

	return (Ratio){(gauge->held - base) * scale, gauge->held_rate * scale,
				   NEARLY * (gauge->held + base) * scale};
}

/* Its level is the greatest ratio among the resources that it takes next, until another overtakes that. */
static void
offer(const Filling *filling, Recipient *recipient)
{
	Ratio ratios[MAX_CAPACITY_RESOURCES], top = {0};

	for (int resource = 0; resource < filling->count; resource++)
	{
		Ratio ratio = ratio_of(filling, recipient, resource);
		bool tied = fabs(ratio.height - top.height) <= ratio.noise + top.noise;
		bool leads = tied ? ratio.slope > top.slope : ratio.height > top.height;

		ratios[resource] = ratio;
		if (ratio.slope > 0 && (top.slope == 0 || leads))
			top = ratio;
	}
	recipient->slope = Max(top.slope, LEAST_SLOPE);
	for (int resource = 0; resource < filling->count; resource++)
	{
		const ResourceGauge *gauge = &recipient->gauges[resource];
		bool covered = recipient->covered & RESOURCE_BIT(resource);

		if (top.height - ratios[resource].height > ratios[resource].noise + top.noise)
			stop_at(recipient, top.height - ratios[resource].height,
					ratios[resource].slope - top.slope);
		recipient->sibling.rates[2 * resource] = gauge->given_rate / recipient->slope;
		recipient->sibling.rates[2 * resource + 1] =
			covered ? 0 : gauge->held_rate / recipient->slope;
	}
	recipient->sibling.level =
		(Level){!recipient->within, recipient->within ? 0 : recipient->priority, top.height};
	recipient->sibling.rise = recipient->step * recipient->slope;
	siblings_offer(filling->recipients[recipient->host].siblings, &recipient->sibling);
}

/* Bring every recipient below this one up to date. */
static void
catch_up(const Filling *filling, int top)
{
	for (int share = top + 1; share < filling->recipients[top].end; share++)
	{
		Recipient *recipient = &filling->recipients[share];

		CHECK_FOR_INTERRUPTS();
		if (recipient->gauges == NULL)
			continue;
		if (recipient->sibling.joined_at != 0)
			advance(
				filling, recipient,
				siblings_risen(filling->recipients[recipient->host].siblings, &recipient->sibling) /
					recipient->slope);
		recipient->sibling.joined_at = 0;
		note_bounds(filling, recipient);
	}
}

/* Its ancestors have made their choice. */
static void
choose_guarantee(const Filling *filling, int share)
{
	Recipient *recipient = &filling->recipients[share];

	recipient->within = recipient->short_of != 0 || recipient->keeps;
	for (int i = recipient->first_part;
		 recipient->within && i < filling->recipients[recipient->end].first_part; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (is_admitted(filling, &filling->parts[i], share))
			return;
	}
	recipient->within = false;
}

static void
rebuild(const Filling *filling, int top)
{
	int end = filling->recipients[top].end;

	catch_up(filling, top);
	for (int share = top; share < end; share++)
	{
		if (filling->recipients[share].siblings)
			siblings_reset(filling->recipients[share].siblings);
		if (filling->recipients[share].gauges)
			choose_guarantee(filling, share);
	}
	for (int share = end - 1; share > top; share--)
	{
		Recipient *recipient = &filling->recipients[share];

		CHECK_FOR_INTERRUPTS();
		if (recipient->gauges == NULL)
			continue;
		aim(filling, share);
		if (recipient->step >= 0)
			offer(filling, recipient);
	}
	aim(filling, top);
}

/* Make the recipient's whole step, and settle what happens at its end. */
static void
take_step(const Filling *filling, int share)
{
	Recipient *recipient = &filling->recipients[share];

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	advance(filling, recipient, recipient->step);
	if (note_bounds(filling, recipient))
		return rebuild(filling, share);

	while (!recipient->own_turn)
	{
		Recipient *child = (Recipient *) siblings_take_due(recipient->siblings);

		if (child == NULL)
			break;
		take_step(filling, (int) (child - filling->recipients));
		if (child->step >= 0)
			offer(filling, child);
	}
	aim(filling, share);

	/* What is not within its guarantee may be left. */
	if (recipient->step < 0 && recipient->within)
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
	Filling filling = recipients_set_up(tree, dimensions, count, parts, filled);

	filling.additive = additive;
	note_bounds(&filling, &filling.recipients[NO_SHARE]);
	rebuild(&filling, NO_SHARE);
	while (filling.recipients[NO_SHARE].step >= 0)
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
